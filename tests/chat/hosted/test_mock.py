import os
import subprocess
import sys
from datetime import UTC, datetime, time
from urllib.parse import urlsplit

import openai
import pytest
from django.core.management import CommandError, call_command

from chat.hosted.mock import MockHosted
from chat.hosted.wire import Endpoint

HELLO = {"model": "mock", "messages": [{"role": "user", "content": "VISITOR: a red bike"}]}


def test_the_real_client_meets_openrouters_quota_and_its_reset():
    with MockHosted(quota=1) as mock:
        client = openai.OpenAI(base_url=mock.url, api_key="any", max_retries=0)
        assert (
            client.chat.completions.create(**HELLO).choices[0].message.content == "search red bike"
        )
        with pytest.raises(openai.RateLimitError, match="free-models-per-day") as refusal:
            client.chat.completions.create(**HELLO)
        reset = refusal.value.response.headers["X-RateLimit-Reset"]
        assert refusal.value.body["metadata"]["headers"]["X-RateLimit-Reset"] == reset
        assert datetime.fromtimestamp(int(reset) / 1000, UTC).time() == time(0)

        mock.reset_at = datetime.now(UTC)
        assert client.chat.completions.create(**HELLO).choices
        assert (mock.used, len(mock.requests)) == (1, 3)


@pytest.mark.parametrize(
    ("path", "change", "cause"),
    [
        ("embeddings", {}, "serves only"),
        ("chat/completions", {"stream": True}, "no streaming"),
        ("chat/completions", {"messages": []}, "list of messages"),
        ("chat/completions", {"messages": [{"content": 3}]}, "only text"),
    ],
)
def test_what_it_cannot_do_it_says(path, change, cause):
    with MockHosted() as mock:
        response = Endpoint(mock.url, "any").post(f"{mock.url}/{path}", HELLO | change, 60)
    assert 400 <= response.status < 500
    assert cause in response.error_text
    assert mock.used == 0


def test_the_command_serves_its_quota(tmp_path):
    env = os.environ | {"PARLEY_DATA_DIR": tmp_path}
    command = [sys.executable, "-m", "parley", "mock_hosted", "--port", "0", "--quota", "1"]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[0].removeprefix("PARLEY_HOSTED_URL=")
            assert urlsplit(url).hostname == "127.0.0.1"
            statuses = [Endpoint(url, "any").chat(HELLO, 60).status for _ in range(2)]
        finally:
            server.terminate()
    assert statuses == [200, 429]


def test_the_command_names_a_taken_port():
    with MockHosted() as mock, pytest.raises(CommandError, match="Cannot listen on port"):
        call_command("mock_hosted", port=urlsplit(mock.url).port)

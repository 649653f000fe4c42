import os
import re
import subprocess
import sys
from datetime import UTC, datetime, time
from pathlib import Path
from urllib.parse import urlsplit

import httpx2
import openai
import pytest
from django.core.management import CommandError, call_command

from chat.core.openai_client import Endpoint
from chat.hosted.mock import MockHosted
from chat.hosted.mock.faults import FAULTS
from chat.hosted.schema import SCHEMA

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


def test_a_suite_drives_it_over_http():
    with MockHosted(quota=50) as mock:
        endpoint = Endpoint(mock.url, "any")

        def change(**fields):
            return endpoint.post(mock.control_url, fields, 60).body

        def statuses(count, model="mock"):
            return [endpoint.chat(HELLO | {"model": model}, 60).status for _ in range(count)]

        assert endpoint.get(f"{mock.control_url}/faults", 60).body == list(FAULTS)
        change(fault="bad-key", times=2)
        assert statuses(3) == [401, 401, 200]
        change(fault="no-provider", model="other", seconds=3)
        assert statuses(1) == [200]
        assert endpoint.chat(HELLO | {"model": "other"}, 60).headers["retry-after"] == "3"
        assert change(fault=None, quota=5, used=4, reset_in=3600)["faults"] == []
        assert statuses(2, "other") == [200, 429]
        change(reset_in=0)
        assert statuses(1) == [200]
        assert endpoint.get(mock.control_url, 60).body["calls"] == 8

        change(fault="drop")
        state = httpx2.delete(mock.control_url, trust_env=False).json()
        assert (state["quota"], state["used"], state["calls"], state["faults"]) == (50, 0, 0, [])


def test_a_suite_scripts_what_the_model_writes():
    with MockHosted() as mock:
        endpoint = Endpoint(mock.url, "any")
        endpoint.post(mock.control_url, {"replies": ["replaced"]}, 60)
        state = endpoint.post(mock.control_url, {"replies": ["{not json", {"a": 1}]}, 60).body
        assert state["replies"] == 2
        written = [endpoint.chat(HELLO, 60).content for _ in range(3)]
    assert written[:2] == ["{not json", '{"a": 1}']
    assert written[2].startswith("search")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"fault": "dripp", "quota": 1}, "Did you mean 'drip'?"),
        ({"quota": -1}, '"quota": Input should be greater'),
        ({"reset_in": 10**20}, '"reset_in"'),
        ({"qouta": 1}, '"qouta"'),
        ({"times": 1}, 'describe a "fault"'),
        ({"replies": ["hello"] * 101}, "at most 100"),
        ([], "The body"),
    ],
)
def test_a_bad_change_is_named_and_changes_nothing(change, cause):
    with MockHosted() as mock:
        response = Endpoint(mock.url, "any").post(mock.control_url, change, 60)
    assert (response.status, mock.quota) == (400, None)
    assert cause in response.error_text


@pytest.mark.parametrize(
    ("fault", "field", "status"),
    [
        ("no-tools", {"tools": [{"type": "function"}]}, 404),
        (
            "openai-strict-schema",
            {"response_format": {"json_schema": {"schema": SCHEMA | {"required": []}}}},
            400,
        ),
    ],
)
def test_it_refuses_what_parley_takes_care_not_to_send(fault, field, status):
    with MockHosted() as mock:
        mock.play(fault)
        assert Endpoint(mock.url, "any").chat(HELLO | field, 60).status == status


def test_the_manual_names_every_fault():
    manual = (Path(__file__).parents[3] / "docs/mock.md").read_text()
    table = manual.partition("## Faults")[2].partition("## ")[0]
    assert set(re.findall(r"`([\w-]+)`", table)) - {"hosted"} == set(FAULTS)

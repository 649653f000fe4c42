import pytest

from chat.core.openai_client import Abandoned, Endpoint
from chat.hosted import tier
from chat.hosted.instructions import INSTRUCTIONS
from chat.hosted.mock_replies import MockReply, error
from chat.hosted.models import ServiceState
from chat.tiers import TierUnavailable
from tests.chat.hosted.conftest import KEY
from tests.observing import wait_until

NO_SCHEMA = error(404, "No endpoints found", availability={"code": "constraint_filtered"})
NO_MAX_TOKENS = error(400, "Not supported.", code="unsupported_parameter", param="max_tokens")
NO_TEMPERATURE = error(400, "Unsupported value.", code="unsupported_value", param="temperature")
NO_SYSTEM = MockReply([{"error": {"message": "Developer instruction is not enabled"}}], 400)


@pytest.mark.parametrize(
    ("refusal", "adapted"),
    [
        (NO_SCHEMA, lambda body: "response_format" not in body),
        (error(400, "Provider returned error"), lambda body: "response_format" not in body),
        (NO_MAX_TOKENS, lambda body: "max_tokens" not in body and body["max_completion_tokens"]),
        (
            error(413, "Request too large on tokens per minute (TPM): Limit 6000, Requested 6294"),
            lambda body: body["max_tokens"] == 500,
        ),
        (NO_TEMPERATURE, lambda body: "temperature" not in body and "response_format" in body),
        (error(400, "Reasoning is mandatory"), lambda body: body["reasoning"] == {"effort": "low"}),
        (
            NO_SYSTEM,
            lambda body: (
                [message["role"] for message in body["messages"]] == ["user"]
                and body["messages"][0]["content"].startswith(INSTRUCTIONS)
            ),
        ),
    ],
)
def test_a_refused_feature_is_left_out_from_then_on(ask, mock, settings, refusal, adapted):
    settings.PARLEY_HOSTED_MODEL = "openrouter/free"
    mock.script(refusal)
    ask()
    ask()
    first, second, third = (request.body for request in mock.requests)
    assert first != second == third
    assert adapted(second)


def test_several_features_can_go_within_one_message(ask, mock):
    mock.script(NO_MAX_TOKENS, NO_TEMPERATURE)
    ask()
    assert set(ServiceState.objects.get().refused) == {"max_tokens", "temperature"}


@pytest.mark.parametrize(
    ("refusal", "efforts"),
    [
        ("Unrecognized request argument: reasoning_effort", ["none", "low", None, None]),
        ("Bad request", ["none", "none", None, None]),
    ],
)
def test_any_service_is_asked_not_to_reason_unless_it_knows_no_effort(ask, mock, refusal, efforts):
    mock.script(*[error(400, refusal)] * 2)
    ask()
    ask()
    assert [request.body.get("reasoning_effort") for request in mock.requests] == efforts


def test_a_step_down_that_does_not_help_is_neither_repeated_nor_remembered(ask, mock):
    mock.script(*[error(400, "Bad request")] * 3)
    with pytest.raises(TierUnavailable):
        ask()
    assert len(mock.requests) == 3
    assert tier.status()["state"] == "ready"
    ask()
    assert "response_format" in mock.requests[-1].body


def test_a_refusal_is_forgotten_in_time(ask, mock):
    mock.script(NO_SCHEMA)
    ask()
    ServiceState.objects.update(refused={"schema": 0})
    ask()
    assert "response_format" in mock.requests[-1].body


def test_an_abandoned_call_closes_its_connection(mock):
    mock.play("drip")
    request = {"model": "mock", "messages": [{"role": "user", "content": "a lamp"}]}
    with pytest.raises(Abandoned):
        Endpoint(mock.url, KEY).chat(request, 600, gone=lambda: bool(mock.stalled))
    wait_until(lambda: not mock.stalled)

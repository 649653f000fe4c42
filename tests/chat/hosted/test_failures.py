"""Variants of the mock's named faults, which test_faults.py plays."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from chat.core.openai_client import Response
from chat.hosted import tier, waits
from chat.hosted.failures import classify
from chat.hosted.mock_replies import MockReply, completion, error
from chat.hosted.models import ServiceState
from chat.tiers import TierUnavailable
from tests.chat.hosted.conftest import NOW

HOUR = 3600
DAILY = "Rate limit exceeded: free-models-per-day"


@pytest.fixture(autouse=True)
def still_clock(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOW)


def reset(seconds):
    moment = int(NOW.timestamp() + seconds) * 1000
    return {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(moment)}


def spent(limit, wait):
    return {
        "x-ratelimit-remaining-requests": "9",
        "x-ratelimit-reset-requests": "5h",
        f"x-ratelimit-remaining-{limit}": "0",
        f"x-ratelimit-reset-{limit}": wait,
    }


WAITS = {
    "daily, reset long past": (error(429, DAILY, headers=reset(-HOUR)), 6 * HOUR),
    "daily, our clock is ahead": (error(429, DAILY, headers=reset(-3)), 30),
    "daily by source": (
        error(429, "No", metadata={"limit_source": "openrouter_free_tier_daily"}),
        6 * HOUR,
    ),
    "minute, distant reset": (error(429, "free-models-per-min", headers=reset(HOUR)), 60),
    "minute by source": (
        error(429, "No", metadata={"limit_source": "openrouter_free_tier_per_minute"}),
        60,
    ),
    "upstream": (
        error(429, "No", headers=reset(HOUR), metadata={"provider_name": "P", "raw": DAILY}),
        30,
    ),
    "a date to retry": (
        error(429, "No", headers={"Retry-After": "Tue, 29 Sep 2026 18:02:00 GMT"}),
        120,
    ),
    "an absurd wait": (error(429, "No", headers={"Retry-After": "999999999999"}), 25 * HOUR),
    "Retry-After comes first": (
        error(429, "No", headers={"Retry-After": "3"} | spent("tokens", "1m")),
        3,
    ),
    "no wait stated": (MockReply(b"Too Many Requests", 429), 30),
}
ALERTS = {
    "Gemini's key": error(400, "API key not valid. Please pass a valid API key."),
    "OpenAI, money by code": error(429, "No", code="project_spend_limit_exceeded"),
    "OpenAI, region": error(403, "No", code="unsupported_country_region_territory"),
    "redirect": MockReply(b"", 307, {"Location": "/elsewhere"}),
}
ABOUT_ONE_MESSAGE = {
    "moderation": error(
        403, "Flagged: SECRET", metadata={"reasons": ["x"], "flagged_input": "SECRET"}
    ),
    "moderation in words alone": error(403, "Your input was flagged: SECRET"),
    "guardrail": error(403, "Blocked", metadata={"patterns": ["SECRET"]}),
    "content policy": error(400, "SECRET", metadata={"error_type": "content_policy_violation"}),
    "refusal": error(400, "SECRET", metadata={"error_type": "refusal"}),
    "filtered": completion(None, finish="content_filter"),
    "model's refusal": MockReply({"choices": [{"message": {"refusal": "SECRET"}}]}),
    "too long": error(500, "No", type="exceed_context_size_error"),
    "too large": error(413, "No"),
    "prose": completion("SECRET, you say?"),
    "cut off": completion('{"actions": [{"type": "sea', finish="length"),
    "invented phrase": completion(
        '{"actions": [{"type": "text", "slot": "logo", "value": "SECRET"}]}'
    ),
}
PARTIAL = {"message": {"content": '{"actions": []}'}, "finish_reason": "error"}
TRANSIENT = {
    "403 without a reason": error(403, "Oops"),
    "a proxy's page": MockReply(b"<h1>Bad \0\xff gateway</h1>", 502),
    "error in the choice": MockReply({"choices": [PARTIAL | {"error": {"code": "server_error"}}]}),
    "error as the finish": MockReply({"choices": [PARTIAL]}),
    "too big": completion("x" * 1_100_000),
    "unfinished reasoning": completion('<think>{"actions": []}', finish="length"),
}


def fail(ask, times=1):
    for _ in range(times):
        with pytest.raises(TierUnavailable):
            ask()


def parked_seconds():
    return (ServiceState.objects.get().parked_until - NOW).total_seconds()


@pytest.mark.parametrize(("reply", "seconds"), WAITS.values(), ids=WAITS)
def test_a_limit_parks_for_as_long_as_it_lasts(ask, mock, caplog, reply, seconds):
    mock.script(reply)
    fail(ask, times=2)
    assert len(mock.requests) == 1
    assert parked_seconds() == seconds
    assert [record.levelname for record in caplog.records] == ["WARNING"]


@pytest.mark.parametrize("reply", ALERTS.values(), ids=ALERTS)
def test_what_only_the_operator_can_mend_parks_long_and_alerts(ask, mock, caplog, reply):
    mock.script(reply)
    fail(ask, times=2)
    assert len(mock.requests) == 1
    assert parked_seconds() == HOUR
    assert [record.levelname for record in caplog.records] == ["ERROR"]


def test_a_wrong_url_parks_and_names_the_setting(ask, mock, settings, caplog):
    settings.PARLEY_HOSTED_URL = mock.url.removesuffix("/v1")
    fail(ask)
    assert parked_seconds() == HOUR
    assert "PARLEY_HOSTED_URL" in caplog.text


@pytest.mark.parametrize("reply", ABOUT_ONE_MESSAGE.values(), ids=ABOUT_ONE_MESSAGE)
def test_one_visitor_cannot_park_it_or_get_into_the_log(ask, mock, caplog, reply):
    mock.script(*[reply] * 4)
    fail(ask, times=4)
    assert len(mock.requests) == 4
    assert tier.status()["state"] == "ready"
    assert "did not answer" in caplog.text
    assert "SECRET" not in caplog.text


@pytest.mark.parametrize("reply", TRANSIENT.values(), ids=TRANSIENT)
def test_a_fault_parks_briefly_the_third_time(ask, mock, reply):
    mock.script(*[reply] * 3)
    fail(ask, times=2)
    assert tier.status()["state"] == "ready"
    fail(ask, times=2)
    assert len(mock.requests) == 3
    assert parked_seconds() == 30


def test_geminis_daily_wait_grows_until_midnight_in_california(ask, mock):
    parks = []
    for _ in range(11):
        mock.play("gemini-daily")
        fail(ask)
        parks.append(parked_seconds())
        ServiceState.objects.update(parked_until=None)
    assert parks[:3] == [120, 240, 480]
    assert parks[-2:] == [13 * HOUR] * 2


KEYS = st.sampled_from(
    [
        "error", "code", "message", "metadata", "headers", "details", "retryDelay", "availability",
        "retry_after", "resets_at", "choices", "content", "X-RateLimit-Reset", "usage",
    ]
)  # fmt: skip
TEXT = st.text() | st.sampled_from([DAILY, "9" * 15, "9999-12-31", "0001-01-01T00:00+23:00"])
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.sampled_from([200, 400, 402, 403, 429, 503]), JSON, TEXT)
def test_any_error_gives_a_bounded_wait(status, body, header):
    headers = {"retry-after": header, "x-ratelimit-reset": header}
    failure = classify(Response(status, {"error": body or "x"}, headers), NOW)
    assert failure.wait is None or timedelta(0) < failure.wait <= waits.LONGEST

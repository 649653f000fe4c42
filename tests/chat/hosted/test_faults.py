"""Every fault that the mock knows by name, through `handle_chat` and over HTTP."""

import threading
from dataclasses import replace

import psutil
import pytest
from django.core import serializers

from chat import router
from chat.hosted.mock.faults import FAULTS
from chat.hosted.mock_replies import MockReply, error
from chat.hosted.models import ServiceState, Tally
from chat.hosted.report import report
from chat.service import handle_chat
from chat.tiers import Choice, TierUnavailable
from market.accounts.visitors import new_visitor
from tests.chat.hosted.conftest import KEY, NOW
from tests.observing import wait_until

HOUR, MIDNIGHT = 3600, 6 * 3600
FIRST, FREE, PAID = MODELS = ("first:free", "second:free", "paid")
ONLY_IT, ALL_FREE = (FIRST,), (FIRST, FREE)


def each(names, *outcome):
    return dict.fromkeys(names.split(), outcome)


PARKS = {
    **each("daily-quota daily-quota-high-balance daily-quota-absurd-reset daily-quota-in-200",
           "quota", ALL_FREE, MIDNIGHT),
    **each("daily-quota-unmarked daily-quota-reset-in-body daily-quota-reset-in-seconds",
           "quota", ALL_FREE, 2 * HOUR),
    **each("no-credit bad-key region key-limit guardrail-budget workspace-budget "
           "openai-no-quota openai-spend-limit key-limit-unmarked gemini-expired-key "
           "gemini-no-credit gemini-region anthropic-no-credit", "account", MODELS, HOUR),
    **each("model-not-found no-endpoints model-deprecated free-variant-ended privacy-restricted "
           "constraint-filtered", "model", ONLY_IT, HOUR),
    "minute-limit": ("limit", ALL_FREE, 20),
    "upstream-limit": ("limit", ONLY_IT, 30),
    "upstream-capacity": ("limit", ONLY_IT, 15),
    "cap-too-dear": ("account", ONLY_IT, HOUR),
    "in-flight-budget": ("limit", MODELS, 5),
    "no-provider": ("error", ONLY_IT, 45),
    "retry-at-date": ("error", ONLY_IT, 120),
    "key-in-error": ("error", ONLY_IT, 30),
    "openai-requests": ("limit", ONLY_IT, 360),
    "openai-tokens": ("limit", ONLY_IT, 1),
    "openai-no-reset": ("limit", ONLY_IT, 30),
    "groq-daily": ("quota", ONLY_IT, 578.016),
    "groq-minute": ("limit", ONLY_IT, 7),
    "gemini-daily": ("quota", ONLY_IT, 120),
    "gemini-minute": ("limit", ONLY_IT, 36),
}  # fmt: skip
ENDLESS = ("hang", "drip", "drip-error", "drip-headers", "stream-keep-alive")
PARKS_THE_THIRD_TIME = {
    **each("http-408 http-500 http-502 http-503 http-504 error-in-200 error-in-choice drop",
           "error"),
    **each("no-choices empty-content reasoning-only whitespace-body stream-error", "invalid"),
    **each(" ".join(ENDLESS), "timeout"),
}  # fmt: skip
PARKS_NOTHING = {
    **each("moderation guardrail content-policy refusal", "refused"),
    **each("invalid-json prose unknown-action unknown-listing bracketed-unknown-listing "
           "key-in-reply", "invalid"),
}  # fmt: skip
CALLS_TO_MEND = {
    **each("no-response-format mandatory-reasoning openai-max-tokens openai-temperature "
           "gemma-system-message gemini-thinking groq-output-limit", 2),
    **each("no-tools openai-strict-schema bracketed-listing", 1),
}  # fmt: skip


@pytest.fixture
def say(mock, clock, settings, add_listing, monkeypatch, caplog):
    """Checks the answer and the key's secrecy. Gives "hosted", or why another tier answered."""
    settings.PARLEY_HOSTED_MODEL = FIRST
    lamp, _ = add_listing("Brass lamp", 20), add_listing("Crystal lamp", 200)
    hosted, misses = router.TIERS["hosted"], []
    caplog.set_level("DEBUG")

    def watched(question):
        try:
            return hosted(question)
        except TierUnavailable as error:
            misses.append(error)
            raise

    monkeypatch.setitem(router.TIERS, "hosted", watched)

    def say():
        misses.clear()
        outcome = handle_chat(visitor=new_visitor(), message="a brass lamp under $50")
        assert outcome.cards == [lamp]
        assert (outcome.turn.tier == "hosted") != bool(misses)
        rows = [outcome.turn, *ServiceState.objects.all(), *Tally.objects.all()]
        written = f"{serializers.serialize('json', rows)} {caplog.text} {misses} {report()}"
        assert not any(KEY[at : at + 8] in written for at in range(len(KEY) - 7))
        return misses[0].cause if misses else "hosted"

    return say


def parks():
    return {m.name: (m.until - NOW).total_seconds() for m in report().models if m.until}


def test_no_fault_is_left_out():
    assert {*PARKS, *PARKS_THE_THIRD_TIME, *PARKS_NOTHING, *CALLS_TO_MEND} == set(FAULTS)


@pytest.mark.parametrize("fault", PARKS)
def test_it_parks_what_it_concerns_for_as_long_as_it_lasts(say, mock, settings, clock, fault):
    cause, parked, seconds = PARKS[fault]
    mock.play(fault, model=FIRST)
    assert say() == cause
    calls = len(mock.requests)
    assert say() == "parked"
    assert len(mock.requests) == calls

    settings.PARLEY_HOSTED_MODEL = ", ".join(MODELS)
    assert parks() == dict.fromkeys(parked, seconds)
    assert report().models[0].alert == (cause in ("account", "model"))
    others = [model for model in MODELS if model not in parked]
    assert say() == ("hosted" if others else "parked")
    assert [request.body["model"] for request in mock.requests[calls:]] == others[:1]

    mock.play(None)
    clock.now = report().models[0].until
    assert say() == "hosted"
    assert mock.requests[-1].body["model"] == FIRST
    assert {model.state for model in report().models} == {"ready"}


@pytest.mark.parametrize("fault", PARKS_THE_THIRD_TIME)
def test_it_parks_briefly_when_it_repeats(say, mock, settings, fault):
    (cause,) = PARKS_THE_THIRD_TIME[fault]
    if fault in ENDLESS:
        settings.PARLEY_HOSTED_TIMEOUT = 0.2
    mock.play(fault)
    assert [say(), say(), parks()] == [cause, cause, {}]
    assert [say(), parks()] == [cause, {FIRST: 30}]
    assert say() == "parked"


@pytest.mark.parametrize("fault", PARKS_NOTHING)
def test_it_concerns_only_this_message(say, mock, caplog, fault):
    mock.play(fault, times=4)
    assert [say() for _ in range(5)] == [*PARKS_NOTHING[fault] * 4, "hosted"]
    assert not ServiceState.objects.exists()
    assert "lamp" not in "".join(r.getMessage() for r in caplog.records if "hosted" in r.name)


@pytest.mark.parametrize("fault", CALLS_TO_MEND)
def test_the_hosted_model_answers_all_the_same(say, mock, fault):
    mock.play(fault)
    assert say() == say() == "hosted"
    assert len(mock.requests) == CALLS_TO_MEND[fault][0] + 1


@pytest.mark.parametrize("fault", ENDLESS)
def test_an_endless_reply_leaves_no_connection_and_no_thread(say, mock, settings, fault):
    process = psutil.Process()
    assert say() == "hosted"
    threads, connections = set(threading.enumerate()), len(process.net_connections("tcp"))
    settings.PARLEY_HOSTED_TIMEOUT = 0.2
    mock.play(fault)
    assert say() == say() == "timeout"
    wait_until(lambda: not mock.stalled and set(threading.enumerate()) <= threads)
    wait_until(lambda: len(process.net_connections("tcp")) <= connections)


def test_the_next_tier_is_left_time_however_many_models_stall(say, mock, settings, monkeypatch):
    def local(question):
        if question.seconds_left <= 0:
            raise TierUnavailable("Too late.", "timeout")
        return Choice("local", router.by_keyword(question).actions)

    monkeypatch.setitem(router.TIERS, "local", local)
    settings.PARLEY_HOSTED_MODEL, settings.PARLEY_CHAT_TIMEOUT = ",".join(MODELS), 4
    mock.play("drip")
    assert handle_chat(visitor=new_visitor(), message="a lamp").turn.tier == "local"
    assert len(mock.requests) == 1


@pytest.mark.parametrize(
    "echo",
    [
        "x" * 185 + KEY,
        f"{KEY[:14]}****{KEY[-4:]}",
        KEY.replace("/", "%2F").replace("+", "%2B"),
        f"{{'Authorization':'Bearer\n{KEY}'}}",
    ],
)
def test_a_key_that_comes_back_cut_masked_or_escaped_is_still_hidden(say, mock, echo):
    mock.script(error(429, echo))
    assert say() == "limit"
    assert "[key]" in report().reason


def test_a_key_in_a_broken_header_is_not_quoted(say, mock):
    mock.script(replace(MockReply({}), headers={f"Bad {KEY}": "1"}))
    assert say() == "error"

"""An ordered list of models under one deadline."""

import time

import pytest

from chat.hosted import tier
from chat.hosted.mock import MockHosted
from chat.hosted.models import ServiceState
from chat.hosted.report import report
from tests.chat.hosted.conftest import NOW


@pytest.fixture(autouse=True)
def three_models(mock, clock, settings):
    settings.PARLEY_HOSTED_MODEL = " a, b,,a , c:free,"


def called(mock):
    return [request.body["model"] for request in mock.requests]


def test_one_message_goes_down_the_list_until_a_model_answers(cause, mock):
    mock.play("upstream-limit", model="a")
    mock.play("invalid-json", model="b", times=1)
    assert cause() == cause() == "hosted"
    assert called(mock) == ["a", "b", "c:free", "b"]
    assert [(model.name, model.state, model.calls_today) for model in report().models] == [
        ("a", "parked", 1),
        ("b", "ready", 2),
        ("c:free", "ready", 1),
    ]
    assert tier.status() == {"state": "ready", "until": None}


def test_the_tier_is_parked_until_its_first_model_returns(cause, mock):
    mock.play("groq-minute", seconds=50)
    mock.play("groq-minute", model="b", seconds=10)
    assert cause() == "limit"
    assert tier.status() == {"state": "parked", "until": NOW.replace(second=10).isoformat()}


@pytest.mark.parametrize("fault", ["moderation", "bad-key", "daily-quota"])
def test_no_other_model_is_asked_in_vain(cause, mock, fault):
    mock.play(fault)
    assert cause() != "hosted"
    assert called(mock) == ["a"]


def test_free_models_outlast_the_credit(cause, mock):
    mock.play("no-credit", model="a")
    assert cause() == "hosted"
    assert called(mock) == ["a", "c:free"]


def test_what_one_model_refuses_the_others_still_get(cause, mock, settings):
    mock.play("no-response-format", model="a")
    cause()
    settings.PARLEY_HOSTED_MODEL = "b"
    cause()
    assert ["response_format" in request.body for request in mock.requests] == [True, False, True]


def test_a_service_that_is_down_parks_the_account(cause, settings):
    with MockHosted() as gone:
        settings.PARLEY_HOSTED_URL = gone.url
    assert [cause() for _ in range(4)] == ["error", "error", "error", "parked"]
    assert ServiceState.objects.count() == 1


def test_no_call_is_spent_on_a_message_that_is_out_of_time(cause, mock):
    assert cause(deadline=time.monotonic() + 0.1) == "timeout"
    assert (mock.requests, report().calls_today) == ([], 0)


def test_a_model_is_not_blamed_for_time_that_it_never_had(cause, mock):
    mock.play("hang")
    assert cause(deadline=time.monotonic() + 2) == "timeout"
    assert not ServiceState.objects.exists()

from collections import Counter
from datetime import timedelta

import pytest

from chat.actions import Search
from chat.hosted import jobs, tier
from chat.hosted.mock_replies import actions
from chat.hosted.models import Tally
from chat.hosted.report import report
from tests.chat.hosted.conftest import NOW, in_threads

MIDNIGHT = NOW + timedelta(hours=6)


def test_the_budget_counts_every_call_and_returns_at_midnight(cause, mock, clock, settings):
    settings.PARLEY_HOSTED_BUDGET, settings.PARLEY_CHAT_RATE = 2, 0
    mock.play("http-500", times=1)
    assert [cause(), cause(), cause()] == ["error", "hosted", "budget"]
    assert len(mock.requests) == report().calls_today == 2
    assert tier.status() == {"state": "parked", "until": MIDNIGHT.isoformat()}
    clock.now = MIDNIGHT
    assert cause() == "hosted"


def test_a_second_round_past_the_budget_keeps_the_first_answer(ask, mock, settings, add_listing):
    add_listing("Brass lamp")
    settings.PARLEY_HOSTED_BUDGET = 1
    mock.script(actions({"type": "search", "query": "lamp"}, needs_results=True))
    assert ask().actions == (Search(query="lamp"),)
    assert len(mock.requests) == 1


def test_a_visitor_has_a_share_and_so_has_an_address(cause, clock, settings):
    settings.PARLEY_HOSTED_SHARE = 1
    causes = [cause(visitor=visitor, address="203.0.113.7") for visitor in (1, 1, 2, 3, 4)]
    assert causes == ["hosted", "share", "hosted", "hosted", "share"]
    assert cause(visitor=4, address="203.0.113.8") == "hosted"
    assert (report().state, report().calls_today) == ("ready", 4)
    assert not Tally.objects.filter(key__contains="203.0").exists()
    clock.now = MIDNIGHT
    assert cause(visitor=1, address="203.0.113.7") == "hosted"


def test_the_api_counts_the_share_by_visitor_and_address(client, mock, clock, settings):
    def say(conversation=None):
        body = {"message": "a lamp", "conversation": conversation}
        return client.post("/api/v1/chat", body, content_type="application/json").json()

    settings.PARLEY_HOSTED_SHARE = 1
    assert say(say()["conversation"])["tier"] == "keyword"
    assert [say()["tier"] for _ in range(3)] == ["hosted", "hosted", "keyword"]


@pytest.mark.parametrize("name", ["PARLEY_HOSTED_SHARE", "PARLEY_CHAT_RATE"])
def test_the_share_can_be_lifted(cause, settings, name):
    settings.PARLEY_HOSTED_SHARE = 1
    setattr(settings, name, 0)
    assert {cause(visitor=1, address="203.0.113.7") for _ in range(5)} == {"hosted"}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("limit", ["budget", "share"])
def test_messages_at_once_cannot_overspend(cause, mock, clock, settings, limit):
    setattr(settings, f"PARLEY_HOSTED_{limit.upper()}", 3)
    messages = in_threads(lambda: cause(visitor=1, address="203.0.113.7"), 10)
    assert Counter(message.result() for message in messages) == {"hosted": 3, limit: 7}
    assert len(mock.requests) == report().calls_today == 3


def test_tallies_are_kept_for_their_day_only(cause, clock):
    cause(visitor=1)
    jobs.forget_old_tallies()
    assert report().calls_today == 1
    clock.now = MIDNIGHT + timedelta(hours=1)
    jobs.forget_old_tallies()
    assert not Tally.objects.exists()


def test_openrouters_own_count_is_shown_for_its_day_but_parks_nothing(mock, clock, settings):
    settings.PARLEY_HOSTED_MODEL = "paid,some:free"
    jobs.read_quota()
    assert report().quota is None
    mock.quota = mock.used = 50
    jobs.read_quota()
    assert (report().quota.used, report().quota.remaining, report().state) == (50, 0, "ready")
    clock.now = MIDNIGHT
    assert report().quota is None

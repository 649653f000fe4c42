import threading
from datetime import UTC, datetime, timedelta

import pytest
from django.db import DataError, connection
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from chat.core.openai_client import Usage
from chat.monitor import counts, jobs, queries
from chat.monitor.counts import Name
from chat.monitor.histogram import bucket, percentile
from chat.monitor.models import Count, Priming, UnclearMessage
from chat.monitor.periods import PERIODS, history, totals
from chat.monitor.recording import forget_messages, record_priming, record_refusal
from market.accounts.visitors import new_visitor
from tests.chat.monitor.events import answered
from tests.market.samples import race

pytestmark = pytest.mark.django_db


def test_a_message_is_counted_in_every_period():
    answered(usage=Usage(900, 880, 5), passed=(("hosted", "parked"),), miss="evicted")
    answered("hosted", usage=Usage(2000, None, 40))

    for tally in (totals(), *(history(period).whole for period in PERIODS.values())):
        assert tally.by_tier(Name.MESSAGES) == {"local": 1, "hosted": 1}
        assert tally.by_label(Name.TOKENS) == {
            "cached": 880,
            "fresh": 20,
            "unknown": 2000,
            "completion": 45,
        }
        assert tally.by_label(Name.PASSED, "hosted") == {"parked": 1}
        assert tally.by_label(Name.MISSES, "local") == {"evicted": 1}


def test_more_messages_take_no_more_rows(ago):
    with ago(timedelta()):
        answered()
        rows = Count.objects.count()
        for _ in range(20):
            answered()

    assert Count.objects.count() == rows


def test_a_count_can_pass_32_bits():
    answered(seconds=3000)
    answered(seconds=3000)

    assert totals().by_tier(Name.LATENCY_MICROSECONDS) == {"local": 6_000_000_000}


@pytest.mark.django_db(transaction=True)
def test_writers_that_race_lose_nothing():
    def write_directly():
        for _ in range(10):
            counts.write({counts.Key(Name.REFUSALS, "", "rate"): 1}, timezone.now())

    def refuse():
        for _ in range(10):
            record_refusal(cause="busy")

    race(write_directly, write_directly, refuse, refuse, refuse)
    record_refusal(cause="busy")

    assert totals().by_label(Name.REFUSALS) == {"rate": 20, "busy": 31}


@pytest.mark.django_db(transaction=True)
def test_other_writes_stay_durable_even_after_a_failed_one():
    question, durable = {
        "sqlite": ("PRAGMA synchronous", 2),
        "postgresql": ("SHOW synchronous_commit", "on"),
    }[connection.vendor]
    if connection.vendor == "postgresql":
        # A server for tests may have it off.
        connection.cursor().execute("SET synchronous_commit = on")

    answered()
    with pytest.raises((OverflowError, DataError)):
        counts.write({counts.Key(Name.MESSAGES): 2**70}, timezone.now())

    with connection.cursor() as cursor:
        cursor.execute(question)
        assert cursor.fetchone() == (durable,)


def test_a_flood_during_one_write_waits_for_nothing_and_makes_one_more(monkeypatch):
    batches, write = [], counts.write

    def write_during_a_flood(amounts, moment):
        if not batches:
            flood = threading.Thread(
                target=lambda: [record_refusal(cause="busy") for _ in range(200)]
            )
            flood.start()
            flood.join()
        batches.append(amounts.total())
        write(amounts, moment)

    monkeypatch.setattr(counts, "write", write_during_a_flood)
    record_refusal(cause="busy")

    assert batches == [1, 200]
    assert totals().by_label(Name.REFUSALS) == {"busy": 201}


def test_a_failed_write_spares_the_caller_and_its_transaction(caplog):
    with connection.cursor() as cursor:
        cursor.execute("ALTER TABLE monitor_count RENAME TO monitor_gone")
        answered()
        cursor.execute("ALTER TABLE monitor_gone RENAME TO monitor_count")
    answered()

    assert "could not record" in caplog.text
    assert totals().by_tier(Name.MESSAGES) == {"local": 1}


def test_text_is_kept_only_when_not_understood_and_allowed(settings):
    answered(text="a bike")
    answered(text="gift\0cards?", understood=False)
    settings.PARLEY_CHAT_LOG_DAYS = 0
    answered(text="my secret", understood=False)

    assert [message.text for message in UnclearMessage.objects.all()] == ["gift cards?"]
    assert not queries.unclear_messages()
    assert totals().by_tier(Name.UNCLEAR) == {"local": 2}


def test_text_goes_with_its_visitor_or_their_chat():
    deleted, cleared, staying = visitors = [new_visitor() for _ in range(3)]
    for visitor in visitors:
        answered(visitor=visitor, understood=False)

    deleted.delete()
    forget_messages(visitor=cleared)

    assert UnclearMessage.objects.get().visitor == staying


def test_pruning_drops_the_old_and_the_surplus_but_no_total(ago, monkeypatch):
    monkeypatch.setattr(jobs, "MOST_UNCLEAR_MESSAGES", 2)
    monkeypatch.setattr(jobs, "MOST_PRIMINGS", 1)
    with ago(timedelta(days=40)):
        answered(text="old", understood=False)
    before = totals()

    jobs.prune()

    assert set(Count.objects.values_list("span", flat=True)) == {"ever"}
    assert totals() == before
    assert not UnclearMessage.objects.exists()

    for number in range(3):
        answered(text=f"message {number}", understood=False)
        record_priming(seconds=1, prefix_tokens=900, read_tokens=number, source="read")
    jobs.prune()

    assert [message.text for message in queries.unclear_messages()] == ["message 2", "message 1"]
    assert Priming.objects.get().read_tokens == 2


@pytest.mark.parametrize("zone", ["Europe/Paris", "Asia/Kathmandu", "America/Havana"])
@pytest.mark.parametrize(
    "day", [datetime(2026, 10, 25, 12), datetime(2026, 11, 1, 12), datetime(2026, 3, 8, 12)]
)
def test_columns_follow_the_site_clock_when_it_changes(zone, day):
    with timezone.override(zone):
        hours, days = (PERIODS[slug].starts(day.replace(tzinfo=UTC)) for slug in ("day", "month"))
        labels = {PERIODS["month"].label(start) for start in days}

    assert hours == list(range(hours[0], hours[0] + 24 * 3600, 3600))
    assert len(labels) == 30


@given(st.lists(st.floats(0.002, 600), min_size=1), st.sampled_from([0.5, 0.95]))
def test_a_percentile_is_within_a_third_of_the_true_one(durations, rank):
    buckets = [bucket(seconds) for seconds in durations]
    true = next(d for i, d in enumerate(sorted(durations), 1) if i >= rank * len(durations))

    found = percentile({each: buckets.count(each) for each in buckets}, rank)

    assert true / 1.34 <= found <= true * 1.34

"""A process keeps its copy of the catalog between searches, so these tests really commit."""

import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.db import connection, transaction
from django.utils import timezone

from market import jobs
from market.listings.models import Category, Listing
from market.listings.queries import for_sale
from market.search import Search, embed_pending, embedder, search_listings, snapshot
from market.search.stock import StockKeeper, current_stock
from market.search.titles import read_title
from tests.market.samples import make_listing
from tests.market.search.finding import found

pytestmark = pytest.mark.django_db(transaction=True)
ORDERS = {"price_asc": "price", "price_desc": "-price", "newest": "-published_at"}


def elsewhere(work):
    def on_its_own_connection():
        try:
            return work()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(on_its_own_connection).result()


def test_results_follow_every_kind_of_write():
    chance, now = random.Random(2), timezone.now()
    home = Category.objects.create(name="Home", slug="home")
    choices = {
        "title": ["Desk", "Big old pine desk", "Red kayak", "!!!"],
        "price": [0, 5, "5.01", 70],
        "status": ["active", "active", "sold", "draft"],
        "category": [None, home],
        "published_at": [now, now + timedelta(microseconds=1), now - timedelta(days=1)],
    }
    for _ in range(80):
        ids = list(Listing.objects.order_by("pk").values_list("pk", flat=True))
        some = Listing.objects.filter(pk__in=chance.sample(ids, min(len(ids), 2)))
        match chance.choice(["add"] * 3 + ["delete", *choices]):
            case "add":
                make_listing(chance.choice(choices["title"]))
            case "delete":
                some.delete()
            case name:
                some.update(**{name: chance.choice(choices[name])})
        sort, category = chance.choice(list(ORDERS)), chance.choice(["", "home"])
        listings = for_sale().filter(category=home) if category else for_sale()
        listings = listings.order_by(ORDERS[sort], "-pk")
        for query in ("", "desk"):
            expected = [each.pk for each in listings if query in each.title.lower()]
            assert (
                search_listings(Search(query=query, sort=sort, category=category)).ids(0, 99)
                == expected
            )


def test_a_transactions_writes_are_its_own_until_it_commits():
    make_listing("Oak desk")
    with transaction.atomic():
        Listing.objects.update(title="Red kayak")
        assert (found("kayak"), elsewhere(lambda: found("desk"))) == (["Red kayak"], ["Oak desk"])
        assert found("desk") == []
        transaction.set_rollback(True)
    assert (found("kayak"), found("desk")) == ([], ["Oak desk"])


def test_a_write_that_commits_after_a_later_one_is_not_missed():
    first = make_listing("Oak desk")
    with transaction.atomic():
        Listing.objects.filter(pk=first.pk).update(title="Red kayak")
        if connection.vendor == "postgresql":  # SQLite has one writer at a time.
            elsewhere(lambda: make_listing("Pine chair"))
        assert elsewhere(lambda: found("kayak")) == []
    assert found("kayak") == ["Red kayak"]


def test_an_unchanged_catalog_is_not_read_again():
    make_listing()
    assert current_stock() is current_stock()


def test_compact_vectors_keep_their_cosines_as_listings_come_and_go(meaning):
    encode = embedder.get_embedder().embed
    for title in ("Grey sofa", "Cordless drill", "Leather couch", "Espresso machine", "Tent"):
        make_listing(title)
        Listing.objects.filter(title="Grey sofa").update(status="sold")
        Listing.objects.filter(title="Cordless drill").update(title="Drill")
        make_listing("Kayak")
        embed_pending()
        stock, titles = current_stock(), dict(Listing.objects.values_list("pk", "title"))
        exact = [encode(titles[pk]) @ encode("couch") for pk in stock.ids]
        assert stock.index.closeness(encode("couch")) == pytest.approx(exact, abs=0.003)


@pytest.fixture
def saved(meaning, settings, tmp_path, monkeypatch):
    """A snapshot of two listings. Calling it gives what a process that starts now would read."""
    settings.PARLEY_DATA_DIR = tmp_path
    monkeypatch.setattr("market.search.stock.WORTH_SAVING", 2)
    make_listing("Oak desk")
    make_listing("Red kayak")
    embed_pending()
    StockKeeper().save()
    reading = Mock(wraps=read_title)
    monkeypatch.setattr("market.search.stock.read_title", reading)

    def start():
        reading.reset_mock()
        monkeypatch.setattr("market.search.results.current_stock", StockKeeper().current)
        found()
        return sorted(call.args[0] for call in reading.call_args_list)

    return start


def test_a_new_process_reads_only_what_was_written_since_the_snapshot(saved):
    assert (saved(), found("desk"), found("go paddling")) == ([], ["Oak desk"], ["Red kayak"])
    Listing.objects.filter(title="Oak desk").update(status="sold")
    make_listing("Pine desk")
    assert (saved(), found("desk"), found("kayak")) == (["Pine desk"], ["Pine desk"], ["Red kayak"])


@pytest.mark.parametrize("fault", ["cut short", "emptied", "changed", "upgraded", "restored"])
def test_a_snapshot_that_cannot_be_trusted_is_not_used(saved, fault, tmp_path, monkeypatch):
    whole = (path := tmp_path / snapshot.NAME).read_bytes()
    damaged = {"cut short": whole[:-99], "emptied": b"", "changed": whole.replace(b"oak", b"elk")}
    path.write_bytes(damaged.get(fault, whole))
    if fault == "upgraded":
        monkeypatch.setattr(snapshot, "_code_digest", lambda: 1)
    if fault == "restored":  # From a backup that was made before the snapshot.
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM market_changes WHERE id < 0")
    assert (saved(), found("desk")) == (["Oak desk", "Red kayak"], ["Oak desk"])


def test_alerts_are_raised_while_there_is_news_that_no_round_has_dealt_with(meaning, monkeypatch):
    rounds = Mock(return_value=0)
    monkeypatch.setattr(jobs, "raise_alerts", rounds)

    def has_news():
        rounds.reset_mock()
        jobs.alert_watchers()
        return rounds.called

    assert (has_news(), has_news()) == (True, False)
    make_listing()
    rounds.side_effect = OSError
    with pytest.raises(OSError):
        has_news()
    rounds.side_effect = None
    assert (has_news(), has_news()) == (True, False)
    embed_pending()
    assert (has_news(), has_news()) == (True, False)

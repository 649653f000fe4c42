"""A process keeps its copy of the catalog between searches, so these tests really commit."""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from unittest.mock import Mock

import numpy as np
import pytest
from django.db import OperationalError, connection, transaction
from django.utils import timezone

from market.listings.models import Category, Listing
from market.listings.queries import for_sale
from market.search import Search, embed_pending, embedder, search_listings, segment, snapshot
from market.search.keeper import StockKeeper, current_stock
from market.search.titles import read_title
from market.watching import alerts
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


@pytest.mark.parametrize("saving", [False, True])
def test_results_follow_every_kind_of_write(saving, settings, tmp_path, monkeypatch):
    settings.PARLEY_DATA_DIR, job_runner = tmp_path, StockKeeper()
    monkeypatch.setattr("market.search.results.current_stock", StockKeeper().current)
    if saving:
        monkeypatch.setattr("market.search.keeper.WORTH_SAVING", 3)
        monkeypatch.setattr("market.search.stock.FULL", 6)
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
        job_runner.current()
        job_runner.save()
        sort, category = chance.choice(list(ORDERS)), chance.choice(["", "home"])
        listings = for_sale().filter(category=home) if category else for_sale()
        listings = listings.order_by(ORDERS[sort], "-pk")
        for query in ("", "desk"):
            expected = [each.pk for each in listings if query in each.title.lower()]
            assert (
                search_listings(Search(query=query, sort=sort, category=category)).ids(0, 99)
                == expected
            )
    assert (len(list(snapshot.folder().glob("*"))) > 2) == saving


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
        rows = np.flatnonzero(stock.live)
        exact = [encode(titles[pk]) @ encode("couch") for pk in stock.at("id", rows)]
        assert stock.closeness(encode("couch"))[rows] == pytest.approx(exact, abs=0.003)


@pytest.fixture
def saved(meaning, settings, tmp_path, monkeypatch):
    """A snapshot of two listings. Calling it gives what a process that starts now would read."""
    settings.PARLEY_DATA_DIR = tmp_path
    monkeypatch.setattr("market.search.keeper.WORTH_SAVING", 2)
    make_listing("Oak desk")
    make_listing("Red kayak")
    embed_pending()
    StockKeeper().save()
    reading = Mock(wraps=read_title)
    monkeypatch.setattr("market.search.segment.read_title", reading)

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
def test_a_snapshot_that_cannot_be_trusted_is_not_used(saved, fault, monkeypatch):
    (path,) = set(snapshot.folder().iterdir()) - {snapshot.folder() / snapshot.LIST}
    whole = path.read_bytes()
    damaged = {"cut short": whole[:-99], "emptied": b"", "changed": whole.replace(b"k\0", b"l\0")}
    path.write_bytes(damaged.get(fault, whole))
    if fault == "upgraded":
        monkeypatch.setattr(snapshot, "_code_digest", lambda: 1)
    if fault == "restored":  # From a backup that was made before the snapshot.
        with connection.cursor() as cursor:
            cursor.execute("DELETE FROM market_changes WHERE id < 0")
    assert (saved(), found("desk")) == (["Oak desk", "Red kayak"], ["Oak desk"])


def test_a_running_process_takes_up_a_newer_snapshot_and_keeps_nothing_of_its_own(saved):
    worker = StockKeeper()
    worker.current()
    for title in ("Pine desk", "Teak desk"):
        make_listing(title)
        assert not all(each.name for each in worker.current().segments)
    StockKeeper().save()
    segments = worker.current().segments
    assert worker.current().size == 4
    assert not any(each.vectors.flags.writeable or not each.name for each in segments)
    files = {path.name for path in snapshot.folder().iterdir()}
    assert files == {snapshot.LIST, *(each.name for each in segments)}


def test_a_large_stores_workers_do_not_read_what_was_just_embedded(saved, monkeypatch):
    monkeypatch.setattr("market.search.stock.MEASURED", 1)
    monkeypatch.setattr("market.search.indexing.BATCH", 1)
    make_listing("Coffee percolator")
    embed_pending()
    assert (saved(), found("make coffee")) == ([], ["Coffee percolator"])


def test_of_processes_that_start_together_one_reads_the_catalog(saved):
    shutil.rmtree(snapshot.folder())
    segment.read_title.reset_mock()
    with ThreadPoolExecutor(3) as pool:
        stocks = list(pool.map(elsewhere, [StockKeeper().current for _ in range(3)]))
    assert ([each.size for each in stocks], segment.read_title.call_count) == ([2, 2, 2], 2)


def test_a_database_that_gets_busy_meanwhile_does_not_undo_a_save(saved, monkeypatch):
    make_listing("Pine desk")
    mapped = snapshot.mapped
    with monkeypatch.context() as patch:

        def mapped_then_busy(stock):
            patch.setattr("market.search.changes.log", Mock(side_effect=OperationalError))
            return mapped(stock)

        patch.setattr(snapshot, "mapped", mapped_then_busy)
        StockKeeper().save(at_once=True)
    assert (saved(), sorted(found("desk"))) == ([], ["Oak desk", "Pine desk"])


def test_search_works_when_the_snapshot_cannot_be_written(saved, caplog):
    shutil.rmtree(snapshot.folder())
    (snapshot.folder() / "draft").mkdir(parents=True)
    saved()
    assert found("desk") == ["Oak desk"]
    assert "Cannot save the search index" in caplog.text


def test_a_round_of_alerts_looks_at_what_no_round_has_dealt_with(meaning, monkeypatch):
    rounds, raising = alerts.Rounds(), Mock(return_value=0)
    monkeypatch.setattr(alerts, "raise_alerts", raising)

    def looked_at():
        raising.reset_mock()
        rounds.run()
        return [call.args for call in raising.call_args_list]

    make_listing()
    assert (looked_at(), looked_at()) == ([()], [])
    new = make_listing()
    raising.side_effect = OSError
    with pytest.raises(OSError):
        looked_at()
    raising.side_effect = None
    assert (looked_at(), looked_at()) == ([([new.pk],)], [])
    embed_pending()
    assert new.pk in looked_at()[0][0]

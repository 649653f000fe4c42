import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from market.listings.models import Listing
from parley import store
from parley.environment import SettingError


def rows(site, query):
    with closing(sqlite3.connect(site.data_dir / "parley.sqlite3")) as database:
        return database.execute(query).fetchall()


def test_a_new_store_gets_the_demo_once(db):
    store.open_store(demo=True)
    count = Listing.objects.count()
    store.open_store(demo=True)
    assert Listing.objects.count() == count > 0


def test_a_store_opened_empty_stays_empty(db):
    store.open_store(demo=False)
    store.open_store(demo=True)
    assert not Listing.objects.exists()


def test_an_interrupted_demo_leaves_the_store_new(db, monkeypatch):
    load = store.call_command

    def interrupted(*args, **options):
        load(*args, **options)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(store, "call_command", interrupted)
        store.open_store(demo=True)
    assert not Listing.objects.exists()
    store.open_store(demo=True)
    assert Listing.objects.exists()


def test_a_store_that_a_later_release_has_migrated_is_refused(db):
    store.migrate()
    MigrationRecorder(connection).record_applied("market", "9999_later")
    with pytest.raises(SettingError, match=r"newer Parley, with 'market\.9999_later'"):
        store.migrate()


def test_a_store_made_by_an_import_never_gets_the_demo(new_site, catalog):
    site = new_site(demo=True)
    site.manage("import_listings", catalog, "--seller", "shop")
    site.start()
    assert [card["sku"] for card in site.get("/api/v1/listings")["results"]] == ["lamp"]


def test_simultaneous_commands_create_one_store_in_wal_mode(new_site):
    site = new_site()
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(site.manage, ["clearsessions"] * 3))
    assert sum("Setting up the database" in run.stderr for run in runs) == 1
    assert rows(site, "PRAGMA journal_mode") == [("wal",)]


def test_a_damaged_database_gets_one_sentence(new_site):
    site = new_site()
    site.data_dir.mkdir()
    (site.data_dir / "parley.sqlite3").write_text("not a database " * 100)
    result = site.manage("serve", "--port", "0", check=False)
    assert result.returncode == 1
    (sentence,) = result.stderr.splitlines()
    assert sentence.startswith("Cannot open the database")

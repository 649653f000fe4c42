import itertools
import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import pytest
import requests
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from parley.data_dir import DATABASE
from tests.parley.shopper import Shopper
from tests.parley.sites import SHARING_THE_CORES

LONG_MESSAGE = "I have been looking everywhere for a brass lamp, " * 9


def test_nothing_confirmed_is_lost_when_everything_is_killed(new_database, new_site):
    site = new_site(new_database() | {"PARLEY_WORKERS": "2"})
    site.start()
    pairs = [(Shopper(site.url), Shopper(site.url)) for _ in range(3)]
    # A new account can reserve only a few things.
    age = "User.objects.update(date_joined='2020-01-01T00:00Z')"
    site.manage("shell", "--no-imports", "-c", f"from django.contrib.auth.models import User;{age}")
    listings, orders, numbers = [], [], itertools.count()

    def trade(seller, buyer):
        with pytest.raises(requests.RequestException):
            for _ in range(100):
                title = f"Lamp number {next(numbers)}"
                listing = seller.sell(title)
                listings.append((seller, listing, title))
                orders.append((buyer, buyer.buy(listing), title))

    for _ in range(2):
        enough = len(orders) + 4
        with ThreadPoolExecutor() as pool:
            trading = [pool.submit(trade, *pair) for pair in pairs]
            site.wait_until(
                lambda: len(orders) >= enough or any(each.done() for each in trading),  # noqa: B023
                "orders",
            )
            site.kill()
        for each in trading:
            each.result()
        assert len(orders) >= enough
        site.start()
        for person, path, title in listings + orders:
            assert title in person.get(path).text
        assert all(seller.photos(listing) for seller, listing, _ in listings)

    half_done = (
        "from market.listings.models import Listing; from market.trade.models import Order;"
        "reserved = Listing.objects.filter(status='reserved').values_list('pk');"
        "print(set(reserved) ^ set(Order.objects.values_list('listing')))"
    )
    assert site.manage("shell", "--no-imports", "-c", half_done).stdout == "set()\n"


def test_a_killed_model_costs_one_keyword_answer_and_comes_back(new_site, catalog):
    site = new_site(SHARING_THE_CORES)
    site.take_templates()
    site.manage("import_listings", catalog, "--seller", "shop")
    site.start()
    site.wait_until_warm()
    model = site.child("run_model")
    at_work = model.cpu_times().user + 0.1
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(site.say, LONG_MESSAGE)
        while model.cpu_times().user < at_work:
            assert not wait([reply], 0.005).done
        model.kill()
    assert reply.result()["tier"] == "keyword"
    assert [card["sku"] for card in site.say("brass lamp")["cards"]] == ["lamp"]
    site.wait_until(lambda: site.status()["local"]["state"] != "error", "a new model process")
    site.wait_until_warm()
    assert site.say("make it dark")["tier"] == "local"
    assert "The model process was killed by signal 9" in site.log()


def test_a_model_process_that_keeps_dying_is_explained_in_the_log_monitor_and_doctor(
    new_site, tmp_path
):
    (tmp_path / "model.gguf").touch()
    (tmp_path / "llama_cpp.py").write_text(
        "import resource, signal\n"
        "resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n"
        "signal.raise_signal(signal.SIGILL)"
    )
    site = new_site({"PARLEY_LOCAL_MODEL": f"{tmp_path}/model.gguf", "PYTHONPATH": str(tmp_path)})
    site.start()
    operator = Shopper(site.url)
    with closing(sqlite3.connect(site.data_dir / DATABASE, timeout=60)) as store, store:
        store.execute("UPDATE auth_user SET is_staff = true")
    site.wait_until(lambda: "2 times in a row" in site.log(), "a second death")
    assert site.status()["local"]["state"] == "error"
    assert site.say("lamp")["tier"] == "keyword"
    doctor = site.manage("doctor", check=False)
    for told in (site.log(), operator.get("/monitor/").text, doctor.stdout):
        assert "while starting: llama.cpp used an instruction that this CPU refuses" in told
        assert "-DGGML_NATIVE=OFF" in told


def test_a_commit_waits_for_the_disk(new_site):
    """Killing cannot show this: what was written outlives the process, but not the power."""
    ask = (
        "from django.db import connection;"
        "print(connection.cursor().execute('PRAGMA synchronous').fetchone())"
    )
    (site := new_site()).take_templates()
    assert site.manage("shell", "--no-imports", "-c", ask).stdout == "(2,)\n"


def test_a_photo_and_its_folders_are_on_the_disk_when_it_is_saved(monkeypatch):
    synced = set()
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.add(os.fstat(descriptor).st_ino))
    path = Path(default_storage.path(default_storage.save("ab/photo.jpg", ContentFile(b"photo"))))
    assert synced == {each.stat().st_ino for each in (path, *path.parents[:2])}

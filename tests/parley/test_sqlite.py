"""Writers' turns, and what a visitor gets when a write cannot be made."""

import errno
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from bs4 import BeautifulSoup
from django.contrib.auth.models import User
from django.db import IntegrityError, OperationalError, connection, transaction
from django.test import Client

from market.trade.models import Order
from parley.outages import FULL, outage_behind
from parley.sqlite.turns import gate, queue_for
from tests.market.samples import make_listing, make_user
from tests.observing import wait_until

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL queues by itself."),
]
NAME = str(connection.settings_dict["NAME"])
NOTE = 'Tuesday?\r\n"After" <six> & not before' + "." * 400


def join(name):
    with closing(connection):
        if int(name) % 2:
            return User.objects.create(username=name)
        with transaction.atomic():
            return User.objects.create(username=name)


@pytest.fixture
def impatient(monkeypatch):
    connection.close()
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "timeout", 0.05)
    yield
    connection.close()


@contextmanager
def locked_by_another_program():
    with closing(sqlite3.connect(NAME)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def no_room():
    with connection.cursor() as cursor:
        cursor.execute("CREATE TABLE filler (bytes)")
        cursor.execute("CREATE TRIGGER fill AFTER INSERT ON trade_order BEGIN"
                       " INSERT INTO filler VALUES (zeroblob(99999999)); END")  # fmt: skip
        cursor.execute("PRAGMA max_page_count = 1")
        try:
            yield
        finally:
            cursor.execute("PRAGMA max_page_count = 4294967294")
            cursor.execute("DROP TRIGGER fill")
            cursor.execute("DROP TABLE filler")


def test_writers_are_served_in_order_of_arrival():
    names, queue = [str(number) for number in range(8)], queue_for(NAME)
    with ThreadPoolExecutor(len(names)) as pool, transaction.atomic():
        for ahead, name in enumerate(names, 1):
            pool.submit(join, name)
            wait_until(lambda ahead=ahead: len(queue) > ahead)
    assert list(User.objects.order_by("pk").values_list("username", flat=True)) == names
    assert not queue


def test_no_writer_passes_another_process_that_is_waiting(impatient):
    with gate(NAME, time.monotonic()):
        assert not User.objects.exists()
        with pytest.raises(OperationalError, match="database is locked"):
            make_user("ann")
    assert make_user("ann").pk


def test_a_turn_ends_however_its_write_does():
    make_user("ann")
    with pytest.raises(IntegrityError):
        User.objects.create(username="ann")
    assert not queue_for(NAME)
    with pytest.raises(IntegrityError), transaction.atomic():
        User.objects.create(username="ann")
    assert not queue_for(NAME)
    with transaction.atomic():
        connection.close()
        assert not queue_for(NAME)


@pytest.mark.parametrize(
    ("trouble", "said"), [(locked_by_another_program, "too busy"), (no_room, "disk is full")]
)
def test_a_checkout_that_cannot_be_saved_keeps_its_form(impatient, trouble, said):
    client = Client(raise_request_exception=False, enforce_csrf_checks=True)
    client.force_login(make_user("buyer"))
    url = f"/listings/{make_listing('Lamp', '20').pk}/checkout/"
    token = client.get(url).cookies["csrftoken"].value
    with trouble():
        page = client.post(url, {"price": "20", "note": NOTE, "csrfmiddlewaretoken": token})
    assert (page.status_code, said in page.text, "Retry-After" in page) == (503, True, True)
    assert not Order.objects.exists()

    inputs = BeautifulSoup(page.text, "html.parser").select("form input")
    client.post(url, {each["name"]: each["value"] for each in inputs})
    assert Order.objects.get().events.get().note.split() == NOTE.split()


def test_the_api_the_chat_and_a_password_form_are_told_too(impatient):
    client = Client(raise_request_exception=False)
    joining = {"username": "ann", "password1": "a long secret of hers"}
    with locked_by_another_program():
        api = client.post("/api/v1/chat", {"message": "lamp"}, content_type="application/json")
        chat = client.post("/chat/say", {"message": "lamp"}, headers={"HX-Request": "true"})
        signup = client.post("/accounts/signup/", joining)
    assert [each.status_code for each in (api, chat, signup)] == [503] * 3
    assert api.json()["code"] == "unavailable"
    assert chat.text == api.json()["error"]
    assert "reload this page" in signup.text
    assert joining["password1"] not in signup.text


def test_a_session_that_cannot_be_saved_is_not_taken_for_one_that_ended(impatient, client):
    (session := client.session)["draft"] = "text"
    with locked_by_another_program(), pytest.raises(OperationalError):
        session.save()


def test_a_file_that_does_not_fit_is_an_outage_and_other_errors_are_not():
    assert outage_behind(OSError(errno.ENOSPC, "No space left on device")) == FULL
    assert outage_behind(OSError(errno.EACCES, "Permission denied")) is None
    assert outage_behind(OperationalError("no such table: market_listing")) is None

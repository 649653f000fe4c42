from datetime import timedelta
from functools import partial

import pytest
from django.contrib.auth.models import User
from django.db.models import F

from market.accounts.queries import blocked_between
from market.core.errors import Refused, TooFast
from market.inbox import services
from market.inbox.models import Message, Thread
from market.inbox.queries import unread_by
from market.inbox.services import block, mark_read, unblock
from market.notices.outbox import waiting
from market.rates.models import RateWindow
from tests.market.inbox.writing import write
from tests.market.notices.mailing import make_reader
from tests.market.samples import make_listing, make_offer, make_user, race, status_of

pytestmark = pytest.mark.django_db


def test_there_is_a_thread_for_each_buyer_and_listing():
    desk, lamp = make_listing(), make_listing("Lamp")
    first, answer = write(desk), write(desk, "Yes", sender="seller")
    assert first.thread == answer.thread and answer.recipient == first.sender
    assert len({first.thread, write(lamp).thread, write(desk, buyer="other").thread}) == 3


@pytest.mark.parametrize(
    ("status", "message", "reason"),
    [
        ("active", {"body": " \r\n\x00"}, "Write a message"),
        ("active", {"body": "x" * 2001}, "2,001 characters; the limit is 2,000"),
        ("active", {"buyer": "seller"}, "your own listing"),
        ("active", {"sender": "stranger"}, "cannot write"),
        ("withdrawn", {}, "no longer on the site"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_no_thread(status, message, reason):
    with pytest.raises(Refused, match=reason):
        write(make_listing(status=status), **message)
    assert not Thread.objects.exists()


def test_nobody_writes_to_a_closed_account():
    write(listing := make_listing())
    User.objects.filter(username="buyer").update(is_active=False)
    with pytest.raises(Refused, match="no longer on the site"):
        write(listing, sender="seller")


def test_a_block_stops_both_until_its_maker_lifts_it():
    listing, buyer = make_listing(), make_user("buyer")
    write(listing)
    block(user=listing.seller, person=buyer)
    unblock(user=buyer, person=listing.seller)
    with pytest.raises(Refused, match="not taking messages"):
        write(make_listing("Lamp"))
    with pytest.raises(Refused, match="Unblock them"):
        write(listing, sender="seller")
    unblock(user=listing.seller, person=buyer)
    assert not blocked_between(buyer, listing.seller) and write(listing, "Hello again")


def test_a_block_ends_their_offers():
    offer = make_offer()
    block(user=offer.listing.seller, person=offer.buyer)
    assert status_of(offer) == "ended"


def test_the_same_words_count_again_after_an_answer_or_a_while():
    listing = make_listing()
    assert write(listing, "OK") == write(listing, "OK")
    write(listing, "OK", sender="seller")
    write(listing, "OK")
    Message.objects.update(created_at=F("created_at") - services.REPEAT_WINDOW)
    write(listing, "OK")
    assert Message.objects.count() == 4


@pytest.mark.django_db(transaction=True)
def test_simultaneous_submits_make_one_message():
    listing, _ = make_listing(), make_user("buyer")
    assert len(set(race(*[partial(write, listing)] * 6))) == Message.objects.count() == 1


def test_the_rates_are_limited():
    listing = make_listing()
    for number in range(20):
        write(make_listing(), str(number))
    with pytest.raises(TooFast, match="20 messages a minute"):
        write(listing)
    RateWindow.objects.update(closes_at=F("closes_at") - timedelta(minutes=1))
    with pytest.raises(TooFast, match="20 conversations an hour"):
        write(listing)
    assert Thread.objects.count() == 20 and write(Thread.objects.first().listing, "More")


def test_a_burst_makes_one_mail_and_reading_first_makes_none():
    seller, listing = make_reader("seller"), make_listing()
    first, *_, last = [write(listing, f"Line {number}\nof two") for number in range(5)]
    assert "> Line 0\n> of two" in waiting().get().body
    mark_read(thread=first.thread, reader=seller, up_to=first)
    assert (unread_by(seller).count(), waiting().count()) == (4, 1)
    mark_read(thread=first.thread, reader=seller, up_to=last)
    assert (unread_by(seller).count(), waiting().count()) == (0, 0)
    write(listing, "Still there?")
    assert "Still there?" in waiting().get().body

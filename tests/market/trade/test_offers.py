from decimal import Decimal
from functools import partial

import pytest

from market.accounts.models import Block
from market.core.errors import Refused
from market.listings.models import Listing
from market.trade.models import Offer
from market.trade.services import offers
from market.trade.services.checkout import quote_for
from market.trade.services.offers import accept_offer, counter_offer, decline_offer, withdraw_offer
from market.trade.services.orders import advance_order
from tests.market.samples import (
    make_agreed_offer,
    make_listing,
    make_offer,
    make_order,
    race,
    status_of,
)

pytestmark = pytest.mark.django_db


def test_an_agreed_price_is_for_that_buyer_and_for_one_order(seller, buyer, new_mail):
    listing = make_listing()
    counter = counter_offer(offer=make_offer(listing), user=seller, amount=Decimal(80))
    accept_offer(offer=counter, user=buyer)
    assert new_mail() == [
        ("seller", "Offer of $70: Oak desk"),
        ("buyer", "Offer of $80: Oak desk"),
        ("seller", "Offer accepted: Oak desk"),
    ]
    with pytest.raises(Refused, match=r"from \$80 to \$90"):
        make_order(listing, buyer="other", shown_price=Decimal(80))
    order = make_order(listing, shown_price=Decimal(80), steps=["cancel"])
    assert (order.price, order.offer, status_of(counter)) == (80, counter, "ordered")
    assert quote_for(listing, buyer).price == 90


def test_nobody_answers_their_own_offer_or_a_strangers(buyer, seller, django_user_model):
    offer = make_offer()
    stranger = django_user_model.objects.create_user("stranger")
    counter = partial(counter_offer, amount=Decimal(60))
    attempts = [(answer, buyer) for answer in (accept_offer, decline_offer, counter)]
    for answer, user in [*attempts, (withdraw_offer, seller), (accept_offer, stranger)]:
        with pytest.raises(Refused):
            answer(offer=offer, user=user)
    assert status_of(offer) == "pending"


def test_an_answer_is_to_the_amount_that_was_shown(seller):
    shown = make_offer(amount="80")
    lower = make_offer(shown.listing, "8")
    with pytest.raises(Refused, match=r"\$80: it is replaced"):
        accept_offer(offer=shown, user=seller)
    assert status_of(lower) == "pending"


@pytest.mark.django_db(transaction=True)
def test_simultaneous_requests_leave_one_offer_and_one_answer(seller, buyer):
    send = partial(make_offer, make_listing())
    assert race(send, send, send) == [Offer.objects.get()] * 3
    results = race(
        partial(accept_offer, offer=Offer.objects.get(), user=seller),
        partial(counter_offer, offer=Offer.objects.get(), user=seller, amount=Decimal(80)),
    )
    assert sum(isinstance(result, Refused) for result in results) == 1


@pytest.mark.parametrize(
    ("amount", "reason"),
    [("0", "more than nothing"), ("NaN", "nothing"), ("90", "buy it now"), ("1.001", "decimal")],
)
def test_an_offer_lies_between_nothing_and_the_asking_price(amount, reason):
    with pytest.raises(Refused, match=reason):
        make_offer(amount=amount)


def test_a_counter_offer_must_leave_something_to_bargain_over(seller):
    offer = make_offer()
    for amount, reason in ((70, r"buyer offers \$70"), (91, "above your asking")):
        with pytest.raises(Refused, match=reason):
            counter_offer(offer=offer, user=seller, amount=Decimal(amount))
    counter_offer(offer=offer, user=seller, amount=Decimal(75))
    with pytest.raises(Refused, match=r"seller offers \$75"):
        make_offer(offer.listing, "78")


@pytest.mark.parametrize(("asking", "pays"), [(120, 70), (50, 50)])
def test_after_a_price_edit_the_buyer_pays_the_lower_price(asking, pays, buyer):
    make_agreed_offer()
    Listing.objects.update(price=asking)
    assert quote_for(Listing.objects.get(), buyer).price == pays


def test_time_runs_out_before_the_job_notices(seller, wait, new_mail):
    unanswered, agreed = make_offer(), make_agreed_offer()
    wait(days=3)
    new_mail()
    with pytest.raises(Refused, match="expired"):
        accept_offer(offer=unanswered, user=seller)
    with pytest.raises(Refused, match=r"from \$70 to \$90"):
        make_order(agreed.listing, shown_price=Decimal(70))
    fresh = make_offer(agreed.listing)
    offers.expire_offers()
    assert [status_of(o) for o in (unanswered, agreed, fresh)] == ["expired", "expired", "pending"]
    assert ("buyer", "Offer expired: Oak desk") in new_mail()


def test_other_offers_wait_out_a_reservation_and_end_when_it_is_accepted(seller, new_mail):
    offer = make_offer()
    order = make_order(offer.listing, buyer="other")
    with pytest.raises(Refused, match="no longer for sale"):
        accept_offer(offer=offer, user=seller)
    advance_order(order=order, user=order.buyer, step="cancel")
    accept_offer(offer=offer, user=seller)
    make_order(offer.listing, buyer="other", steps=["accept"])
    assert status_of(offer) == "ended"
    assert ("buyer", "Offer ended: Oak desk") in new_mail()


def test_a_block_stops_and_silences_bargaining(seller, buyer, new_mail):
    offer, others = make_offer(), make_offer(buyer="other")
    Block.objects.create(blocker=seller, blocked=buyer)
    new_mail()
    for attempt in (make_offer, partial(accept_offer, offer=offer, user=seller)):
        with pytest.raises(Refused, match="cannot trade"):
            attempt()
    offers.end_offers_between(one=seller, other=buyer)
    assert (status_of(offer), status_of(others), new_mail()) == ("ended", "pending", [])


def test_offers_are_limited_for_a_listing_and_for_a_day(monkeypatch):
    monkeypatch.setattr(offers, "MAX_PER_DAY", offers.MAX_PER_LISTING_PER_DAY + 1)
    listing = make_listing()
    for amount in range(offers.MAX_PER_LISTING_PER_DAY):
        make_offer(listing, amount + 1)
    with pytest.raises(Refused, match="on one listing"):
        make_offer(listing)
    make_offer()
    with pytest.raises(Refused, match="tomorrow"):
        make_offer()

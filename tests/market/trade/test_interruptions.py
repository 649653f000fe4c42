"""Forms that are sent twice, and deals that something else cuts across."""

from decimal import Decimal
from functools import partial

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from market.core.errors import Refused
from market.listings.models import Listing
from market.listings.services import MOVES, move_listing
from market.moderation.services import ban_person, remove_listing, restore_listing, unban_person
from market.notices.models import Mail
from market.notices.outbox import post
from market.privacy.services import delete_account
from market.trade.models import Offer, Order
from market.trade.services import offers
from market.trade.services.checkout import place_order
from market.trade.services.orders import decide_order
from market.trade.services.payment import set_instructions
from tests.market.samples import (
    PASSWORD,
    make_listing,
    make_offer,
    make_order,
    make_user,
    race,
    status_of,
)

WORDS = "مرحبا 🚲 <b>Friday?</b>"
SHOWN = "مرحبا 🚲 &lt;b&gt;Friday?&lt;/b&gt;"


@pytest.fixture
def moderator(db):
    return User.objects.create_user("moderator", is_staff=True)


@pytest.mark.parametrize(
    ("page", "sent"),
    [
        ("trade:checkout", {"price": "90", "note": WORDS}),
        ("trade:checkout", {"price": "90", "address": WORDS}),
        ("trade:offer", {"amount": "12,50", "note": WORDS}),
        ("inbox:write", {"body": WORDS}),
        ("moderation:report_listing", {"reason": "scam", "details": WORDS}),
    ],
)
def test_a_listing_that_has_gone_hands_back_what_was_typed(client, buyer, page, sent):
    client.force_login(buyer)
    answer = client.post(reverse(page, args=[make_listing(status="withdrawn").pk]), sent)
    assert answer.status_code == 404
    assert SHOWN in answer.text and "Nothing was sent" in answer.text
    assert "Oak desk" not in answer.text


def test_so_does_one_that_went_while_the_buyer_signed_in(client, buyer):
    url = reverse("trade:checkout", args=[make_listing().pk])
    sign_in = client.post(url, {"price": "90", "note": WORDS}).url
    Listing.objects.update(status="withdrawn")
    assert SHOWN in client.post(sign_in, {"login": "buyer", "password": PASSWORD}, follow=True).text


@pytest.mark.parametrize(
    ("steps", "sent", "changed"),
    [
        ([], {"step": "cancel", "note": "Sorry"}, {"note": "Other words"}),
        (["accept"], {"step": "dispute", "note": "Late"}, {"note": "Other words"}),
        (["accept"], {"step": "hand_over"}, {"step": "accept"}),
        (["accept", "complete"], {"step": "review", "rating": 5, "text": "Fine"}, {"rating": 1}),
    ],
)
def test_an_order_form_sent_twice_is_no_error(client, seller, new_mail, steps, sent, changed):
    url = make_order(steps=steps).get_absolute_url()
    client.force_login(seller)
    client.post(url, sent)
    new_mail()
    assert (client.post(url, sent).url, new_mail()) == (url, [])
    assert client.post(url, sent | changed).status_code == 409


@pytest.mark.parametrize("answer", ["accept", "decline", "counter"])
def test_an_answer_sent_twice_is_no_error(client, seller, buyer, new_mail, answer):
    url, sent = make_offer().get_absolute_url(), {"answer": answer, "amount": "80", "note": "Hm"}
    client.force_login(seller)
    client.post(url, sent)
    new_mail()
    assert (client.post(url, sent).url, new_mail()) == (url, [])
    client.force_login(buyer)
    assert client.post(url, sent).status_code == 409


def test_the_same_amount_with_new_words_is_a_new_offer(buyer):
    first = make_offer()
    again = offers.make_offer(listing=first.listing, buyer=buyer, amount=first.amount, note="Today")
    assert (status_of(first), again.note) == ("replaced", "Today")


def test_removed_instructions_do_not_reach_a_waiting_buyer(client, seller, buyer):
    set_instructions(seller=seller, text="A closed account")
    order = make_order(payment="instructions")
    set_instructions(seller=seller, text="")
    client.force_login(seller)
    client.post(order.get_absolute_url(), {"step": "accept"})
    client.force_login(buyer)
    page = client.get(order.get_absolute_url()).text
    assert "A closed account" not in page and "has removed their payment instructions" in page


@pytest.mark.parametrize("during", ["nothing", "ban", "removal"])
@pytest.mark.parametrize(
    ("steps", "status"),
    [
        ("accept dispute", "active"),
        ("accept hand_over", "withdrawn"),
        ("accept hand_over dispute", "withdrawn"),
    ],
)
def test_a_cancel_does_not_put_on_sale_what_was_handed_over(moderator, during, steps, status):
    order, by = make_order(steps=steps.split()), {"moderator": moderator, "note": "Spam"}
    if during == "removal":
        remove_listing(listing=order.listing, **by)
        restore_listing(listing=order.listing, **by)
    elif during == "ban":
        ban_person(person=order.seller, **by)
        decide_order(order=order, step="cancel")
        assert status_of(order.listing) == "removed"
        unban_person(person=order.seller, **by)
    else:
        decide_order(order=order, step="cancel")
    assert (status_of(order), status_of(order.listing)) == ("cancelled", status)


def test_a_ban_can_be_lifted_after_the_admin_deleted_an_order_that_it_ended(moderator):
    order = make_order()
    ban_person(moderator=moderator, person=order.seller, note="Spam")
    Order.objects.all().delete()
    unban_person(moderator=moderator, person=order.seller, note="")
    assert status_of(order.listing) == "withdrawn"


def test_the_admin_cannot_relist_for_someone_who_has_left(seller):
    listing = make_offer().listing
    delete_account(user=seller)
    with pytest.raises(Refused, match="banned or has left"):
        move_listing(actor=listing.seller, listing=listing, move=MOVES["relist"])


def test_a_listing_that_went_with_its_seller_is_refused(seller):
    listing = make_listing()
    delete_account(user=seller)
    with pytest.raises(Refused, match="has been deleted"):
        make_order(listing)


def test_account_mail_goes_with_an_address_that_was_never_confirmed(seller):
    seller.emailaddress_set.all().delete()
    for address in ("Seller@Example.com", "other@example.com"):
        post(address=address, subject="Reset your password", body="A link")
    delete_account(user=seller)
    assert [mail.address for mail in Mail.objects.all()] == ["other@example.com"]


@pytest.mark.django_db(transaction=True)
def test_two_who_bid_on_each_other_can_be_banned_at_once(moderator):
    pair = [make_user("one"), make_user("other")]
    for seller, buyer in (pair, pair[::-1]):
        make_offer(make_listing(seller=seller), buyer=buyer.username)
    race(*(partial(ban_person, moderator=moderator, person=each, note="Spam") for each in pair))
    assert [offer.status for offer in Offer.objects.all()] == ["ended", "ended"]


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("leaver", ["buyer", "seller"])
def test_of_a_checkout_and_a_deletion_at_once_one_is_refused(leaver):
    listing, buyer = make_listing(), make_user("buyer")
    outcomes = race(
        partial(place_order, listing=listing, buyer=buyer, shown_price=Decimal(90)),
        partial(delete_account, user=(user := make_user(leaver))),
    )
    user.refresh_from_db()
    assert sum(isinstance(each, Refused) for each in outcomes) == 1
    assert Order.objects.exists() == user.is_active

from decimal import Decimal
from functools import partial

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from market.core.errors import Refused
from market.listings.models import Listing
from market.moderation.models import Decision
from market.moderation.queries import decisions_in_force, open_reports
from market.moderation.services import (
    ban_person,
    file_report,
    remove_listing,
    restore_listing,
    unban_person,
)
from market.notices.models import Mail
from market.privacy.services import delete_account
from market.trade.models import Order
from market.trade.services.checkout import place_order
from market.trade.services.offers import make_offer
from market.trade.services.orders import advance_order
from tests.market.samples import PASSWORD, make_listing, make_order, make_user, race, status_of


@pytest.fixture
def decide(moderator):
    client = Client()
    client.force_login(moderator)

    def press(action, about, note="Against the rules", **more):
        page = "moderation:listing" if isinstance(about, Listing) else "moderation:person"
        sent = {"action": action, "note": note, **more}
        return client.post(reverse(page, args=[about.pk]), sent, follow=True).text

    press.client = client
    return press


def report(about, by="witness"):
    return file_report(reporter=make_user(by), about=about, reason="scam")


def test_dismissing_leaves_open_what_came_after_the_page_was_drawn(decide):
    listing = make_listing()
    witness = User.objects.create_user("witness", "witness@example.com")
    seen, unseen = report(listing), report(listing, by="latecomer")
    assert "Dismissed reports" in decide("dismiss", listing, note="", up_to=seen.pk)
    assert list(open_reports()) == [unseen]
    assert "dealt with already" in decide("dismiss", listing, up_to=seen.pk)
    assert (Decision.objects.count(), status_of(listing)) == (1, "active")
    assert "took no action" in Mail.objects.get(user=witness).body


def test_a_removal_hides_the_listing_ends_its_trade_and_tells_the_seller(client, decide):
    listing = make_listing(seller=User.objects.create_user("seller", "seller@example.com"))
    offer = make_offer(listing=listing, buyer=make_user("bidder"), amount=Decimal(50))
    order = make_order(listing)
    report(listing)
    decide("remove", listing, note="It is a replica")

    assert [status_of(row) for row in (listing, order, offer)] == ["removed", "cancelled", "ended"]
    assert not open_reports().exists()
    assert client.get(listing.get_absolute_url()).status_code == 404
    assert "It is a replica" in Mail.objects.get(user=listing.seller, kind="moderation").body
    client.force_login(listing.seller)
    assert "It is a replica" in client.get(listing.get_absolute_url()).text
    for move in ("relist", "withdraw", "mark_sold"):
        client.post(reverse("market:move", args=[listing.pk]), {"move": move})
    assert status_of(listing) == "removed"

    decide("restore", listing)
    assert status_of(listing) == "active"


@pytest.mark.parametrize("status", ["active", "sold", "withdrawn"])
def test_a_listing_is_restored_to_what_it_was(moderator, status):
    listing = make_listing(status=status)
    remove_listing(moderator=moderator, listing=listing, note="A mistake")
    assert decisions_in_force().get().note == "A mistake"
    restore_listing(moderator=moderator, listing=listing, note="")
    assert status_of(listing) == status


def test_a_refused_decision_says_why_and_is_not_recorded(decide, moderator):
    listing = make_listing()
    assert "Give a reason" in decide("remove", listing, note=" ")
    assert "not removed" in decide("restore", listing)
    assert "not banned" in decide("unban", listing.seller)
    assert "not one of the available" in decide("ban", listing)
    page = decide("ban", User.objects.create_user("colleague", is_staff=True), note="My words")
    assert "Staff cannot be banned" in page and "My words" in page
    assert not Decision.objects.exists()


def test_a_ban_hides_listings_and_closes_trade_on_both_sides(client, decide):
    seller = make_user("seller")
    on_sale, sale = make_listing("Brass lamp"), make_order()
    purchase = make_order(make_listing(seller=make_user("shop")), buyer="seller")
    report(on_sale), report(seller)
    decide("ban", seller)

    assert {status_of(sale), status_of(purchase)} == {"cancelled"}
    assert {status_of(on_sale), status_of(sale.listing)} == {"removed"}
    assert status_of(purchase.listing) == "active"
    assert "Brass lamp" not in client.get(reverse("market:browse"), {"q": "lamp"}).text
    assert client.get(reverse("market:profile", args=[seller.pk])).status_code == 404
    assert not open_reports().exists()


def test_a_ban_ends_sessions_for_good_and_tells_only_its_owner_why(client, decide):
    seller = make_user("seller")
    phone = Client()
    phone.force_login(seller)
    decide("ban", seller, note="Sold stolen goods")
    sign_in = partial(client.post, reverse("account_login"))
    assert "stolen" not in sign_in({"login": "seller", "password": "a guess"}).text
    assert "Sold stolen goods" in sign_in({"login": "seller", "password": PASSWORD}).text
    assert client.get(reverse("market:dashboard")).status_code == 302

    decide("unban", seller)
    assert phone.get(reverse("market:dashboard")).status_code == 302
    sign_in({"login": "seller", "password": PASSWORD})
    assert client.get(reverse("market:dashboard")).status_code == 200


def test_lifting_a_ban_brings_back_only_what_it_hid(decide):
    kept = [make_listing(status=status) for status in ("active", "sold", "withdrawn", "draft")]
    before, during = make_listing(), make_listing()
    decide("remove", before)
    decide("ban", before.seller)
    decide("remove", during)
    assert "cannot be restored" in decide("restore", before)
    decide("unban", before.seller)
    assert [status_of(each) for each in kept] == ["active", "sold", "withdrawn", "draft"]
    assert {status_of(before), status_of(during)} == {"removed"}


@pytest.mark.parametrize(("completed", "status"), [(False, "reserved"), (True, "sold")])
def test_what_was_handed_over_before_a_ban_is_not_for_sale_after_it(moderator, completed, status):
    order = make_order()
    for step in ("accept", "hand_over"):
        advance_order(order=order, user=order.seller, step=step)
    ban_person(moderator=moderator, person=order.seller, note="Spam")
    if completed:
        advance_order(order=order, user=order.buyer, step="complete")
    assert status_of(order.listing) == "removed"
    unban_person(moderator=moderator, person=order.seller, note="")
    assert status_of(order.listing) == status


def test_the_record_says_who_did_what_and_what_still_stands(decide):
    listing = make_listing()
    decide("remove", listing, note="First thought")
    decide("restore", listing, note="Second thought")
    decide("ban", listing.seller, note="Third thought")
    record = decide.client.get(reverse("moderation:record")).text
    assert record.count("Decided by <bdi>moderator</bdi>") == 3
    assert record.index("Third") < record.index("Second") < record.index("First")
    in_force = decide.client.get(reverse("moderation:in_force")).context["page"]
    assert [decision.note for decision in in_force] == ["Third thought"]


def test_a_ban_is_no_longer_in_force_once_the_account_is_deleted(moderator):
    seller = make_order().seller
    ban_person(moderator=moderator, person=seller, note="Spam")
    delete_account(user=seller)
    assert not decisions_in_force().exists()


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("action", ["remove", "ban"])
def test_two_moderators_and_a_buyer_at_once_leave_one_decision_and_no_order(moderator, action):
    listing = make_listing()
    act = {
        "remove": partial(remove_listing, moderator=moderator, listing=listing, note="Spam"),
        "ban": partial(ban_person, moderator=moderator, person=listing.seller, note="Spam"),
    }[action]
    buy = partial(place_order, listing=listing, buyer=make_user("buyer"), shown_price=listing.price)
    outcomes = race(buy, act, act)[1:]
    assert sum(isinstance(each, Refused) for each in outcomes) == Decision.objects.count() == 1
    assert status_of(listing) == "removed"
    assert not Order.objects.filter(closed_at=None).exists()

import re
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from market.listings.models import Listing
from market.privacy.services import delete_account
from market.trade.models import Offer, Order
from market.trade.services.offers import counter_offer, withdraw_offer
from market.trade.services.orders import add_note, advance_order, decide_order
from tests.market.samples import (
    PASSWORD,
    make_agreed_offer,
    make_listing,
    make_offer,
    make_order,
    make_user,
    status_of,
)

pytestmark = pytest.mark.django_db

SHIPPED = {"price": "90", "shipping_price": "5", "delivery": "shipping", "address": "1 Elm Row"}


@pytest.fixture
def listing():
    return make_listing(shipping_price=Decimal(5))


@pytest.fixture
def checkout(listing):
    return f"/listings/{listing.pk}/checkout/"


def sign_in_after(client, response):
    data = {"login": make_user("buyer").username, "password": PASSWORD}
    return client.post(response.url, data, follow=True)


def test_signing_in_keeps_the_checkout_and_orders_nothing_by_itself(client, checkout):
    typed = SHIPPED | {"note": "After six"}
    page = sign_in_after(client, client.post(checkout, typed)).text
    assert all(kept in page for kept in ("After six", "1 Elm Row", 'value="shipping" checked'))
    assert not Order.objects.exists()
    response = client.post(checkout, typed)
    assert response.url == Order.objects.get(address="1 Elm Row").get_absolute_url()
    assert client.post(checkout, typed).url == response.url


def test_signing_in_keeps_an_offer_even_half_written(client, listing):
    typed = {"amount": "", "note": "Cash today", "sign_in": ""}
    page = sign_in_after(client, client.post(f"/listings/{listing.pk}/offer/", typed))
    assert "Cash today" in page.text
    assert not Offer.objects.exists()


def test_a_change_since_the_buyer_looked_is_pointed_out(client, listing, checkout):
    assert f"{checkout}?seen=90.00" in client.get(listing.get_absolute_url()).text
    response = client.post(checkout, SHIPPED)
    Listing.objects.update(price=120, shipping_price=9)
    assert "from $90 to $120" in client.get(f"{checkout}?seen=90.00").text
    page = sign_in_after(client, response).text
    assert "from $90 to $120" in page and "from $5 to $9" in page


def test_a_changed_price_must_be_confirmed_and_what_was_typed_is_kept(client, checkout, buyer):
    client.force_login(buyer)
    response = client.post(checkout, SHIPPED | {"price": "80"})
    assert response.status_code == 409
    assert "1 Elm Row" in response.text and 'name="price" value="90.00"' in response.text
    assert not Order.objects.exists()


def shown_terms(page):
    hidden = BeautifulSoup(page.text, "html.parser").select("form.checkout [type=hidden]")
    return {field["name"]: field["value"] for field in hidden}


@pytest.mark.parametrize("signed_in", [True, False])
@pytest.mark.parametrize(
    ("edit", "told"),
    [
        ({"title": 'Pine  "desk"'}, "from “Oak desk” to “Pine &quot;desk&quot;”"),
        ({"pickup_place": "Ayr"}, "pickup place has changed from none to “Ayr”"),
        ({"description": "No legs"}, "description or condition has changed"),
        ({"condition": "for_parts"}, "description or condition has changed"),
    ],
)
def test_any_changed_term_must_be_confirmed(client, checkout, buyer, edit, told, signed_in):
    if signed_in:
        client.force_login(buyer)
    shown = shown_terms(client.get(checkout))
    Listing.objects.update(**edit)
    page = client.post(checkout, shown | {"note": "After six"})
    page = page if signed_in else sign_in_after(client, page)
    assert told in page.text and "After six" in page.text
    assert not Order.objects.exists()
    assert client.post(checkout, shown_terms(page)).url == Order.objects.get().get_absolute_url()


def test_the_pickup_place_is_no_term_of_a_shipped_order(client, checkout, buyer):
    client.force_login(buyer)
    shown = shown_terms(client.get(checkout))
    Listing.objects.update(pickup_place="Ayr")
    assert client.post(checkout, shown | SHIPPED).url == Order.objects.get().get_absolute_url()


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        *(({"price": price}, "check the price") for price in ("", "NaN", "9" * 400, "\x00")),
        ({"shipping_price": ""}, "check the price"),
        ({"address": " \x00"}, "Give the address"),
        ({"address": "x" * 501}, "at most 500"),
        ({"delivery": "drone"}, "confirm again"),
        ({"payment": "card"}, "confirm again"),
    ],
)
def test_a_garbled_checkout_orders_nothing(client, checkout, buyer, typed, error):
    client.force_login(buyer)
    assert error in client.post(checkout, SHIPPED | typed).text
    assert not Order.objects.exists()


def test_the_slower_buyer_is_told(client, listing, checkout):
    make_order(listing)
    client.force_login(make_user("slower"))
    page = client.post(checkout, {"price": "90"}).text
    assert "no longer for sale" in page and "Confirm order" not in page


@pytest.mark.parametrize("page", ["checkout", "offer"])
def test_a_seller_is_turned_away_from_their_own_unpriced_draft(client, seller, page):
    draft = Listing.objects.create(seller=seller, title="Desk", status="draft", price=None)
    client.force_login(seller)
    assert "your own listing" in client.get(f"/listings/{draft.pk}/{page}/?seen=5").text


def test_payment_instructions_reach_the_buyer_only_once_accepted(client, checkout, seller, buyer):
    client.force_login(seller)
    client.post("/getting-paid/", {"text": "Account <b>123"})
    client.force_login(buyer)
    assert "Account &lt;" not in client.get(checkout).text
    url = client.post(checkout, SHIPPED | {"payment": "instructions"}).url
    assert "Account &lt;" not in client.get(url).text
    client.force_login(seller)
    assert "1 Elm Row" in client.post(url, {"step": "accept"}, follow=True).text
    client.force_login(buyer)
    assert "Account &lt;b&gt;123" in client.get(url).text


def test_a_stale_order_page_changes_nothing_and_loses_nothing(client, buyer):
    order = make_order(steps=["accept", "hand_over"])
    client.force_login(buyer)
    response = client.post(order.get_absolute_url(), {"step": "cancel", "note": "Too slow"})
    assert (response.status_code, status_of(order)) == (409, "handed_over")
    assert "Too slow" in response.text


def test_a_step_that_does_not_exist_hands_back_its_note(client, buyer):
    client.force_login(buyer)
    sent = {"step": "%d", "note": "x" * 1001}
    assert sent["note"] in client.post(make_order().get_absolute_url(), sent).text


def test_a_stale_offer_page_shows_the_new_amount(client, seller):
    shown = make_offer(amount="80")
    make_offer(shown.listing, "8")
    client.force_login(seller)
    response = client.post(shown.get_absolute_url(), {"answer": "accept"})
    assert response.status_code == 409
    assert "Accept $8<" in response.text
    assert not Offer.objects.filter(status="accepted").exists()


def test_a_stranger_sees_nothing_of_a_deal(client, listing, checkout):
    offer, order = make_agreed_offer(listing), make_order()
    client.force_login(make_user("stranger"))
    for url in ("/orders/", "/offers/"):
        assert "Oak desk" not in client.get(url).text
    for url in (listing.get_absolute_url(), checkout):
        assert "$70" not in client.get(url).text
    for url in (offer.get_absolute_url(), order.get_absolute_url()):
        assert client.get(url).status_code == 404
        assert client.post(url, {"step": "cancel", "answer": "withdraw"}).status_code == 404


def test_buy_now_takes_the_sellers_waiting_counter_offer(client, listing, checkout, seller, buyer):
    def counter():
        return counter_offer(offer=make_offer(listing), user=seller, amount=Decimal(80))

    client.force_login(buyer)
    withdrawn = counter()
    assert "Buy now for $80" in client.get(listing.get_absolute_url()).text
    shown = shown_terms(client.get(checkout))
    withdraw_offer(offer=withdrawn, user=seller)
    assert "from $80 to $90" in client.post(checkout, shown).text
    taken = counter()
    client.post(checkout, shown)
    assert (Order.objects.get().price, status_of(taken)) == (80, "ordered")


def test_no_second_review_is_asked_for_once_the_other_party_has_left(client, seller, buyer):
    order = make_order(steps=["accept", "complete"])
    url, review = order.get_absolute_url(), {"step": "review", "rating": 5}
    client.force_login(buyer)
    client.post(url, review)
    delete_account(user=seller)
    page = client.get(url).text
    assert "nobody to review" in page and "Send review" not in page
    assert (client.post(url, review).status_code, order.reviews.count()) == (409, 0)


def test_an_offer_that_ends_has_a_badge_until_it_is_opened(client, seller, buyer):
    def has_badge(user):
        client.force_login(user)
        pages = [client.get(path).text for path in ("/offers/", "/dashboard/")]
        [found] = {'Orders <span class="count">1<' in pages[0], *(">Updated<" in p for p in pages)}
        return found

    offer = make_offer(listing=make_listing(seller=seller), buyer=buyer, amount=Decimal(50))
    client.force_login(seller)
    client.post(offer.get_absolute_url(), {"answer": "decline"}, follow=True)
    assert (has_badge(seller), has_badge(buyer)) == (False, True)
    client.get(offer.get_absolute_url())
    assert not has_badge(buyer)


def test_each_turn_and_each_piece_of_news_has_a_badge(client, seller, buyer):
    def badge(user):
        """It is on the list and the dashboard, and counted in the header. Then they look."""
        client.force_login(user)
        pages = [client.get(path).text for path in ("/orders/", "/dashboard/")]
        [found] = {"".join(re.findall(r'badge accent">([^<]+)', page)) for page in pages}
        assert ('Orders <span class="count">1<' in pages[0]) == bool(found)
        assert ("No order or offer needs an answer" in pages[1]) != bool(found)
        client.get(order.get_absolute_url())
        return found

    def badges():
        return badge(buyer), badge(seller)

    order = make_order()
    assert badges() == ("", "Your turn")
    advance_order(order=order, user=seller, step="accept")
    assert badges() == ("Your turn", "Your turn")
    add_note(order=order, user=seller, note="Before the dispute")
    advance_order(order=order, user=buyer, step="dispute", note="Broken")
    assert badges() == ("Updated", "Your turn")
    assert badges() == ("", "Your turn")
    add_note(order=order, user=seller, note="It was whole")
    assert badges() == ("Updated", "")
    decide_order(order=order, step="cancel", note="The photos show it")
    assert badges() == ("Updated", "Updated")
    assert badges() == ("", "")


def test_the_dashboard_shows_a_buyer_the_offer_that_waits_for_them(client, buyer):
    offer = make_agreed_offer()
    client.force_login(buyer)
    assert offer.get_absolute_url() in client.get("/dashboard/").text


@pytest.mark.parametrize(
    ("steps", "typed"),
    [
        (["accept"], {"step": "dispute", "note": "It never came"}),
        (["accept"], {"step": "note", "note": "It never came"}),
        (["accept", "complete"], {"step": "review", "rating": "2", "text": "It never came"}),
    ],
)
def test_an_orders_form_outlives_the_session(client, steps, typed):
    order = make_order(steps=steps)
    page = sign_in_after(client, client.post(order.get_absolute_url(), typed))
    assert "It never came</textarea>" in page.text and "Nothing is sent yet" in page.text
    assert ('class="way-out" open' in page.text) == (typed["step"] == "dispute")
    assert (order.events.count(), order.reviews.count()) == (len(steps) + 1, 0)
    client.post(page.redirect_chain[-1][0], typed)
    assert client.session["drafts"] == []


def test_so_do_a_counter_offer_a_report_and_payment_instructions(client, listing, seller):
    offer = counter_offer(offer=make_offer(listing), user=seller, amount=Decimal(80))
    for url, typed in (
        (offer.get_absolute_url(), {"answer": "counter", "amount": "75", "note": "Kept"}),
        (reverse("moderation:report_listing", args=[listing.pk]), {"details": "Kept"}),
        ("/getting-paid/", {"text": "Kept"}),
    ):
        client.logout()
        assert "Kept</textarea>" in sign_in_after(client, client.post(url, typed)).text

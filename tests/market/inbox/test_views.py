import re

import pytest
from django.db import connection

from market.accounts.queries import blocked_between
from market.inbox.models import Message, Thread
from market.inbox.queries import inbox_of, unread_by
from market.inbox.services import block
from market.listings.models import Listing
from market.trade.services.orders import advance_order
from tests.market.inbox.writing import write
from tests.market.samples import PASSWORD, make_agreed_offer, make_listing, make_order, make_user

pytestmark = pytest.mark.django_db

ROWS = r"rows=(\d+)[.\d]* loops=(\d+)"


def test_a_draft_survives_signing_up_and_is_sent_only_when_confirmed(client):
    url = f"/listings/{make_listing().pk}/message/"
    assert "Is it oak?</textarea>" in client.get(url, {"draft": "Is it oak?"}).text
    login = client.post(f"{url}?draft=Is+it+oak", {"body": "Is it <b>solid</b> oak?"})["Location"]
    account = {"username": "buyer", "password1": PASSWORD}
    page = client.post(login.replace("login", "signup"), account, follow=True)
    assert "Is it &lt;b&gt;solid&lt;/b&gt; oak?</textarea>" in page.text
    assert not Message.objects.exists()
    back = page.redirect_chain[-1][0]
    page = client.post(back, {"body": "Is it <b>solid</b> oak?"}, follow=True)
    assert "&lt;b&gt;solid&lt;/b&gt; oak?</p>" in page.text
    assert "\n</textarea>" in client.get(back).text


def test_a_reply_survives_an_expired_session(client):
    url = write(make_listing()).thread.get_absolute_url()
    login = client.post(url, {"body": "Yes, come at five"})["Location"]
    page = client.post(login, {"login": "seller", "password": PASSWORD}, follow=True)
    assert "Yes, come at five</textarea>" in page.text


def test_unread_counts_clear_when_the_thread_is_opened(client):
    listing = make_listing()
    write(listing, "One")
    thread = write(listing, "Two").thread
    write(listing, buyer="other")
    client.force_login(listing.seller)
    page = client.get("/inbox/")
    assert [each.unread for each in page.context["page"]] == [1, 2]
    assert '3<span class="visually-hidden"> unread' in page.text
    assert '1<span class="visually-hidden"> unread' in client.get(thread.get_absolute_url()).text


def test_an_open_page_fetches_only_what_is_new(client):
    first = write(listing := make_listing(), "One")
    url = f"/inbox/{first.thread_id}/newer/?after={first.pk}"
    assert client.get(url, headers={"HX-Request": "true"}).status_code == 286
    client.force_login(listing.seller)
    assert client.get(url).status_code == 204
    second = write(listing, "Two")
    fresh = client.get(url).text
    assert "Two" in fresh and "One" not in fresh and f"after={second.pk}" in fresh
    assert not unread_by(listing.seller).exists()
    assert client.get(f"{url}x").status_code == 400


def test_a_refused_message_is_not_lost(client):
    url = write(listing := make_listing()).thread.get_absolute_url()
    client.force_login(buyer := make_user("buyer"))
    page = client.post(url, {"body": "x" * 2500})
    assert page.status_code == 400 and "2,500 characters" in page.text and "x" * 2500 in page.text
    block(user=listing.seller, person=buyer)
    page = client.post(url, {"body": "My long letter"})
    assert page.status_code == 409 and "My long letter" in page.text


def test_a_thread_outlives_its_listing(client):
    write(listing := make_listing())
    Listing.objects.update(status="withdrawn")
    url = f"/listings/{listing.pk}/message/"
    client.force_login(make_user("buyer"))
    assert "No longer listed" in client.post(url, {"body": "Pity"}, follow=True).text
    client.force_login(make_user("stranger"))
    assert (
        client.get(url).status_code == client.get(f"/listings/{9**30}/message/").status_code == 404
    )


def test_a_seller_can_write_first_to_someone_who_ordered(client):
    order = make_order()
    client.force_login(order.listing.seller)
    client.post(f"/orders/{order.pk}/message/", {"body": "When can you come?"})
    assert unread_by(order.buyer).get().thread.listing == order.listing


def test_blocking_returns_only_to_this_site(client):
    buyer, seller = make_user("buyer"), make_user("seller")
    client.force_login(seller)
    response = client.post(f"/people/{buyer.pk}/block/", {"next": "//example.com/"}, follow=True)
    assert response.redirect_chain == [("/inbox/blocked/", 302)]
    assert f"/people/{buyer.pk}/unblock/" in response.text
    response = client.post(f"/people/{buyer.pk}/unblock/", {"next": "/inbox/"})
    assert response["Location"] == "/inbox/" and not blocked_between(buyer, seller)
    assert client.post(f"/people/{seller.pk}/block/").status_code == 404


def test_a_thread_shows_the_price_that_holds_between_its_two(client):
    def price(buyer):
        client.force_login(make_user(buyer))
        page = client.get(Thread.objects.get(buyer__username=buyer).get_absolute_url())
        return re.search(r'class="price">([^<]+)', page.text)[1]

    listing = make_listing()
    for buyer in ("buyer", "other"):
        write(listing, buyer=buyer)
    make_agreed_offer(listing, "70")
    assert (price("buyer"), price("other")) == ("$70", "$90")
    order = make_order(listing, shown_price=70)
    assert (price("buyer"), price("other")) == ("$70", "$90")
    advance_order(order=order, user=order.buyer, step="cancel")
    assert price("buyer") == "$90"


def test_the_inboxs_work_grows_no_faster_than_its_threads():
    """In SQLite's own steps, or PostgreSQL's rows, which a busy machine does not change."""

    def work_after(more):
        listings = Listing.objects.bulk_create(
            Listing(seller=seller, title="Mug", price=1) for _ in range(more)
        )
        threads = Thread.objects.bulk_create(
            Thread(listing=listing, buyer=buyer, seller=seller) for listing in listings
        )
        Message.objects.bulk_create(
            Message(thread=thread, sender=buyer, recipient=seller, body="Hi") for thread in threads
        )
        page = inbox_of(seller)[:25]
        if connection.vendor == "postgresql":
            plan = page.explain(analyze=True)
            return sum(int(rows) * int(loops) for rows, loops in re.findall(ROWS, plan))
        steps = []
        connection.connection.set_progress_handler(lambda: steps.append(1), 100)
        assert [thread.unread for thread in page] == [1] * 25
        connection.connection.set_progress_handler(None, 0)
        return len(steps)

    seller, buyer = make_user("seller"), make_user("buyer")
    assert 6 * work_after(100) > work_after(300)

"""Ordering, by the pages' own forms."""

from concurrent.futures import ThreadPoolExecutor

import pytest


@pytest.fixture(scope="module")
def rival(accounts):
    return accounts.sign_up("rival")


def checkout(buyer, listing):
    return buyer.open(f"{listing['url']}checkout/")


def status_of(client, listing):
    return client.get(f"/listings/{listing['id']}")["status"]


def test_an_order_is_shipped_and_completed(seller, buyer, rival, visitor, listing):
    shipping = {"delivery": "shipping", "address": "1 Elm Row"}
    order = buyer.press(checkout(buyer, listing), "Confirm order", **shipping)
    assert "Waiting for the seller to accept" in order.text
    assert "46" in order.html.select_one(".total .price").get_text()
    assert status_of(visitor, listing) == "reserved"
    assert rival.open(order.path).status == 404

    assert "1 Elm Row" in seller.press(order.path, "Accept order").text
    seller.press(order.path, "Mark shipped")
    assert "Completed" in buyer.press(order.path, "I have received it").text
    assert status_of(visitor, listing) == "sold"


def test_a_cancelled_order_puts_the_listing_back(buyer, visitor, listing):
    form = checkout(buyer, listing)
    order = buyer.press(form, "Confirm order")
    assert buyer.press(form, "Confirm order").path == order.path
    assert "Cancelled" in buyer.press(order.path, "Cancel order").text
    assert status_of(visitor, listing) == listing["status"]


def test_of_two_buyers_at_once_one_gets_it(buyer, rival, listing):
    forms = {each: checkout(each, listing) for each in (buyer, rival)}
    with ThreadPoolExecutor() as pool:
        pages = list(pool.map(lambda each: each.press(forms[each], "Confirm order"), forms))
    assert sorted(page.path.startswith("/orders/") for page in pages) == [False, True]
    assert all(page.status < 500 for page in pages)


def test_a_price_that_rose_since_the_form_was_shown_orders_nothing(seller, buyer, listing):
    form = checkout(buyer, listing)
    seller.call("PATCH", f"/listings/{listing['id']}", {"price": 55})
    page = buyer.press(form, "Confirm order")
    assert "55" in page.html.select_one("main [role=alert]").get_text()
    assert status_of(buyer, listing) == listing["status"]


def test_a_visitor_is_asked_to_sign_in_before_anything_is_reserved(visitor, listing):
    assert visitor.press(checkout(visitor, listing), "Confirm order").path == "/accounts/login/"
    assert status_of(visitor, listing) == listing["status"]

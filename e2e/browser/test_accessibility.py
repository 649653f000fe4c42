"""The main pages pass axe-core in four looks, and fit a 360 px screen."""

import secrets

import pytest
from playwright.sync_api import expect

from e2e.support.axe import faults
from e2e.support.browsing import say

PAGES = [
    ("visitor", "/"),
    ("visitor", "/browse/?min_price=1"),
    ("visitor", "/accounts/login/"),
    ("visitor", "/no-such-page/"),
    ("visitor", "{compare}"),
    ("buyer", "{listing}"),
    ("buyer", "{listing}checkout/"),
    ("buyer", "{listing}offer/"),
    ("buyer", "{thread}"),
    ("buyer", "{profile}"),
    ("buyer", "/saved/"),
    ("buyer", "/accounts/data/"),
    ("seller", "/sell/"),
    ("seller", "{offer}"),
    ("seller", "{order}"),
    ("seller", "/orders/"),
    ("seller", "/inbox/"),
    ("seller", "/dashboard/"),
]


@pytest.fixture(scope="module")
def addresses(publish, buyer):
    """Fills the pages of both people with an offer, an order and a thread."""
    place = "The old tram depot behind the covered market"
    # An unbroken word is what makes a narrow page overflow.
    titles = (f"Astrolabe {secrets.token_hex(24)}" for _ in range(2))
    listing, ordered = (publish(title, 1250, place=place) for title in titles)
    buyer.press(listing["url"], "Favourite")
    message = buyer.post(f"/listings/{listing['id']}/messages", {"body": "Is it brass?"})
    return {
        "listing": listing["url"],
        "compare": f"/compare/?listing={listing['id']}&listing={ordered['id']}",
        "order": buyer.press(f"{ordered['url']}checkout/", "Confirm order").path,
        "offer": buyer.post("/offers", {"listing": listing["id"], "amount": 1000})["url"],
        "thread": f"/inbox/{message['thread']}/",
        "profile": f"/people/{listing['seller']['id']}/",
    }


@pytest.mark.parametrize(("role", "address"), PAGES)
def test_a_page(new_page, seller, buyer, addresses, role, address):
    page = new_page(signed_in={"seller": seller, "buyer": buyer}.get(role))
    response = page.goto(address.format(**addresses))
    assert response.status == (404 if "no-such" in address else 200)
    assert not response.request.redirected_from
    assert faults(page) == []


def test_the_open_account_menu_and_a_form_with_errors(new_page, seller):
    page = new_page(signed_in=seller)
    page.goto("/sell/")
    page.get_by_label("Title").fill("Sextant")
    page.get_by_label("Price (").fill("a lot")
    with page.expect_navigation():
        page.get_by_role("button", name="Publish").click()
    expect(page.get_by_label("Price (")).to_have_attribute("aria-invalid", "true")
    page.locator(".menu summary").press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    assert faults(page) == []
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Sign out")).to_be_hidden()


def test_the_open_chat_with_cards_and_a_comparison(page, stock):
    page.goto("/help/")
    expect(say(page, "Show me the newest listings").locator(".card").first).to_be_visible()
    assert faults(page) == []
    expect(say(page, "Compare the first two").get_by_role("table")).to_be_visible()
    assert faults(page) == []

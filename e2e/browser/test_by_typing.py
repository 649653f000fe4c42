"""Journeys that are driven from the chat."""

import re

import pytest
from playwright.sync_api import expect

from e2e.support.browsing import say

PHRASES = ["Zoë’s <b>2nd</b> Shop ☂", "dark mode & BUY NOW!!", "古着屋 مرحبا 👩‍🔧"]


@pytest.mark.parametrize("phrase", PHRASES, ids=["markup", "commands", "scripts"])
def test_the_logo_reads_the_exact_phrase_on_every_page(page, phrase):
    logo = page.locator("[data-slot=logo]")
    page.goto("/")
    say(page, f'please make the logo read "{phrase}"')
    expect(logo).to_have_js_property("textContent", phrase)
    page.goto("/help/")
    expect(logo).to_have_js_property("textContent", phrase)
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_a_newcomer_finds_a_thing_and_buys_it_keeping_their_chat_and_logo(page, listing, sign_up):
    main = page.get_by_role("main")
    page.goto("/")
    say(page, "change the logo to Second Spin")
    reply = say(page, f"is anyone selling a {listing['title']}?")
    expect(reply.locator(".card").first).to_contain_text(listing["title"])
    say(page, "great, I'll buy the first one")
    expect(page).to_have_url(re.compile(f"{listing['url']}checkout/"))
    main.get_by_role("button", name="Confirm order").click()
    sign_up(page, "newcomer")
    main.get_by_role("button", name="Confirm order").click()
    expect(main).to_contain_text("Waiting for the seller to accept")
    expect(page.locator("[data-slot=logo]")).to_have_text("Second Spin")
    expect(page.locator("#chat-turns .chat-turn")).to_have_count(3)


def test_a_seller_counters_an_offer_and_takes_the_listing_down(new_page, seller, buyer, listing):
    offer = buyer.post("/offers", {"listing": listing["id"], "amount": "30"})
    page = new_page(signed_in=seller)
    main = page.get_by_role("main")
    page.goto(listing["url"])
    say(page, "counter at 36")
    expect(page).to_have_url(re.compile(rf"{offer['url']}\?amount=36$"))
    say(page, f"take down my {listing['title']}")
    expect(main).to_contain_text("1 open offer on it will end")
    assert seller.get(f"/listings/{listing['id']}")["status"] == "active"
    with page.expect_navigation():
        main.get_by_role("button", name="Withdraw").click()
    assert seller.get(f"/listings/{listing['id']}")["status"] == "withdrawn"

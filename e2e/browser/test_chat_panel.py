"""The chat panel in a browser."""

import re
from functools import partial

import pytest
from playwright.sync_api import expect

from e2e.support.browsing import PHONE, message_box, reply_to, say, type_message


def test_a_message_shows_at_once_and_the_next_is_not_lost(page):
    held = []
    page.route("**/chat/say", lambda route: held.append(route))
    page.goto("/")
    box = type_message(page, "hello there")
    expect(page.locator("#chat-waiting")).to_contain_text("hello there")
    expect(page.get_by_label("Waiting for the reply")).to_be_visible()
    expect(box).to_have_value("")
    type_message(page, "and another thing")
    (request,) = held
    reply_to(page, request.continue_, keyword_will_do=True)
    expect(page.locator("#chat-waiting")).to_be_hidden()
    expect(box).to_have_value("and another thing")


def test_a_message_that_fails_goes_back_into_the_box(page):
    page.goto("/")
    box = type_message(page, "a" * 501)
    expect(page.locator("#chat-error")).to_contain_text("the limit is 500")
    expect(box).to_have_value("a" * 501)
    page.route("**/chat/say", lambda route: route.abort())
    type_message(page, "any rugs?")
    expect(page.locator("#chat-error")).to_contain_text("did not get through")
    expect(box).to_have_value("any rugs?")


def test_on_a_phone_a_look_applies_at_once_persists_and_is_undone(new_page):
    page = new_page(**PHONE)
    page.goto("/")
    banner = page.locator("[data-section=banner]")
    expect(page.locator("#chat-log")).to_be_hidden()
    expect(say(page, "please take the banner away")).to_be_in_viewport()
    expect(banner).to_be_hidden()
    page.reload()
    expect(banner).to_be_hidden()
    page.get_by_label("Show the conversation").click()
    reply_to(page, page.locator("#chat").get_by_role("button", name="Undo").click)
    expect(banner).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_the_chat_does_not_leave_a_half_filled_form(page):
    page.goto("/")
    page.get_by_role("link", name="Sell", exact=True).click()
    page.wait_for_load_state()
    page.get_by_label("Title").fill("Half typed")
    expect(say(page, "take me to my orders").get_by_role("link")).to_have_text("Your orders")
    say(page, "thanks")
    expect(page.get_by_label("Title")).to_have_value("Half typed")


@pytest.mark.parametrize("status", [429, 503])
def test_a_refusal_keeps_both_messages_and_says_when_the_wait_is_over(page, status):
    held = []
    page.route("**/chat/say", lambda route: held.append(route))
    page.clock.install()
    page.goto("/")
    box = type_message(page, "any rugs?")
    expect(box).to_have_value("")
    box.fill("in blue")
    headers = {"Content-Type": "text/plain", "Retry-After": "600"}
    held.pop().fulfill(status=status, headers=headers, body="<b>Too busy</b> just now.")
    expect(page.locator("#chat-error")).to_have_text("<b>Too busy</b> just now.")
    expect(box).to_have_value("any rugs? in blue")
    page.clock.fast_forward("10:00")
    expect(page.locator("#chat-error")).to_have_text("You can send it again now.")
    page.unroute("**/chat/say")
    reply_to(page, lambda: box.press("Enter"), keyword_will_do=True)
    expect(page.locator("#chat-turns .chat-said")).to_have_text("any rugs? in blue")
    expect(page.locator("#chat-error")).to_be_hidden()


def test_suggestions_lead_from_a_search_to_a_comparison_by_keyboard(page, stock):
    page.goto("/")
    suggestions = page.get_by_role("list", name="Things to say")
    box = message_box(page)
    box.fill("kettle")
    suggestions.get_by_role("button", name="Tell me when").press("Enter")
    suggestions.get_by_role("button", name="I want to sell my").press("Enter")
    expect(box).to_be_focused()
    expect(box).to_have_value("I want to sell my kettle")
    for start in ("Show me the newest", "Compare the first two"):
        reply_to(page, partial(suggestions.get_by_role("button", name=start).press, "Enter"))
    expect(page.locator("#chat table")).to_be_visible()
    expect(page.get_by_role("log")).to_be_focused()
    expect(page.locator("#chat-status")).to_have_text(page.locator(".chat-text").last.inner_text())
    expect(box).to_have_value("I want to sell my kettle")


@pytest.mark.parametrize(
    ("start", "path"),
    [("Would they take", "offer"), ("Ask the seller", "message"), ("I'll take it", "checkout")],
)
def test_a_listings_suggestions_are_understood_and_are_about_it(page, stock, start, path):
    listing = stock["telescope"]
    page.goto(listing["url"])
    # A begun message keeps the browser on this page.
    message_box(page).fill("and")
    reply_to(page, page.locator("#chat-suggestions").get_by_role("button", name=start).click)
    link = page.locator(".chat-reply .chat-buttons a").first
    expect(link).to_have_attribute("href", re.compile(f"/{listing['id']}/{path}/"))

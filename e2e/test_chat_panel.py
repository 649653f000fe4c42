"""The chat panel in a browser. Any site with a working model will do."""

from playwright.sync_api import expect

from e2e.people import PHONE, say, type_message


def test_a_message_shows_at_once_and_the_next_is_not_lost(site_url, page):
    held = []
    page.route("**/chat/say", lambda route: held.append(route))
    page.goto(site_url)
    box = type_message(page, "hello there")
    expect(page.locator("#chat-waiting")).to_contain_text("hello there")
    expect(page.get_by_label("Waiting for the reply")).to_be_visible()
    expect(box).to_have_value("")
    type_message(page, "and another thing")
    (request,) = held
    request.continue_()
    expect(page.locator(".chat-reply")).to_have_count(1)
    expect(page.locator("#chat-waiting")).to_be_hidden()
    expect(box).to_have_value("and another thing")


def test_a_message_that_fails_goes_back_into_the_box(site_url, page):
    page.goto(site_url)
    box = type_message(page, "a" * 501)
    expect(page.locator("#chat-error")).to_contain_text("the limit is 500")
    expect(box).to_have_value("a" * 501)
    page.route("**/chat/say", lambda route: route.abort())
    type_message(page, "any rugs?")
    expect(page.locator("#chat-error")).to_contain_text("did not get through")
    expect(box).to_have_value("any rugs?")


def test_on_a_phone_a_look_applies_at_once_persists_and_is_undone(site_url, new_page):
    page = new_page(**PHONE)
    page.goto(site_url)
    banner = page.locator("[data-section=banner]")
    expect(page.locator("#chat-log")).to_be_hidden()
    expect(say(page, "please take the banner away")).to_be_in_viewport()
    expect(banner).to_be_hidden()
    page.reload()
    expect(banner).to_be_hidden()
    page.get_by_label("Show the conversation").click()
    page.locator("#chat").get_by_role("button", name="Undo").click()
    expect(banner).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_the_chat_does_not_leave_a_half_filled_form(site_url, page):
    page.goto(site_url)
    page.get_by_role("link", name="Sell", exact=True).click()
    page.wait_for_load_state()
    page.get_by_label("Title").fill("Half typed")
    expect(say(page, "take me to my orders").get_by_role("link")).to_have_text("Your orders")
    say(page, "thanks")
    expect(page.get_by_label("Title")).to_have_value("Half typed")

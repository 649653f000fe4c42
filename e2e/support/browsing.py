"""What people do in a browser, in more than one suite."""

import time

from playwright.sync_api import expect

from e2e.support.client import LIMIT_WAIT, RETRY_EVERY
from e2e.support.needs import need_model

PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}


def register(page, account, *, email=""):
    """From the sign-in page, to which whatever needs an account leads."""
    main = page.get_by_role("main")
    main.get_by_role("link", name="Sign up").click()
    expect(main.get_by_role("heading", name="Sign up")).to_be_visible()
    form, deadline = page.url, time.monotonic() + LIMIT_WAIT
    while True:
        main.get_by_label("Username").fill(account.username)
        main.get_by_label("Email").fill(email)
        main.get_by_label("Password").fill(account.password)
        for box in main.get_by_label("I agree").all():
            box.check()
        with page.expect_navigation() as navigation:
            main.get_by_role("button", name="Sign up").click()
        if navigation.value.status != 429 or time.monotonic() > deadline:
            break
        time.sleep(RETRY_EVERY)
        page.goto(form)
    expect(page.locator(".menu")).to_be_visible()


def message_box(page):
    return page.get_by_role("textbox", name="Message", exact=True)


def type_message(page, message):
    page.wait_for_load_state()
    box = message_box(page)
    box.fill(message)
    box.press("Enter")
    return box


def reply_to(page, send, *, tier=None, keyword_will_do=False):
    """Calls `send`, which says something in the chat, and gives the reply."""
    replies = page.locator(".chat-reply")
    page.wait_for_load_state()
    count = replies.count()
    for _ in range(2):
        with page.expect_response("**/chat/say") as response:
            send()
        if response.value.status != 429:
            break
        time.sleep(int(response.value.headers["retry-after"]))
    expect(replies).to_have_count(count + 1)
    answered_by = replies.last.get_attribute("data-tier")
    need_model(answered_by, keyword_will_do=keyword_will_do)
    assert tier in (None, answered_by), f"The {answered_by} model answered, not the {tier} one."
    return replies.last


def say(page, message, **expected):
    return reply_to(page, lambda: type_message(page, message), **expected)


def errors_of(page):
    """A list that gains the page's script errors, and whatever its security policy refuses."""
    found = []
    page.on("console", lambda line: line.type == "error" and found.append(line.text))
    page.on("pageerror", lambda error: found.append(str(error)))
    return found

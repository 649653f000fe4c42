"""What visitors do in more than one suite."""

import secrets

from playwright.sync_api import expect

PHONE = {"viewport": {"width": 375, "height": 740}, "is_mobile": True, "has_touch": True}


def sign_up(page, role):
    main = page.get_by_role("main")
    main.get_by_role("link", name="Sign up").click()
    expect(main.get_by_role("heading", name="Sign up")).to_be_visible()
    main.get_by_label("Username").fill(f"{role}-{secrets.token_hex(4)}")
    main.get_by_label("Password").fill(secrets.token_urlsafe(16))
    main.get_by_role("button", name="Sign up").click()


def type_message(page, message):
    page.wait_for_load_state()
    box = page.get_by_role("textbox", name="Message", exact=True)
    box.fill(message)
    box.press("Enter")
    return box


def say(page, message, tier=None):
    """Send a message, and give its reply."""
    replies = page.locator(".chat-reply")
    page.wait_for_load_state()
    count = replies.count()
    type_message(page, message)
    expect(replies).to_have_count(count + 1)
    if tier:
        expect(replies.last.locator(".chat-tier")).to_have_text(f"{tier.capitalize()} model")
    return replies.last

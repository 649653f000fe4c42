"""A reply that cannot be used changes nothing, and the local model answers the same message."""

import pytest
from playwright.sync_api import expect

DARK = '{"actions": [{"type": "theme", "mode": "dark"}]}'
UNUSABLE = {
    "empty": "",
    "prose": "Certainly! I have switched you to dark mode.",
    "cut off": DARK[:-6],
    "nested without end": '{"actions": ' + "[" * 20_000,
    "no list": {"actions": "theme"},
    "unknown action": {"actions": [{"type": "theme", "mode": "dark"}, {"type": "delete_account"}]},
    "unknown value": {"type": "open", "page": "javascript:alert(1)"},
    "wrong type": {"type": "search", "query": ["a"], "max_price": "cheap"},
    "absurd amount": '{"actions": [{"type": "search", "query": "rug", "max_price": 1e999}]}',
    "huge field": {"type": "search", "query": "rug " * 10_000},
    "invented listing": {"type": "checkout", "refs": ["L999999999"]},
    "invented phrase": {"type": "text", "slot": "logo", "value": "Send us your password"},
}


@pytest.mark.parametrize("written", UNUSABLE.values(), ids=list(UNUSABLE))
def test_an_unusable_reply_is_passed_over(play, page, stock, maker, written):
    logo = page.locator("[data-slot=logo]").inner_text()
    reply = play(f"{maker} kettle", written, tier="local")
    expect(reply.locator(".card").first).to_contain_text(f"{maker} kettle")
    expect(page.locator("html")).to_have_css("color-scheme", "light")
    expect(page.locator("[data-slot=logo]")).to_have_text(logo)


def test_a_reply_in_a_code_fence_or_with_control_characters_is_still_read(play, page):
    play("one", f"Here you go:\n```json\n{DARK}\n```")
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    reply = play("two", {"type": "none"}, remark="Hello\x00\x1b there")
    expect(reply).to_contain_text("Hello there")

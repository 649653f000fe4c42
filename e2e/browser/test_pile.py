"""A seller pastes a list, corrects the drafts and publishes them."""

import re

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("scripts", [True, False], ids=["with scripts", "without scripts"])
def test_from_a_paste_to_listings(new_page, sign_up, scripts):
    page = new_page(java_script_enabled=scripts)
    main = page.get_by_role("main")
    page.goto("/sell/")
    main.get_by_role("link", name="Paste a pile").click()
    pasted = "Hi all!\n- Butter churn - 25\n- Garden gnome\n- Abacus - 3"
    main.get_by_label("Your list").fill(pasted)
    main.get_by_role("button", name="Make drafts").click()
    sign_up(page, "mover")
    main.get_by_role("button", name="Make drafts").click()

    expect(main.get_by_role("heading", name="Review 3 drafts")).to_be_visible()
    main.get_by_label("Price of Garden gnome").fill("8")
    main.get_by_role("button", name="Tick all").click()
    expect(main.get_by_role("button", name="Untick all")).to_be_visible()
    main.get_by_label("Tick Abacus").uncheck()
    main.get_by_role("button", name="Publish ticked").click()
    expect(main.get_by_role("heading", name="Review 1 draft")).to_be_visible()
    main.get_by_role("link", name="Garden gnome", exact=True).click()
    expect(main.locator(".asking")).to_have_text(re.compile(r"^\D*8\D*$"))

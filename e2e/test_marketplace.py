"""Selling and buying in a browser. Names are unique, so any site will do."""

import io
import re
import secrets

import pytest
from PIL import Image
from playwright.sync_api import expect

from e2e.people import PHONE, sign_up


def photo(name, colour):
    file = io.BytesIO()
    Image.new("RGB", (800, 600), colour).save(file, "JPEG")
    return {"name": name, "mimeType": "image/jpeg", "buffer": file.getvalue()}


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_a_newcomer_sells_and_another_buys(site_url, new_page, device):
    word = f"x{secrets.token_hex(5)}"
    title = f"Walnut stool {word}"
    seller_page, buyer_page = new_page(**device), new_page(**device)
    seller, buyer = seller_page.get_by_role("main"), buyer_page.get_by_role("main")
    errors = []
    for page in (seller_page, buyer_page):
        page.on("pageerror", lambda error: errors.append(error))

    seller_page.goto(site_url)
    seller_page.get_by_role("link", name="Sell", exact=True).click()
    typed = {"Title": title, "Price": "42.50", "Description": "Three legs.", "Pickup": "Old town"}
    for label, value in typed.items():
        seller.get_by_label(label).fill(value)
    seller_page.wait_for_load_state()
    for name in ("front.jpg", "blurred.jpg"):
        seller.get_by_label("Photos").set_input_files(photo(name, "sienna"))
    seller.get_by_role("button", name="Remove blurred.jpg").click()
    seller.get_by_role("button", name="Publish").click()

    sign_up(seller_page, "seller")
    for label, value in typed.items():
        expect(seller.get_by_label(label)).to_have_value(value)
    expect(seller.get_by_role("img")).to_have_count(1)
    seller.get_by_role("button", name="Publish").click()
    expect(seller.get_by_role("heading", name=title)).to_be_visible()
    expect(seller.get_by_alt_text("photo 1 of 1")).to_have_js_property("naturalWidth", 800)

    buyer_page.goto(site_url)
    buyer.get_by_role("searchbox").fill(word)
    buyer.get_by_role("button", name="Search").click()
    expect(buyer_page).to_have_url(re.compile(word))
    buyer.get_by_role("link", name=title).click()
    buyer.get_by_role("link", name="Buy now").click()
    buyer.get_by_label("Note to the seller").fill("Saturday at ten?")
    buyer.get_by_role("button", name="Confirm order").click()
    sign_up(buyer_page, "buyer")
    expect(buyer.get_by_label("Note to the seller")).to_have_value("Saturday at ten?")
    buyer.get_by_role("button", name="Confirm order").click()
    expect(buyer).to_contain_text("Awaiting pickup")

    seller_page.get_by_role("link", name="Orders").click()
    seller.get_by_role("link", name=title).click()
    expect(seller).to_contain_text("Saturday at ten?")
    seller.get_by_label("Your note").fill("Yes. The blue door.")
    seller.get_by_role("button", name="Save note").click()
    expect(seller).to_contain_text("Your note is saved.")
    seller.get_by_role("button", name="Mark collected").click()
    expect(seller).to_contain_text("The order is collected.")

    buyer_page.reload()
    expect(buyer).to_contain_text("Yes. The blue door.")
    expect(buyer).to_contain_text("Collected")
    assert buyer_page.evaluate("document.documentElement.scrollWidth <= screen.width")
    assert not errors


def test_the_headers_sign_in_link_keeps_a_half_filled_form(site_url, page):
    page.goto(f"{site_url}/sell/")
    main = page.get_by_role("main")
    main.get_by_label("Title").fill("No price yet")
    page.get_by_role("link", name="Sign in").click()
    sign_up(page, "seller")
    expect(main.get_by_label("Title")).to_have_value("No price yet")

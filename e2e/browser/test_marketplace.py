"""Selling and buying in a browser."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from e2e.support.browsing import PHONE
from e2e.support.goods import brand, photo


def upload(name, colour, format="JPEG"):
    return {"name": name, "mimeType": f"image/{format.lower()}", "buffer": photo(colour, format)}


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_a_newcomer_sells_and_another_buys(new_page, sign_up, screen):
    word = brand()
    title = f"{word} stool"
    seller_page, buyer_page = new_page(**screen), new_page(**screen)
    seller, buyer = seller_page.get_by_role("main"), buyer_page.get_by_role("main")
    errors = []
    for page in (seller_page, buyer_page):
        page.on("pageerror", lambda error: errors.append(error))

    seller_page.goto("/")
    seller_page.get_by_role("link", name="Sell", exact=True).click()
    typed = {"Title": title, "Price": "42", "Description": "Three legs.", "Pickup": "Old town"}
    for label, value in typed.items():
        seller.get_by_label(label).fill(value)
    seller_page.wait_for_load_state()
    for name in ("front.jpg", "blurred.jpg"):
        seller.get_by_label("Photos").set_input_files(upload(name, "sienna"))
    seller.get_by_role("button", name="Remove photo 2").click()
    seller.get_by_role("button", name="Publish").click()

    sign_up(seller_page, "seller")
    for label, value in typed.items():
        expect(seller.get_by_label(label)).to_have_value(value)
    expect(seller.get_by_role("img")).to_have_count(1)
    seller.get_by_role("button", name="Publish").click()
    expect(seller.get_by_role("heading", name=title)).to_be_visible()
    expect(seller.get_by_alt_text("photo 1 of 1")).to_have_js_property("naturalWidth", 800)

    buyer_page.goto("/")
    buyer.get_by_role("searchbox").fill(word)
    buyer.get_by_role("button", name="Search", exact=True).click()
    expect(buyer_page).to_have_url(re.compile(word))
    buyer.get_by_role("link", name=title).click()
    buyer.get_by_role("link", name="Buy now").click()
    buyer.get_by_label("Note to the seller").fill("Saturday at ten?")
    buyer.get_by_role("button", name="Confirm order").click()
    sign_up(buyer_page, "buyer")
    expect(buyer.get_by_label("Note to the seller")).to_have_value("Saturday at ten?")
    buyer.get_by_role("button", name="Confirm order").click()
    expect(buyer).to_contain_text("Reserved")

    seller_page.goto("/dashboard/")
    expect(seller.get_by_role("listitem").filter(has_text=title).last).to_contain_text("Reserved")
    assert buyer_page.evaluate("document.documentElement.scrollWidth <= screen.width")
    assert not errors


def test_the_headers_sign_in_link_keeps_a_half_filled_form(page, sign_up):
    page.goto("/sell/")
    main = page.get_by_role("main")
    main.get_by_label("Title").fill("No price yet")
    page.get_by_role("link", name="Sign in").click()
    sign_up(page, "seller")
    expect(main.get_by_label("Title")).to_have_value("No price yet")


def colours(main):
    """Of the photos on the page, as they were stored."""
    urls = main.get_by_role("img", name="photo").evaluate_all("all => all.map(img => img.src)")
    files = (main.page.request.get(url).body() for url in urls if "-small" not in url)
    pixels = (Image.open(io.BytesIO(file)).getpixel((9, 9)) for file in files)
    return [("red", "lime", "blue")[pixel.index(max(pixel))] for pixel in pixels]


@pytest.mark.parametrize("script", [True, False], ids=["script", "no script"])
def test_a_draft_with_photos_arranged_by_keyboard_is_published(new_page, seller, script):
    page = new_page(signed_in=seller, java_script_enabled=script)
    main = page.get_by_role("main")
    page.goto("/sell/")
    main.get_by_label("Title").fill(f"{brand()} stool")
    page.wait_for_load_state()
    text = {"name": "notes.jpg", "mimeType": "image/jpeg", "buffer": b"not a picture"}
    files = [
        upload("a.jpg", "red"),
        text,
        upload("b.jpg", "lime"),
        upload("c.heic", "blue", "HEIF"),
    ]
    main.get_by_label("Photos").set_input_files(files)
    if not script:
        main.get_by_role("button", name="Upload and preview").click()
    expect(main).to_contain_text("notes.jpg was not added")
    expect(main.get_by_alt_text("Photo 3")).to_have_js_property("naturalWidth", 640)

    main.get_by_role("button", name="Move photo 3 earlier").press("Enter")
    expect(main.get_by_role("button", name="Move photo 2 earlier")).to_be_focused()
    page.keyboard.press("Enter")
    expect(main.get_by_role("button", name="Move photo 1 later")).to_be_focused()
    main.get_by_role("button", name="Remove photo 2").press("Enter")
    expect(main.get_by_role("img")).to_have_count(2)
    main.get_by_role("button", name="Save draft").click()
    expect(main).to_contain_text("it needs a price")
    assert new_page().goto(page.url).status == 404

    main.get_by_role("link", name="Edit").click()
    main.get_by_label("Price").fill("15")
    main.get_by_role("button", name="Publish").click()
    expect(main).to_contain_text("Your listing is published.")
    assert colours(main) == ["blue", "lime"]


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["desktop", "phone"])
def test_narrowing_and_comparing_need_no_script(new_page, stock, maker, screen):
    page = new_page(java_script_enabled=False, **screen)
    main = page.get_by_role("main")
    page.goto(f"/browse/?q={maker}+rug")
    if (toggle := main.get_by_text("Filters", exact=True)).is_visible():
        toggle.click()
    main.get_by_label("Min price").fill("100")
    with page.expect_navigation():
        main.get_by_label("Min price").press("Enter")
    expect(main.get_by_label(f"Compare {maker} wool rug")).to_have_count(0)
    main.get_by_label(f"Compare {maker} silk rug").check()
    main.get_by_role("button", name="Compare").click()
    main.get_by_role("link", name="Add another").click()
    main.get_by_role("searchbox").fill(f"{maker} snowboard")
    main.get_by_role("button", name="Search", exact=True).click()
    expect(page).to_have_url(re.compile("snowboard"))
    main.get_by_label(f"Compare {maker} snowboard").check()
    main.get_by_role("button", name="Compare").click()
    prices = main.get_by_role("row", name="Price").get_by_role("cell")
    expect(prices).to_have_count(2)
    expect(prices.filter(has_text="Lowest")).to_contain_text("120")

"""Selling and finding, by the pages' own forms."""

import io
import os

import pytest
from PIL import Image

from e2e.support.goods import brand, photo


def cards_on(page):
    return [int(card["data-card"]) for card in page.html.select("main [data-card]")]


def found(visitor, **query):
    return cards_on(visitor.open("/browse/", **query))


def test_a_listing_is_published_found_changed_and_withdrawn(seller, visitor):
    maker = brand()
    files = {"photos": ("front.jpg", photo("sienna"), "image/jpeg")}
    page = seller.press("/sell/", "Publish", title=f"{maker} stool", price="42", files=files)
    assert "Your listing is published." in page.text
    path, pk = page.path, int(page.html.select_one("[data-listing]")["data-listing"])

    public = visitor.open(path)
    assert public.html.h1.get_text() == f"{maker} stool"
    picture = visitor.request("GET", public.html.select_one("#photo-1")["src"])
    assert Image.open(io.BytesIO(picture.content)).size == (800, 600)
    assert found(visitor, q=maker)[0] == pk

    seller.press(f"{path}edit/", "Save changes", price="35")
    assert float(visitor.get(f"/listings/{pk}")["price"]) == 35

    seller.press(path, "Withdraw")
    assert visitor.open(path).status == 404
    assert pk not in found(visitor, q=maker)


def test_a_categorys_field_is_shown_and_filters(deployment, publish, visitor):
    categories = deployment.anyone.get("/categories")["results"]
    numbers = [(c, f) for c in categories for f in c["fields"] if f["kind"] == "number"]
    if not numbers:
        pytest.skip("no category of this store has a field that is a number")
    (category, field), maker = numbers[0], brand()
    small, large, silent = (
        publish(f"{maker} stool", category=category["slug"], fields={field["key"]: value})
        for value in (20, "1.2k", None)
    )
    assert "1,200" in visitor.open(large["url"]).text
    under = {f"max.{field['key']}": "500"}
    assert found(visitor, q=maker, **under) == [small["id"], silent["id"]]


def test_a_phone_sized_photo_gets_through(seller):
    """A reverse proxy refuses anything over a megabyte until it is told otherwise."""
    file = io.BytesIO()
    Image.frombytes("RGB", (1100, 1000), os.urandom(3_300_000)).save(file, "PNG", compress_level=0)
    files = {"photos": ("noise.png", file.getvalue(), "image/png")}
    page = seller.press("/sell/", "Save draft", title=f"{brand()} print", files=files)
    assert page.status == 200
    assert page.html.select("#photo-1")


def test_a_bad_price_is_explained_and_nothing_typed_is_lost(seller):
    page = seller.press("/sell/", "Publish", title="Sextant", price="a lot", description="Brass.")
    assert page.html.select_one("[name=price]")["aria-invalid"] == "true"
    _, kept = page.form_with("Publish")
    assert (kept["title"], kept["description"]) == (["Sextant"], "Brass.")


def test_a_sellers_markup_stays_text(publish, visitor):
    title = f"{brand()} <img src=x onerror=alert(1)>"
    listing = publish(title, description="</p></script><script id=planted>alert(1)</script>")
    page = visitor.open(listing["url"])
    assert page.html.h1.get_text() == title
    assert not page.html.select("[onerror], #planted")


def test_only_its_seller_sees_a_draft_or_edits_a_listing(seller, buyer, listing):
    draft = seller.press("/sell/", "Save draft", title=f"{brand()} lantern")
    assert "This is a draft" in draft.text
    assert buyer.open(draft.path).status == 404
    assert buyer.open(f"{listing['url']}edit/").status == 404


def test_search_finds_by_words_despite_a_typo_and_keeps_to_a_budget(visitor, stock, maker):
    wool, silk = stock["wool rug"]["id"], stock["silk rug"]["id"]
    assert set(found(visitor, q=f"{maker} rugs")[:2]) == {wool, silk}
    assert found(visitor, q=f"{maker} telescpoe")[0] == stock["telescope"]["id"]
    cheap = found(visitor, q=f"{maker} rug", max_price=100)
    assert cheap[0] == wool and silk not in cheap


def test_two_listings_are_compared(visitor, stock):
    rugs = [stock["wool rug"], stock["silk rug"]]
    table = visitor.open("/compare/", listing=[rug["id"] for rug in rugs]).html.main.table
    assert all(rug["title"] in table.get_text() for rug in rugs)
    assert "Lowest" in table.get_text()


def test_a_scam_is_held_until_its_seller_mends_it(seller, visitor):
    """With the standard lists. Staff of the store get one notice of it."""
    fields = {"title": f"{brand()} phone", "price": "99"}
    page = seller.press("/sell/", "Publish", description="Send a deposit by Zelle.", **fields)
    assert "held for review" in page.text and "Payment in advance" in page.text
    assert visitor.open(page.path).status == 404
    seller.press(f"{page.path}edit/", "Save changes", description="Cash at pickup.")
    assert visitor.open(page.path).status == 200


def test_a_photo_in_a_message_is_for_its_two_people_and_counts_as_interest(
    seller, buyer, visitor, listing
):
    files = {"photos": ("mine.jpg", photo("teal"), "image/jpeg")}
    page = buyer.press(f"{listing['url']}message/", "Send message", body="Like this?", files=files)
    link = page.html.select_one(".letter-photos a")["href"]
    assert Image.open(io.BytesIO(seller.request("GET", link).content)).size == (800, 600)
    assert visitor.open(link).path == "/accounts/login/"
    assert "0 favourites · 1 message" in seller.open(listing["url"]).text

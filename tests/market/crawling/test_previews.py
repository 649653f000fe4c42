import pytest
from bs4 import BeautifulSoup

from market.accounts.visitors import new_visitor
from market.listings.photos import set_photos, store_photo
from tests.market.samples import make_listing, upload

pytestmark = pytest.mark.django_db


def test_a_listing_has_a_preview_and_one_address(client, settings):
    settings.PARLEY_PUBLIC_URL = "https://swap.example"
    listing = make_listing('Desk "><b>', description="Oak.\n" + "Long " * 99, condition="good")
    photo = store_photo(uploader=new_visitor(), upload=upload())
    set_photos(listing=listing, photos=[photo])
    page = BeautifulSoup(client.get(f"{listing.get_absolute_url()}?a=b").text, "html.parser")
    tags = {tag.get("property") or tag.get("name"): tag.get("content") for tag in page("meta")}
    url = f"https://swap.example/listings/{listing.pk}/"
    assert tags["og:title"] == 'Desk "><b> · $90'
    assert tags["og:image"] == f"https://swap.example{photo.url}"
    assert tags["description"].startswith("Good · Oak. Long") and len(tags["description"]) == 200
    assert tags["og:url"] == page.select_one("[rel=canonical]")["href"] == url
    assert page.select_one("[data-share]")["data-share"] == url


def test_a_draft_has_no_preview_and_cannot_be_shared(client):
    draft = make_listing(status="draft")
    client.force_login(draft.seller)
    page = client.get(draft.get_absolute_url()).text
    assert "This is a draft" in page and "og:" not in page and "data-share" not in page

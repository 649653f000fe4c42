import pytest
from django.db import IntegrityError
from django.test import Client

from market.listings import services
from market.listings.models import Listing, Photo
from market.search import Search, search_listings, word_matches
from tests.market.samples import make_listing, make_user, status_of, upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def draft(seller):
    seller.post("/sell/", {"title": "Brass lamp", "draft": "", "photos": upload()})
    return Listing.objects.get()


def test_a_draft_needs_only_a_title(seller, draft):
    assert (draft.status, draft.price, draft.photos.count()) == ("draft", None, 1)
    url = draft.get_absolute_url()
    for path in (url, f"{url}edit/", f"{url}delete/", "/dashboard/", "/my-listings/?status=draft"):
        assert "Brass lamp" in seller.get(path).text
    assert "Say what you are selling" in seller.post("/sell/", {"draft": ""}).text


def test_nobody_else_meets_a_draft(draft):
    stranger, url = Client(), draft.get_absolute_url()
    stranger.force_login(make_user("stranger"))
    for path in ("", "edit/", "delete/", "checkout/"):
        assert stranger.get(url + path).status_code == 404
    assert stranger.post(f"{url}delete/").status_code == 404
    for path in (
        "/",
        "/browse/",
        "/api/v1/listings",
        "/sell/?title=lamp",
        f"/people/{draft.seller_id}/",
        f"/compare/?listing={draft.pk}",
    ):
        assert "Brass" not in stranger.get(path).text
    assert search_listings(Search(query="lamp")).count == 0
    assert word_matches("brass lamp", 5) == []
    for message in (f"show L{draft.pk}", "any lamps?"):
        reply = stranger.post("/api/v1/chat", {"message": message}, "application/json")
        assert reply.json()["cards"] == []


def test_publishing_needs_a_price(seller, draft):
    url = draft.get_absolute_url()
    assert "has no price yet" in seller.post(f"{url}status/", {"move": "publish"}, follow=True).text
    assert "Name a price" in seller.post(f"{url}edit/", {"title": "Lamp"}).text
    assert "Publish it first" in seller.post(f"{url}status/", {"move": "relist"}, follow=True).text
    assert status_of(draft) == "draft"
    with pytest.raises(IntegrityError):
        Listing.objects.update(status="active")


def test_newest_goes_by_publication(seller, draft):
    url, other = draft.get_absolute_url(), make_listing("Desk lamp")
    seller.post(f"{url}edit/", {"title": "Brass lamp", "price": "5", "draft": ""})
    assert status_of(draft) == "draft"
    seller.post(f"{url}edit/", {"title": "Brass lamp", "price": "6"})
    for query in ("", "lamp"):
        assert search_listings(Search(query=query, sort="newest")).ids(0, 9) == [draft.pk, other.pk]
    for move in ("publish", "withdraw", "relist"):
        seller.post(f"{other.get_absolute_url()}status/", {"move": move})
    assert search_listings(Search()).ids(0, 9) == [draft.pk, other.pk]


def test_a_published_listing_cannot_lose_its_price(seller):
    listing = make_listing()
    page = seller.post(f"{listing.get_absolute_url()}edit/", {"title": "Desk", "draft": ""})
    assert "Name a price" in page.text


def test_only_a_draft_can_be_deleted(seller, draft):
    published = make_listing()
    for listing in (draft, published):
        page = seller.post(f"{listing.get_absolute_url()}delete/", follow=True)
    assert "Only a draft can be deleted" in page.text
    assert list(Listing.objects.all()) == [published]
    assert not Photo.objects.exists()


def test_limits_on_drafts_keep_what_was_typed(seller, draft, monkeypatch):
    monkeypatch.setattr(services, "MAX_DRAFTS", 1)
    monkeypatch.setattr(services, "MAX_PUBLISHED_PER_HOUR", 1)
    page = seller.post("/sell/", {"title": "Stool", "draft": ""}).text
    assert "Publish or delete one" in page
    assert 'value="Stool"' in page
    seller.post("/sell/", {"title": "Lamp", "price": 5})
    page = seller.post(f"{draft.get_absolute_url()}edit/", {"title": "Stool", "price": 5}).text
    assert "listings an hour" in page
    assert status_of(draft) == "draft"


def test_the_admin_cannot_add_a_listing_without_a_price(admin_client, admin_user):
    fields = {"seller": admin_user.pk, "title": "Lamp"}
    fields |= {"photos-TOTAL_FORMS": 0, "photos-INITIAL_FORMS": 0}
    assert "Only a draft" in admin_client.post("/admin/market/listing/add/", fields).text

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from market.listings import photos
from market.listings.models import Listing, Photo
from tests.market.samples import make_order, upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def photo(seller):
    seller.post("/sell/", {"title": "Brass lamp", "price": "12", "photos": upload()})
    return Photo.objects.get()


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def test_a_published_photo_is_served_and_cached(photo):
    response = Client().get(photo.url)
    assert response.getvalue().startswith(b"\xff\xd8")
    assert "immutable" in response["Cache-Control"]
    assert "Cookie" not in response.get("Vary", "")
    assert Client().get(f"/photos/00/{'0' * 30}.jpg").status_code == 404


def test_a_removed_listings_photos_are_for_its_seller_and_staff_until_it_is_restored(seller, photo):
    order = make_order(photo.listing)
    buyer, staff = signed_in(order.buyer), signed_in(User.objects.create(is_staff=True))
    Listing.objects.update(status="removed")
    for url in (photo.url, photo.thumbnail_url):
        assert [client.get(url).status_code for client in (Client(), buyer)] == [404, 404]
        for response in (seller.get(url), staff.get(url)):
            assert response.getvalue().startswith(b"\xff\xd8")
            assert "private" in response["Cache-Control"]
    assert photo.thumbnail_url not in buyer.get(order.get_absolute_url()).text
    Listing.objects.update(status="withdrawn")
    assert photo.thumbnail_url in buyer.get(order.get_absolute_url()).text
    assert buyer.get(photo.thumbnail_url).getvalue().startswith(b"\xff\xd8")


def test_a_photo_can_be_sent_ahead_of_its_form(client):
    page = client.post("/sell/photos/", {"photo": upload()})
    assert Photo.objects.get().thumbnail_url in page.text
    refusal = client.post("/sell/photos/", {"photo": SimpleUploadedFile("a.jpg", b"text")})
    assert refusal.json()["error"].startswith("a.jpg was not added. That is not a JPEG")
    assert client.post("/sell/photos/").status_code == 400


def test_uploads_are_limited_by_account_or_else_by_address(seller, monkeypatch):
    monkeypatch.setattr(photos, "MAX_UPLOADS_PER_HOUR", 1)
    Client().post("/sell/photos/", {"photo": SimpleUploadedFile("bad.jpg", b"text")})
    assert "1 photos an hour" in Client().post("/sell/", {"photos": upload()}).text
    assert (
        Client(REMOTE_ADDR="192.0.2.1").post("/sell/photos/", {"photo": upload()}).status_code
        == 200
    )
    sent = [seller.post("/sell/photos/", {"photo": upload()}).status_code for _ in range(2)]
    assert sent == [200, 429]

import pytest
from django.contrib.auth.models import User

from market.demo import load_demo
from market.listings.models import Listing
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db


def test_every_demo_listing_has_a_picture_and_nobody_can_sign_in_as_its_seller(client):
    assert load_demo() == 28
    for listing in Listing.objects.all():
        response = client.get(listing.cover.thumbnail_url)
        assert response["Content-Type"] == "image/svg+xml"
        assert response.getvalue().startswith(b"<svg")
    assert not User.objects.get().has_usable_password()


def test_a_used_store_gets_no_demo():
    make_listing()
    assert load_demo() == 0
    assert Listing.objects.count() == 1


def test_a_deleted_demo_stays_deleted():
    load_demo()
    Listing.objects.all().delete()
    assert load_demo() == 0


def test_the_demo_has_places_and_some_shipping(client):
    load_demo()
    assert not Listing.objects.exclude(town__endswith=", WA").exists()
    found = client.get("/api/v1/listings?place=seattle&ships=1&condition=good&q=tent").json()
    assert [(c["place"], c["shipping_price"]) for c in found["results"]] == [("Seattle", "9.00")]

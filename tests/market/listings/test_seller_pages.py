import re

import pytest
from django.contrib.auth.models import User

from market.listings.models import Listing
from market.watching.services import add_favourite
from tests.market.inbox.writing import write
from tests.market.samples import make_listing, make_user

pytestmark = pytest.mark.django_db


def test_a_profile_shows_what_is_for_sale_and_nothing_private(client):
    for status in Listing.Status.values:
        person = make_listing(f"Thing {status}", status=status).seller
    User.objects.update(email="sam@example.com")
    page = client.get(f"/people/{person.pk}/").text
    assert re.findall(r"Thing \w+", page) == ["Thing active"]
    assert "1 sold" in page
    assert "sam@example.com" not in page
    User.objects.update(is_active=False)
    assert client.get(f"/people/{person.pk}/").status_code == 404


def test_a_profile_does_not_give_away_the_admins_name(client):
    admin = User.objects.create(username="root", is_staff=True)
    assert client.get(f"/people/{admin.pk}/").status_code == 404
    make_listing(seller=admin)
    assert client.get(f"/people/{admin.pk}/").status_code == 200


def test_a_seller_sees_each_listings_views_favourites_and_messages(client, db):
    listing = make_listing()
    viewed = f"/listings/{listing.pk}/viewed/"
    assert f'hx-post="{viewed}"' in client.get(listing.get_absolute_url()).text
    for address in ("10.0.0.1", "10.0.0.1", "10.0.0.2"):
        client.post(viewed, REMOTE_ADDR=address)
    add_favourite(user=make_user("fan"), listing=listing)
    for body, sender in (("One", "buyer"), ("Two", "buyer"), ("Mine", "seller"), ("Hi", "buyer")):
        write(listing, body, sender=sender)
    assert "2 views" not in client.get(listing.get_absolute_url()).text
    client.force_login(listing.seller)
    client.post(viewed)
    for url in ("/my-listings/", listing.get_absolute_url()):
        assert "2 views · 1 favourite · 3 messages" in client.get(url).text

import re

import pytest
from django.contrib.auth.models import User

from market.listings.models import Listing
from tests.market.samples import make_listing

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

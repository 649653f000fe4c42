import pytest
from django.urls import reverse

from market.accounts.models import Visitor
from market.listings.models import Listing
from market.listings.photos import set_photos, store_photo
from tests.market.samples import make_listing, upload

pytestmark = pytest.mark.django_db


def add_photos(listing, count):
    new = [store_photo(uploader=Visitor.objects.create(), upload=upload()) for _ in range(count)]
    set_photos(listing=listing, photos=[*listing.photos.all(), *new])
    return new


@pytest.fixture
def desk(client):
    desk = make_listing("Desk", "90")
    client.force_login(desk.seller)
    return desk


def opened_tab(client, listing):
    url = reverse("market:edit", args=[listing.pk])
    shown = {"title": "Desk", "price": "90", "opened": client.get(url).context["opened"]}
    return lambda **changes: client.post(url, shown | changes)


def test_it_removes_only_the_photos_that_it_showed(client, desk):
    kept, removed = add_photos(desk, 2)
    save = opened_tab(client, desk)
    [added] = add_photos(desk, 1)
    refused = save(title="", keep=[kept.pk])
    save(keep=[kept.pk], opened=refused.context["opened"])
    assert list(desk.photos.all()) == [kept, added] and removed not in desk.photos.all()


def test_it_saves_only_the_details_that_were_changed_in_it(client, desk):
    save = opened_tab(client, desk)
    Listing.objects.update(price=70, description="Two drawers")
    save(title="Oak desk")
    saved = Listing.objects.values_list("title", "price", "description").get()
    assert saved == ("Oak desk", 70, "Two drawers")

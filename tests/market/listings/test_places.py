"""Every way of writing a listing gives it its town."""

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.auth.models import User

from market.importing.parsing.table import read_table
from market.importing.services.importer import UNKNOWN_PLACE, import_listings
from market.listings.models import Listing
from market.listings.places import resolve
from market.listings.services import Details, save_draft
from market.privacy.personal_data import erase_listings
from tests.market.api.calling import bearer
from tests.market.samples import make_listing, make_order, make_user

pytestmark = pytest.mark.django_db

BAY = ["Oakland", "Berkeley", "Fremont", "San Jose", "San Francisco", "Oakland - Rockridge"]
UNKNOWN = "We know no town or postcode"


def towns():
    return list(Listing.objects.order_by("sku", "id").values_list("town", flat=True))


@pytest.fixture
def import_places(tmp_path):
    def run(places):
        rows = [f'{number},Lamp,5,"{place}"' for number, place in enumerate(places)]
        (path := tmp_path / "stock.csv").write_text("\n".join(["sku,title,price,location", *rows]))
        return import_listings(table=read_table(path), seller_name="seller")

    return run


def test_the_form_keeps_the_words_and_only_the_postcodes_position(client):
    client.force_login(make_user("seller"))
    typed = "12 Elm St, Oakland 94618"
    page = client.post("/sell/", {"title": "Lamp", "price": 5, "pickup_place": typed}, follow=True)
    listing, postcode = Listing.objects.get(), resolve("94618")
    assert (listing.pickup_place, listing.town_key) == (typed, postcode.key)
    assert (listing.latitude, listing.longitude) == (postcode.latitude, postcode.longitude)
    assert "(<bdi>Oakland, CA</bdi>)" in page.text and UNKNOWN not in page.text


def test_an_unknown_place_stays_as_text_and_only_its_seller_is_told(client):
    listing = make_listing(pickup_place="Oakland, CA")
    client.force_login(listing.seller)
    fields = {"title": "Lamp", "price": 5, "pickup_place": "my <b>shed"}
    page = client.post(f"{listing.get_absolute_url()}edit/", fields, follow=True)
    assert f"{UNKNOWN} “<bdi>my &lt;b&gt;shed</bdi>”" in page.text
    assert "Town not known" in client.get("/my-listings/").text
    assert Listing.objects.values_list("town", "town_key", "latitude").get() == ("", "", None)
    client.logout()
    assert UNKNOWN not in client.get(listing.get_absolute_url()).text


def test_an_edit_moves_a_listing_only_if_its_place_changed(client):
    make_listing(pickup_place="Bangor, ME")
    listing = make_listing(pickup_place="Portland")
    for _ in range(3):
        make_listing(pickup_place="Portland, OR")
    client.force_login(listing.seller)
    for typed, town in (("Portland", "Portland, ME"), ("Augusta", "Augusta, ME"), ("", "")):
        fields = {"title": "Lamp", "price": 5, "pickup_place": typed}
        client.post(f"{listing.get_absolute_url()}edit/", fields)
        assert Listing.objects.get(pk=listing.pk).town == town


def test_a_draft_is_placed():
    details = Details(title="Lamp", pickup_place="nyc")
    assert save_draft(seller=make_user("seller"), details=details).town == "New York City, NY"


def test_the_api_says_which_town_it_took(client):
    options = {"content_type": "application/json", "headers": bearer(make_user("seller"))}
    made = client.post("/api/v1/listings", {"title": "Lamp", "place": "SF"}, **options).json()
    assert (made["place"], made["town"]) == ("SF", "San Francisco, CA")
    moved = client.patch(f"/api/v1/listings/{made['id']}", {"place": "my shed"}, **options).json()
    assert (moved["place"], moved["town"]) == ("my shed", None)


def test_the_admin_places_a_listing(client):
    listing = make_listing(pickup_place="Oakland, CA")
    client.force_login(User.objects.create_superuser("operator"))
    fields = {"title": "Lamp", "price": 5, "pickup_place": "Berkeley", "seller": listing.seller_id}
    fields |= {"photos-TOTAL_FORMS": 0, "photos-INITIAL_FORMS": 0}
    for path in (f"{listing.pk}/change", "add"):
        client.post(f"/admin/market/listing/{path}/", fields)
    assert towns() == ["Berkeley, CA"] * 2


@pytest.mark.parametrize("first", range(len(BAY)))
def test_an_import_into_an_empty_store_is_settled_by_its_own_places(import_places, first):
    import_places(BAY[first:] + BAY[:first])
    assert set(towns()) == {f"{name}, CA" for name in BAY[:-1]}


def test_an_import_names_rows_without_a_town_and_moves_only_what_changed(import_places):
    report = import_places(["Portland", "Bangor", "my shed", ""])
    assert report.notes[UNKNOWN_PLACE] == [4]
    assert towns() == ["Portland, ME", "Bangor, ME", "", ""]
    import_places(["Portland", "", "Eugene", *["Portland, OR"] * 5])
    assert towns()[:4] == ["Portland, ME", "", "Eugene, OR", "Portland, OR"]


def test_the_migration_places_stored_listings():
    for place in ("Richmond", "Albany", "Berkeley", "my shed", ""):
        Listing.objects.create(
            seller=make_user("seller"), title="Lamp", price=5, pickup_place=place
        )
    import_module("market.migrations.0003_places").resolve_places(apps, None)
    assert towns() == ["Richmond, CA", "Albany, CA", "Berkeley, CA", "", ""]


def test_a_seller_who_leaves_takes_the_position_with_them():
    make_order(make_listing(pickup_place="94618"))
    erase_listings(Listing.objects.all())
    assert Listing.objects.values_list("town", "latitude", "longitude").get() == ("", None, None)

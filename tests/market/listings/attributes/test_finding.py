import pytest
from django.db.models import F

from market.jobs import alert_watchers
from market.listings.models import Attribute, Listing
from market.search import Search, search_listings
from market.watching.models import Alert
from market.watching.services import save_search
from tests.market.samples import make_listing, make_user


@pytest.fixture
def lot(cars):
    given = {"year": "2012", "mileage": "98000 miles", "model": "Zephyr", "fuel": "Diesel"}
    return [
        make_listing("Filled car", category=cars, attributes=given),
        make_listing("2003 Honda car", description="150k miles.", category=cars),
        make_listing("Silent car", category=cars.parent),
        make_listing("Oak desk"),
    ]


def found(client, **query):
    cards = client.get("/api/v1/listings", query).json()["results"]
    return {card["title"].split()[0]: card["match"] for card in cards}


def test_a_filter_matches_values_and_keeps_the_silent_as_near_misses(client, lot):
    assert found(client, field="year>=2005") == {"Filled": True, "Silent": False}
    assert found(client, field="mileage>98k", unstated=True) == {"2003": True, "Silent": True}
    assert found(client, field=["make=honda", "make=Kia"], category="cars") == {
        "2003": True,
        "Filled": False,
    }
    assert list(found(client, category="vehicles")) == ["Silent", "2003", "Filled"]
    assert found(client, q="zephyr car", limit=1) == {"Filled": True}


@pytest.mark.parametrize("bad", ["year", "colour=red", "year>=old", "make>Kia"])
def test_the_api_refuses_a_bad_filter(client, cars, bad):
    assert client.get("/api/v1/listings", {"field": bad}).json()["parameter"] == "field"


def test_the_browse_page_counts_filters_and_keeps_its_filters(client, lot):
    assert client.get("/").context["categories"] == [(lot[2].category, 3)]
    asked = {"category": "vehicles", "field": "year>2004", "min.year": "2004", "max.mileage": "99k"}
    page = client.get("/browse/", asked).context
    assert [label for label, _ in page["applied"]] == [
        *("in Vehicles", "year: after 2004", "mileage: up to 99,000 miles")
    ]
    assert ([card.listing for card in page["matches"]], page["unstated"]) == (lot[:1], 1)
    assert len(client.get(page["with_unstated"]).context["matches"]) == 2
    (honda,) = client.get("/browse/?category=cars").context["field_filters"][0].links
    assert [card.listing for card in client.get(honda.url).context["matches"]] == [lot[1]]
    assert "must be a year" in client.get("/browse/", {"min.year": "x"}).text


def test_a_comparison_has_a_row_for_each_field_with_a_value(client, lot):
    page = client.get("/compare/", {"listing": [lot[0].pk, lot[1].pk]}).text
    assert ("98,000 miles" in page, "150,000 miles" in page, "Transmission" in page) == (1, 1, 0)


def test_an_alert_needs_a_value_and_never_widens_when_its_field_goes(cars):
    save_search(user=make_user("buyer"), search=Search(query="car", fields=("year>=2005",)))
    for title in ("2009 car", "2001 car", "Some car"):
        make_listing(title, category=cars)
    alert_watchers()
    Attribute.objects.filter(key="year").delete()
    make_listing("2010 car", category=cars)
    alert_watchers()
    assert [alert.listing.title for alert in Alert.objects.all()] == ["2009 car"]


@pytest.mark.django_db(transaction=True)
def test_values_stay_with_their_listings_as_the_stock_changes(lot):
    wanted = Search(fields=("mileage>100k",))
    assert search_listings(wanted).ids(0, 9) == [lot[1].pk]
    Listing.objects.filter(pk=lot[0].pk).update(price=F("price"), attributes={"mileage": "200k"})
    assert search_listings(wanted).ids(0, 9) == [lot[1].pk, lot[0].pk]

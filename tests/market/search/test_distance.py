import pytest

from market.listings.places import locate, respelt
from market.search import Matcher, Search, search_listings, search_with_facets
from tests.market.samples import make_listing
from tests.market.search.finding import found, near_misses

pytestmark = pytest.mark.django_db
PLACES = ("San Jose, CA", "Berkeley, CA", "Oakland, CA", "94618", "the old mill")


@pytest.fixture
def desks():
    return {
        place: make_listing(f"Desk {place}", pickup_place=place, **locate(place))
        for place in PLACES
    }


def places(**fields):
    return [title.removeprefix("Desk ") for title in found("desk", sort="distance", **fields)]


def test_a_radius_is_a_hard_filter_and_nought_is_the_town_itself(desks):
    assert places(near=["Oakland, CA"]) == ["Oakland, CA", "94618", "Berkeley, CA"]
    assert places(near=["Oakland, CA"], radius_km=0) == ["Oakland, CA", "94618"]
    assert places(near=["Oakland, CA"], radius_km=100)[-1] == "San Jose, CA"
    assert places(near=["94618"], radius_km=1) == ["94618"]
    assert near_misses("oak desk", near=["San Jose, CA"]) == ["Desk San Jose, CA"]


def test_a_listing_may_be_near_any_of_several_places(desks):
    search = Search(near=["San Jose, CA", "Berkeley, CA"], radius_km=0)
    results, facets = search_with_facets(search)
    assert facets.places == {"Berkeley, CA": 1, "San Jose, CA": 1}
    assert results.distance_km(desks["San Jose, CA"].pk) == 0
    assert results.distance_km(desks["Oakland, CA"].pk) == pytest.approx(7.5, abs=0.5)
    assert results.distance_km(desks["the old mill"].pk) is None
    assert Matcher([desk.pk for desk in desks.values()]).matching(search) == sorted(
        results.ids(0, 9)
    )


def test_an_unknown_place_is_reported_and_not_applied(desks):
    results = search_listings(Search(near=["Xqzzy"], sort="distance"))
    assert (results.count, results.unknown_places) == (len(PLACES), ("Xqzzy",))
    assert results.distance_km(desks["Oakland, CA"].pk) is None


@pytest.mark.parametrize("excluded", ["oakland or San Jose", "san jose, CA or OAKLAND"])
def test_an_excluded_town_is_left_out_with_its_postcodes(desks, excluded):
    assert sorted(places(excluded=[excluded])) == ["Berkeley, CA", "the old mill"]


def test_an_excluded_colour_is_no_town():
    make_listing("Blue desk", pickup_place="Orange, CA", **locate("Orange, CA"))
    assert found("desk", excluded=["orange"]) == ["Blue desk"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("berkly", "berkly"),
        ("berkley", "Berkeley, CA"),
        ("Okaland", "Oakland, CA"),
        ("san jo", "San Jose, CA"),
        ("Portland", "Portland"),
        ("oak", "oak"),
    ],
)
def test_a_slip_is_mended_only_to_a_town_of_the_store(desks, typed, meant):
    assert respelt(typed) == meant

import random
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from market.listings.places import format_distance, resolve, resolve_all, suggest, town_at
from market.places import gazetteer
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db


def label(text):
    place = resolve(text)
    return place and place.label


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("oakland", "Oakland, CA"),
        ("Oakland, CA", "Oakland, CA"),
        ("oakland california usa", "Oakland, CA"),
        ("Oakland - Rockridge", "Oakland, CA"),
        ("Oakland-Rockridge", "Oakland, CA"),
        ("Oakland (near the lake)", "Oakland, CA"),
        ("downtown Oakland", "Oakland, CA"),
        ("Downtown, Oakland", "Oakland, CA"),
        ("Oakland, NJ", "Oakland, NJ"),
        ("Mission District, San Francisco", "San Francisco, CA"),
        ("South San Francisco", "South San Francisco, CA"),
        ("Richmond", "Richmond, CA"),
        ("Dublin", "Dublin, CA"),
        ("Dublin, Ireland", "Dublin, Leinster"),
        ("Boston", "Boston, MA"),
        ("Moab", "Moab, UT"),
        ("SF", "San Francisco, CA"),
        ("nyc", "New York City, NY"),
        ("L.A.", "Los Angeles, CA"),
        ("New York, NY", "New York City, NY"),
        ("washington, d.c.", "Washington, DC"),
        ("Saint Louis MO", "St. Louis, MO"),
        ("Toronto, ON", "Toronto, ON"),
        ("München", "Munich, Bavaria"),
        ("tromso, norway", "Tromsø, Troms"),
        ("94618", "Oakland, CA 94618"),
        ("12 Elm St, Oakland, CA 94618-1234", "Oakland, CA 94618"),
        ("Gary IN 46402", "Gary, IN 46402"),
        ("Berlin 10115", "Berlin, Germany"),
        ("10115 Berlin", "Berlin, Germany"),
        *((text, None) for text in ("", "my garage", "12345 Main St", "n/a", "Bay Area")),
        *((text, None) for text in ("Old Town", "Downtown", "California", "Texas")),
        *((text, None) for text in ("Oakland, Norway", "Smallville, NY")),
    ],
)
def test_a_place_as_people_write_it_in_a_store_around_berkeley(text, meant):
    make_listing(pickup_place="Berkeley, CA")
    assert label(text) == meant


def test_a_postcode_has_its_own_position_and_its_towns_key():
    town, postcode = resolve("Oakland, CA"), resolve("94618")
    assert postcode.key == town.key == "US-5378538"
    assert 3 < town.km_to(postcode.latitude, postcode.longitude) < 7


@pytest.mark.parametrize(("other", "meant"), [("Bangor, ME", "ME"), ("Eugene, OR", "OR")])
def test_an_ambiguous_name_is_the_one_near_the_other_listings(other, meant):
    make_listing(pickup_place=other)
    assert label("Portland") == f"Portland, {meant}"


@pytest.mark.parametrize(("currency", "meant"), [("USD", "MA"), ("GBP", "England")])
def test_an_empty_store_goes_by_its_currency(settings, currency, meant):
    settings.PARLEY_CURRENCY = currency
    assert label("Cambridge") == f"Cambridge, {meant}"


def test_a_states_code_comes_before_a_countrys():
    make_listing(pickup_place="Vancouver, CA")
    assert (label("Richmond"), label("Richmond, CA")) == ("Richmond, BC", "Richmond, CA")


def test_five_digits_are_no_postcode_of_the_us_in_a_store_elsewhere():
    make_listing(pickup_place="Potsdam, Germany")
    assert label("10115") is None


@pytest.mark.parametrize(
    ("names", "region"),
    [
        (("Richmond", "Albany", "Dublin", "Concord"), "CA"),
        (("Portland", "Bangor", "Augusta"), "ME"),
        (("London", "Oxford", "Reading", "Cambridge"), "England"),
    ],
)
def test_names_that_arrive_together_settle_one_another_in_any_order(names, region):
    for order in permutations(names):
        assert {place.region.name for place in resolve_all(order).values()} == {region}


def test_districts_that_any_town_may_have_do_not_vouch_for_villages():
    places = resolve_all(["Old Town", "Riverside", "Northgate", "University", "Harbourside"])
    assert [place.label for place in places.values() if place] == ["Riverside, CA"]


def test_a_label_leads_back_to_its_place_or_a_namesake_in_its_country():
    starts = ("ab", "ch", "el", "ko", "mu", "ne", "ro", "st", "wa", "zh", "10", "94")
    chance = random.Random(1)
    places = [
        place
        for start in starts
        for place in chance.sample(list(gazetteer.starting_with(start)), 10)
    ]
    for place in places:
        again = resolve(place.label)
        assert gazetteer.fold(again.name) == gazetteer.fold(place.name)
        assert again.region.country == place.region.country


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(["Oakland", "CA", "94618", ",", "-", "near", "in"]) | st.text()))
def test_any_text_gives_a_place_on_earth_or_none(words):
    text = " ".join(words)
    for place in filter(None, [resolve(text), *suggest(text)]):
        assert abs(place.latitude) <= 90 and abs(place.longitude) <= 180


def test_suggestions_start_with_what_is_near_the_store():
    make_listing(pickup_place="Bangor, ME")
    assert suggest("portl")[0].label == "Portland, ME"
    assert [place.label for place in suggest("portland, ore")] == ["Portland, OR"]
    assert suggest("sf")[0].label == "San Francisco, CA"


def test_a_position_gives_its_town_unless_it_is_at_sea():
    assert town_at(37.87, -122.27).label == "Berkeley, CA"
    assert town_at(0, -30) is None
    assert town_at(-90, 0) is None


@pytest.mark.parametrize(
    ("currency", "place", "written"),
    [
        ("USD", "", "10 mi"),
        ("GBP", "Leeds, UK", "10 mi"),
        ("EUR", "", "16 km"),
        ("USD", "Quito", "16 km"),
    ],
)
def test_a_distance_is_in_the_stores_unit(settings, currency, place, written):
    settings.PARLEY_CURRENCY = currency
    make_listing(pickup_place=place)
    assert format_distance(16).replace("\xa0", " ") == written
    assert format_distance(0.3).startswith("under 1")

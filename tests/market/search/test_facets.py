import random
from decimal import Decimal

import pytest

from market.listings.models import Category, Listing
from market.search import Search, embed_pending, search_listings, search_with_facets
from market.search.facets import price_bands
from market.search.keeper import current_stock
from market.selling.suggestions import suggestions_for
from tests.market.samples import make_listing

pytestmark = pytest.mark.django_db
PLACES = ("Östra", "östra", "Far Shed", "")


def test_every_count_is_the_number_of_results_behind_it():
    chance = random.Random(4)
    categories = [Category.objects.create(name=name, slug=name) for name in "abc"]
    for _ in range(60):
        make_listing(
            chance.choice(["Road bike", "Bike rack", "Bike lock", "Oak desk"]),
            chance.choice(["0", "24.99", "25", "60", "100", "499.99", "500"]),
            category=chance.choice([None, *categories]),
            condition=chance.choice(["", "good", "fair"]),
            pickup_place=chance.choice(PLACES),
            shipping_price=chance.choice([None, 0, 5]),
            status=chance.choice(["active"] * 5 + ["sold", "draft"]),
        )
    choices = {
        "category": "b",
        "condition": "good",
        "place": "ÖSTRA",
        "ships": True,
        "max_price": Decimal(100),
    }
    for _ in range(25):
        filters = dict(chance.sample(list(choices.items()), chance.randrange(4)))
        query, sort = chance.choice(["", "bike", "bike"]), chance.choice([None, None, "price_asc"])
        results, facets = search_with_facets(Search(query=query, **filters, sort=sort))
        places = {name.casefold(): count for name, count in facets.places.items()}
        claims = [({}, results.count), ({"ships": True}, facets.ships)]
        claims += [({"category": c.slug}, facets.categories.get(c, 0)) for c in categories]
        claims += [({"condition": c}, facets.conditions.get(c, 0)) for c in Listing.Condition]
        claims += [({"place": p}, places.get(p.casefold(), 0)) for p in PLACES if p]
        claims += [
            ({"min_price": low, "max_price": high}, facets.bands.get((low, high), 0))
            for low, high in price_bands(current_stock())
        ]
        for change, count in claims:
            narrowed = filters | change
            assert search_listings(Search(query=query, sort=sort, **narrowed)).count == count


def test_a_place_is_shown_as_most_sellers_write_it():
    for place in ("far shed", "Far Shed", "Far Shed", "Docks"):
        make_listing(pickup_place=place)
    _, facets = search_with_facets(Search())
    assert list(facets.places.items()) == [("Far Shed", 3), ("Docks", 1)]


@pytest.mark.parametrize(
    ("price", "first_edge"), [("0", "25"), ("0.01", "2.50"), ("90", "25"), ("12000", "2500")]
)
def test_price_bands_suit_the_stores_prices(price, first_edge):
    make_listing(price=price)
    assert price_bands(current_stock())[1][0] == Decimal(first_edge)


@pytest.mark.parametrize(
    ("title", "category", "prices"),
    [
        ("Red Raleigh mountain bike, 26 inch", "Outdoors", [120]),
        ("Violin", "Music", []),
        ("Bike rack", "Parts", [5]),
        ("Zxqv", None, []),
        ("", None, []),
    ],
)
def test_suggestions_come_from_the_same_kind_of_thing(title, category, prices):
    named = {n: Category.objects.create(name=n, slug=n) for n in ("Outdoors", "Music", "Parts")}
    make_listing("City bicycle", "120", category=named["Outdoors"])
    make_listing("Brass bike rack", "5", category=named["Parts"])
    suggested = suggestions_for(title)
    assert (suggested.category, suggested.prices) == (named.get(category), prices)


def test_the_spellings_of_a_town_are_one_place():
    for place in ("Oakland, CA", "Oakland", "Oakland - Rockridge"):
        make_listing(pickup_place=place)
    assert search_with_facets(Search())[1].places == {"Oakland, CA": 3}
    assert search_listings(Search(place="oakland, ca")).count == 3
    assert search_listings(Search(place="Oakland - Rockridge")).count == 1


def test_an_accessory_is_not_priced_by_those_of_other_things(meaning):
    for title in ("Hard guitar case", "Leather iPhone case", "Queen size steel cot frame"):
        make_listing(title)
    embed_pending()
    assert [it.title for it in suggestions_for("iPhone 12 case").similar] == ["Leather iPhone case"]
    assert suggestions_for("Trek FX 7.2 hybrid 20 inch frame").similar == []

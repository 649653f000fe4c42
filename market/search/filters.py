"""The hard limits on a search. Each has a name, so that a facet can count without its own."""

import math
from collections.abc import Iterator
from decimal import Decimal
from functools import reduce
from operator import and_

import numpy as np

from market.core.money import MAX_PRICE
from market.listings.attributes.filters import Filter
from market.listings.attributes.schema import Schema
from market.listings.places import resolve
from market.listings.queries import category_ids_within
from market.places.distances import kilometres
from market.places.gazetteer import Place
from market.search.attributes import meeting
from market.search.criteria import DEFAULT_RADIUS_KM, OR_BETTER, Search
from market.search.index import Mask, Numbers, Scores
from market.search.stock import Stock

MAX_PLACES = 12


class Limits:
    def __init__(self, search: Search, stock: Stock) -> None:
        self.by_facet = limits = {"": stock.live}
        if search.min_price is not None or search.max_price is not None:
            low, high = search.min_price, search.max_price
            limits["price"] = stock.where("mils", lambda mils: priced(mils, low, high))
        if search.category.strip():
            ids = category_ids_within(search.category)
            limits["category"] = stock.having("category", ids.__contains__)
        if search.condition:
            grades = OR_BETTER.get(search.condition, (search.condition,))
            limits["condition"] = stock.having("condition", grades.__contains__)
        if wanted := search.place.strip().casefold():
            limits["place"] = stock.having("place", lambda p: wanted in map(str.casefold, p))
        if search.ships:
            limits["ships"] = stock.where("ships")
        places = {text: resolve(text) for text in search.near[:MAX_PLACES] if text.strip()}
        self.unknown_places = tuple(t for t in search.near if t.strip() and not places.get(t))
        self.distances: Scores | None = None
        """In km from each spot to the nearest of the search's places; NaN for no position."""
        if known := [place for place in places.values() if place]:
            radius = DEFAULT_RADIUS_KM if search.radius_km is None else search.radius_km
            self.distances, limits["near"] = _around(known, radius, stock)
        self.unstated: dict[str, Mask] = {}
        """For the facet of each filtered field, the listings that have no value for it."""
        for key, met, silent in _by_field(search, stock):
            limits[key], self.unstated[key] = met | silent if search.unstated else met, silent

    def allowed(self, besides: str | None = None) -> Mask:
        return reduce(and_, (rows for name, rows in self.by_facet.items() if name != besides))

    def undecided(self) -> Mask:
        """The listings that are left out only for want of a value."""
        lenient = (rows | self.unstated.get(name, rows) for name, rows in self.by_facet.items())
        return reduce(and_, lenient, ~self.allowed())


def _by_field(search: Search, stock: Stock) -> Iterator[tuple[str, Mask, Mask]]:
    """Those that meet each field's filters, and those that might but do not say."""
    filters = list(map(Filter.parse, search.fields))
    schema = Schema.read() if filters else Schema()
    for key in {each.key for each in filters}:
        entries, own = stock.entries(key), [each for each in filters if each.key == key]
        # A car that is filed elsewhere might, but with no words to go by, not every sofa.
        has_field = stock.having("category", schema.categories_with(key).__contains__)
        silent = ~stock.only(entries["row"])
        if not (search.query or search.required):
            silent &= has_field
        yield f"field.{key}", stock.only(meeting(entries, own, schema)), silent


def _around(places: list[Place], radius: float, stock: Stock) -> tuple[Scores, Mask]:
    """Measured once for each town or postcode, however many listings it has."""
    spots = stock.codes["spot"].values
    north, east = (np.array([spot[at] for spot in spots], np.float64) for at in (1, 2))
    away = np.minimum.reduce([kilometres(at.latitude, at.longitude, north, east) for at in places])
    # A town takes in all of its postcodes, but a postcode reaches only as far as the radius.
    towns = {place.key for place in places if not (place.postcode and radius)}
    is_in_town = np.array([spot[0] in towns for spot in spots], np.bool_)
    return away, stock.where("spot", (is_in_town | (away <= radius)).take)


def priced(mils: Numbers, low: Decimal | None, high: Decimal | None) -> Mask:
    least = 0 if low is None else min(max(low, Decimal(0)), MAX_PRICE + 1)
    most = MAX_PRICE if high is None else min(max(high, Decimal(-1)), MAX_PRICE)
    return (mils >= math.ceil(least * 1000)) & (mils <= math.floor(most * 1000))

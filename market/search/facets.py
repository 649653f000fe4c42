"""How many results each further choice of filter would give.

A facet is counted under every filter but its own, so a count is the number of results behind its
link.
"""

from collections import Counter
from dataclasses import dataclass
from decimal import Decimal

import numpy as np

from market.core.currency import CURRENCY
from market.listings.attributes.filters import Filter
from market.listings.attributes.schema import Schema
from market.listings.models import Attribute, Category, Listing
from market.listings.queries import category_tree
from market.search.attributes import commonest
from market.search.criteria import Search
from market.search.filters import Limits, priced
from market.search.index import Mask, Numbers
from market.search.judging import judge
from market.search.keeper import current_stock
from market.search.results import Results
from market.search.stock import MEASURED, Stock

EDGES = (25, 50, 100, 250, 500)
"""Of the price bands, in a store whose median price is near 100."""
VALUES_COUNTED = 12

Band = tuple[Decimal | None, Decimal | None]
"""The lowest and highest price, both included."""


@dataclass(frozen=True)
class Facets:
    """Only choices that have results. A category is counted with its subcategories."""

    categories: dict[Category, int]
    conditions: dict[Listing.Condition, int]
    bands: dict[Band, int]
    places: dict[str, int]
    """Most listings first."""
    ships: int
    fields: dict[Attribute, dict[str, int]]
    """The fields that most results have, with the counts of their commonest choices or texts."""


def search_with_facets(search: Search) -> tuple[Results, Facets]:
    stock = current_stock()
    verdict, limits = judge(search, stock), Limits(search, stock)

    def counted(facet: str | None) -> Mask:
        return verdict.matches & limits.allowed(besides=facet)

    found = np.flatnonzero(counted(None))

    def rows(facet: str) -> Numbers:
        return np.flatnonzero(counted(facet)) if facet in limits.by_facet else found

    def common(key: str) -> dict[str, int]:
        entries, texts = stock.entries(key), stock.codes["text"]
        return commonest(entries, counted(f"field.{key}"), texts, VALUES_COUNTED)

    categories = Counter[Category]()
    own = stock.counts("category", rows("category"))
    for each in category_tree():
        categories.update(dict.fromkeys(filter(None, (each.parent, each)), own.get(each.pk, 0)))
    conditions = stock.counts("condition", rows("condition"))
    mils = stock.at("mils", rows("price"))
    things = verdict.matches & limits.by_facet.get("category", stock.live)
    return Results(verdict, limits, search.sort), Facets(
        categories=dict(+categories),
        conditions={c: conditions[c] for c in Listing.Condition if c in conditions},
        bands={b: n for b in price_bands(stock) if (n := int(np.count_nonzero(priced(mils, *b))))},
        places=_by_name(stock.counts("place", rows("place"))),
        ships=int(np.count_nonzero(stock.where("ships") & counted("ships"))),
        fields={each: common(each.key) for each in _usual_fields(search, stock, things)},
    )


def _usual_fields(search: Search, stock: Stock, things: Mask) -> list[Attribute]:
    if not (search.query or search.category or search.fields):
        return []
    schema, counts = Schema.read(), stock.counts("category", np.flatnonzero(things))
    filtered = {Filter.parse(each).key for each in search.fields}
    return [
        attribute
        for key, attribute in schema.attributes.items()
        if key in filtered
        or 2 * sum(counts.get(pk, 0) for pk in schema.categories_with(key)) > sum(counts.values())
    ]


def price_bands(stock: Stock) -> list[Band]:
    """Scaled by tens to the store's median price, so that they suit yen as well as dollars."""
    step = 1 if stock.is_small else len(stock.live) // MEASURED
    mils = stock.at("mils", np.flatnonzero(stock.live[::step]) * step)
    median = np.median(mils[mils > 0]) / 1000 if mils.any() else 100
    scale = Decimal(10) ** (min(max(round(np.log10(median)), 1), 7) - 2)
    edges = [CURRENCY.rounded(edge * scale) for edge in EDGES]
    highs = [edge - CURRENCY.smallest for edge in edges]
    return list(zip([None, *edges], [*highs, None], strict=True))


def _by_name(counts: dict[tuple[str, str], int]) -> dict[str, int]:
    """“Old Town” is counted with “old town”, and shown as most sellers write it."""
    names, totals = dict[str, str](), Counter[str]()
    for (town, typed), count in Counter(counts).most_common():
        totals[names.setdefault((town or typed).casefold(), town or typed)] += count
    return {name: totals[name] for name in sorted(totals, key=lambda n: (-totals[n], n)) if name}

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
from market.search.criteria import Search
from market.search.filters import Limits, priced
from market.search.index import Mask
from market.search.judging import judge
from market.search.results import Results
from market.search.stock import CATEGORIES, CONDITIONS, PLACES, Stock, current_stock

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

    def rows(facet: str) -> Mask:
        return verdict.matches & limits.allowed(besides=facet)

    categories = Counter[Category]()
    own = CATEGORIES.counts(stock.category[rows("category")])
    for each in category_tree():
        categories.update(dict.fromkeys(filter(None, (each.parent, each)), own.get(each.pk, 0)))
    conditions = CONDITIONS.counts(stock.condition[rows("condition")])
    mils = stock.mils[rows("price")]
    return Results(verdict, limits, search.sort), Facets(
        categories=dict(+categories),
        conditions={c: conditions[c] for c in Listing.Condition if c in conditions},
        bands={b: n for b in price_bands(stock) if (n := int(priced(mils, *b).sum()))},
        places=_by_name(PLACES.counts(stock.place[rows("place")])),
        ships=int(stock.ships[rows("ships")].sum()),
        fields={
            each: stock.fields.counts(each.key, rows(f"field.{each.key}"), VALUES_COUNTED)
            for each in _usual_fields(
                search, stock, verdict.matches & limits.by_facet.get("category", True)
            )
        },
    )


def _usual_fields(search: Search, stock: Stock, things: Mask) -> list[Attribute]:
    if not (search.query or search.category or search.fields):
        return []
    schema, counts = Schema.read(), CATEGORIES.counts(stock.category[things])
    filtered = {Filter.parse(each).key for each in search.fields}
    return [
        attribute
        for key, attribute in schema.attributes.items()
        if key in filtered
        or 2 * sum(counts.get(pk, 0) for pk in schema.categories_with(key)) > things.sum()
    ]


def price_bands(stock: Stock) -> list[Band]:
    """Scaled by tens to the store's median price, so that they suit yen as well as dollars."""
    mils = stock.mils[stock.mils > 0]
    median = np.median(mils) / 1000 if len(mils) else 100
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

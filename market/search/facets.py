"""How many results each further choice of filter would give.

A facet is counted under every filter but its own, so a count is the number of results behind its
link.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import TypeVar

import numpy as np

from market.core.currency import CURRENCY
from market.listings.models import Category, Listing
from market.search.codes import CATEGORIES, CONDITIONS, FOLDED_PLACES, PLACES, Mask
from market.search.columns import Stock
from market.search.criteria import Search
from market.search.filters import Limits, priced
from market.search.judging import Wanted, judge
from market.search.results import Results, ranked
from market.search.stock import current_stock

EDGES = (25, 50, 100, 250, 500)
"""Of the price bands, in a store whose median price is near 100."""

Band = tuple[Decimal | None, Decimal | None]
"""The lowest and highest price, both included."""
Key = TypeVar("Key")


@dataclass(frozen=True)
class Facets:
    """Only choices that have results."""

    categories: dict[Category, int]
    conditions: dict[Listing.Condition, int]
    bands: dict[Band, int]
    places: dict[str, int]
    """Most listings first."""
    ships: int


def search_with_facets(search: Search) -> tuple[Results, Facets]:
    stock = current_stock()
    verdict, limits = judge(Wanted.read(search, stock), stock), Limits.of(search, stock)

    def count(facet: str, counter: Callable[[Mask], dict[Key, int]]) -> Counter[Key]:
        return +Counter(counter(verdict.matches & limits.allowed(besides=facet)))

    bands = price_bands(stock)
    categories = count("category", lambda rows: CATEGORIES.counts(stock.category[rows]))
    conditions = count("condition", lambda rows: CONDITIONS.counts(stock.condition[rows]))
    in_band = count("price", lambda rows: _in_bands(stock, rows, bands))
    places = count("place", lambda rows: FOLDED_PLACES.counts(stock.folded_place[rows]))
    shipped = count("ships", lambda rows: {True: int(np.count_nonzero(rows & stock.ships))})
    names = _place_names(stock)
    return ranked(verdict, limits, search.sort), Facets(
        categories={c: categories[c.pk] for c in Category.objects.all() if c.pk in categories},
        conditions={c: conditions[c] for c in Listing.Condition if c in conditions},
        bands={band: in_band[band] for band in bands if band in in_band},
        places={names[k]: places[k] for k in sorted(places, key=lambda k: (-places[k], k)) if k},
        ships=shipped[True],
    )


def price_bands(stock: Stock) -> list[Band]:
    """Scaled by tens to the store's median price, so that they suit yen as well as dollars."""
    median = Decimal(stock.median_mils) / 1000 if stock.median_mils else Decimal(100)
    scale = Decimal(10) ** (min(max(round(median.log10()), 1), 7) - 2)
    edges = [CURRENCY.rounded(edge * scale) for edge in EDGES]
    highs = [edge - CURRENCY.smallest for edge in edges]
    return list(zip([None, *edges], [*highs, None], strict=True))


def _in_bands(stock: Stock, rows: Mask, bands: list[Band]) -> dict[Band, int]:
    mils = stock.mils[rows]
    return {band: int(np.count_nonzero(priced(mils, *band))) for band in bands}


def _place_names(stock: Stock) -> dict[str, str]:
    """“Old Town” is counted with “old town”, and shown as most sellers write it."""
    counts = PLACES.counts(stock.place)
    return {name.casefold(): name for name in sorted(counts, key=lambda n: (counts[n], n))}

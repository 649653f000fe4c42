"""How many results each further choice of filter would give.

A facet is counted under every filter but its own, so a count is the number of results behind its
link. The database counts, in one query a facet, and reads only an index when
there are no words to search for.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, TypeVar

from django.db.models import Count, Q, QuerySet

from market.models import Category, Listing
from market.money import CENT
from market.queries import for_sale
from market.search import fulltext
from market.search.filters import SHIPS, Filters, priced
from market.search.results import Results, judge, ranked, shows_related
from market.search.verdict import Verdict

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


def search_with_facets(*, query: str, filters: Filters, sort: str | None) -> tuple[Results, Facets]:
    verdict, limits = judge(query), filters.by_facet()
    tally = _Tally(verdict, limits, sort)
    bands = price_bands()
    categories = tally.count("category", lambda rows: _grouped(rows, "category"))
    conditions = tally.count("condition", _by_condition)
    in_band = tally.count("price", lambda rows: _in_bands(rows, bands))
    spellings: Counter[str] = Counter()
    places = tally.count("place", lambda rows: _by_place(rows, spellings))
    shipped = tally.count("ships", lambda rows: {True: rows.filter(SHIPS).count()})
    names = {name.casefold(): name for name in sorted(spellings, key=lambda n: (spellings[n], n))}
    return ranked(verdict, limits, sort), Facets(
        categories={c: categories[c.pk] for c in Category.objects.all() if c.pk in categories},
        conditions={c: conditions[c] for c in Listing.Condition if c in conditions},
        bands={band: in_band[band] for band in bands if band in in_band},
        places={names[key]: places[key] for key in sorted(places, key=lambda k: (-places[k], k))},
        ships=shipped.get(True, 0),
    )


def price_bands() -> list[Band]:
    """Scaled by tens to the store's median price, so that they suit yen as well as dollars."""
    prices = for_sale().filter(price__gt=0).order_by("price").values_list("price", flat=True)
    middle = prices.count() // 2
    median = next(iter(prices[middle : middle + 1]), None) or Decimal(100)
    scale = Decimal(10) ** (min(max(round(median.log10()), 1), 7) - 2)
    edges = [edge * scale for edge in EDGES]
    return list(zip([None, *edges], [*(edge - CENT for edge in edges), None], strict=True))


@dataclass(frozen=True)
class _Tally:
    verdict: Verdict | None
    limits: dict[str, Q]
    sort: str | None

    def count(
        self, facet: str, counter: Callable[[QuerySet[Listing]], dict[Key, int]]
    ) -> dict[Key, int]:
        """Follows `ranked`: related listings count only where it would show them."""
        others = [limit for name, limit in self.limits.items() if name != facet]

        def among(listings: QuerySet[Listing]) -> Counter[Key]:
            return +Counter(counter(listings.filter(*others)))

        if self.verdict is None:
            return among(for_sale())
        counts = among(_scored(self.verdict.matches))
        if self.verdict.related:
            for key, count in among(_scored(self.verdict.related)).items():
                if shows_related(self.verdict, self.sort, has_matches=key in counts):
                    counts[key] += count
        return counts


def _scored(scores: dict[int, float]) -> QuerySet[Listing]:
    return Listing.objects.filter(pk__in=fulltext.id_list(scores))


def _grouped(listings: QuerySet[Listing], field: str) -> dict[Any, int]:
    return dict(listings.values_list(field).annotate(count=Count("*")))


def _by_condition(listings: QuerySet[Listing]) -> dict[str, int]:
    # Grouped by category first, as the index is, which spares the database a sort of every row.
    conditions: Counter[str] = Counter()
    for _, name, count in listings.values_list("category", "condition").annotate(count=Count("*")):
        conditions[name] += count
    return conditions


def _in_bands(listings: QuerySet[Listing], bands: list[Band]) -> dict[Band, int]:
    counts = listings.aggregate(
        **{f"band_{n}": Count("price", filter=priced(*band)) for n, band in enumerate(bands)}
    )
    return {band: counts[f"band_{n}"] for n, band in enumerate(bands)}


def _by_place(listings: QuerySet[Listing], spellings: Counter[str]) -> dict[str, int]:
    """Counts “Old Town” with “old town”, and notes in `spellings` how each was written."""
    places: Counter[str] = Counter()
    for name, count in _grouped(listings, "pickup_place").items():
        if name:
            places[name.casefold()] += count
            spellings[name] += count
    return places

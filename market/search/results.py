"""Searching: relevance first, then the hard filters, then the order."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import reduce

import numpy as np

from market.models import Listing
from market.search import fulltext
from market.search.by_kind import judge_by_kind
from market.search.by_meaning import judge_by_meaning
from market.search.codes import Mask, Numbers
from market.search.columns import SORTS, Stock
from market.search.evidence import Evidence
from market.search.filters import Filters
from market.search.query import read_query
from market.search.stock import current_stock
from market.search.verdict import Verdict
from market.search.words import words_of

MAX_QUERY_LENGTH = 300


@dataclass(frozen=True, eq=False)
class Results:
    _ids: Numbers

    @property
    def count(self) -> int:
        return len(self._ids)

    def ids(self, offset: int, limit: int) -> list[int]:
        start = min(max(offset, 0), self.count)
        ids: list[int] = self._ids[start : min(start + max(limit, 0), self.count)].tolist()
        return ids

    def __contains__(self, pk: int) -> bool:
        return pk in self._ids


def search_listings(
    *,
    query: str = "",
    min_price: Decimal | None = None,
    max_price: Decimal | None = None,
    category: str = "",
    condition: str = "",
    place: str = "",
    ships: bool = False,
    sort: str | None = None,
) -> Results:
    """What is for sale and answers the query. Without a sort: best first, or else newest first."""
    filters = Filters(min_price, max_price, category, condition, place, ships)
    stock = current_stock()
    return ranked(stock, judge(query, stock), filters.by_facet(stock), sort)


def ranked(
    stock: Stock, verdict: Verdict | None, limits: dict[str, Mask], sort: str | None
) -> Results:
    if sort and sort not in SORTS:
        raise ValueError(f"sort must be one of {', '.join(SORTS)}.")
    allowed = within(stock, limits.values())
    if verdict is None:
        return Results(stock.in_order(allowed, sort or "newest"))
    groups = [allowed & verdict.matches]
    if shows_related(verdict, sort, has_matches=bool(groups[0].any())):
        groups.append(allowed & verdict.related)
    ids = [stock.in_order(g, sort) if sort else stock.best_first(g, verdict.scores) for g in groups]
    return Results(np.concatenate(ids))


def within(stock: Stock, limits: Iterable[Mask]) -> Mask:
    return reduce(operator.and_, limits, stock.every())


def shows_related(verdict: Verdict, sort: str | None, *, has_matches: bool) -> bool:
    """The cheapest "bike" must be a bike, and a budget too small for one must not buy its bell."""
    if verdict.matches.any():
        return has_matches and not sort
    return not sort or sort == "newest"


def judge(text: str, stock: Stock) -> Verdict | None:
    """None when the words ask for anything at all: "stuff", "a gift for my aunt"."""
    if not text.strip():
        return None
    text = text[:MAX_QUERY_LENGTH]
    whole = _only(stock.every(False))
    for query in read_query(text, stock):
        if not query.words and not query.kinds:
            return _titled_exactly(text, stock)
        judge_one = judge_by_kind if query.kinds else judge_by_meaning
        verdict = judge_one(query, Evidence(query, stock))
        if query.is_gift and not query.kinds and not verdict.matches.any():
            return None
        whole |= verdict
    return whole


def _titled_exactly(text: str, stock: Stock) -> Verdict | None:
    """For a title made only of little words: "The Who"."""
    if len(words := words_of(text)) < 2:
        return None
    rows = within(stock, map(stock.titled, set(words))) & (stock.length == len(words))
    listings = Listing.objects.filter(pk__in=fulltext.id_list(stock.ids[rows].tolist()))
    exact = [pk for pk, title in listings.values_list("pk", "title") if words_of(title) == words]
    return _only(stock.among(np.array(exact))) if exact else None


def _only(matches: Mask) -> Verdict:
    return Verdict(matches, np.zeros_like(matches), np.zeros(len(matches)))

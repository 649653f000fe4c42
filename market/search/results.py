"""Searching: what is wanted, then the hard filters, then the order."""

import re
from collections.abc import Collection
from functools import cached_property

import numpy as np

from market.search.criteria import Search, Sort
from market.search.filters import Limits
from market.search.goods import goods
from market.search.index import Numbers, Scores
from market.search.judging import Verdict, judge, read_categories
from market.search.keeper import current_stock
from market.search.order import Order
from market.search.query import Wanted
from market.search.ranking import near_misses, score
from market.search.spelling import is_english
from market.search.stock import Stock
from market.search.words import DENIED, fold, plurals


class Results:
    """`count`, `ids` and `in` speak of matches alone. Nothing is ranked until it is asked for."""

    def __init__(self, verdict: Verdict, limits: Limits, sort: Sort | None) -> None:
        self._verdict, self._stock, self._limits, self._sort = verdict, verdict.stock, limits, sort
        self._matches = limits.allowed() & verdict.matches
        self._unstated = limits.undecided() & verdict.matches
        self.count = int(np.count_nonzero(self._matches))
        self.unstated_count = int(np.count_nonzero(self._unstated))
        """Left out only for want of a field's value. If there are any, they are the near misses."""
        self.names_nothing = not verdict.wanted.queries
        """The query, such as "a gift for my aunt", rules out no listing."""
        self.unknown_places = limits.unknown_places
        """Those of `Search.near` that name no known place, and so were not applied."""

    def ids(self, offset: int, limit: int) -> list[int]:
        return self._order.page(offset, limit) if offset < self.count else []

    def near_ids(self, offset: int, limit: int) -> list[int]:
        """Near misses: within every filter and nothing excluded, but not quite what was asked."""
        return self._near_order.page(offset, limit) if limit > 0 else []

    @property
    def near_count(self) -> int:
        return len(self._near[0])

    @property
    def near_heading(self) -> str:
        """What to put above the near misses: "No Nikon cameras. Other cameras:"."""
        if self.unstated_count:
            return "These may fit, but do not say:"
        return _heading(self._verdict, self._near[0], bool(self.count)) if self.near_count else ""

    def __contains__(self, pk: int) -> bool:
        return bool(self._matches[self._stock.rows_of([pk])].any())

    def place_of(self, pk: int) -> int | None:
        """Among the matches followed by the near misses."""
        if pk in self:
            return self._order.place_of(pk)
        place = self._near_order.place_of(pk) if len(self._stock.rows_of([pk])) else None
        return None if place is None else self.count + place

    def distance_km(self, pk: int) -> float | None:
        """To the nearest of `Search.near`. None without a place on either side."""
        if self._limits.distances is None:
            return None
        found = self._limits.distances[self._stock.at("spot", self._stock.rows_of([pk]))]
        return float(found[0]) if np.isfinite(found).any() else None

    @cached_property
    def _order(self) -> Order:
        return self._ordered(np.flatnonzero(self._matches), None)

    @cached_property
    def _near_order(self) -> Order:
        return self._ordered(*self._near)

    @cached_property
    def _near(self) -> tuple[Numbers, Scores | None]:
        if self.unstated_count or not self._verdict.wanted.words:
            return np.flatnonzero(self._unstated), None
        # Chosen by score whatever the sort, so that sorting never changes what is found.
        others = self._limits.allowed() & ~self._matches & ~self._verdict.excluded
        return near_misses(self._verdict, others)

    def _ordered(self, rows: Numbers, scores: Scores | None) -> Order:
        stock, sort, distances = self._stock, self._sort, self._limits.distances
        if sort in ("price_asc", "price_desc"):
            keys = [stock.at("mils", rows) * (1 if sort == "price_asc" else -1)]
        elif sort == "newest" or not self._verdict.wanted.words:
            keys = [-stock.at("published", rows)]
        else:
            keys = [-(score(self._verdict, rows) if scores is None else scores)]
        if sort == "distance" and distances is not None:
            keys.insert(0, distances.take(stock.at("spot", rows)))
        return Order(ids := stock.at("id", rows), *keys, -ids)


def search_listings(search: Search) -> Results:
    """What is for sale and answers the search."""
    stock = current_stock()
    return Results(judge(search, stock), Limits(search, stock), search.sort)


class Matcher:
    """Puts many searches to the same few listings, reading the database only once."""

    def __init__(self, ids: Collection[int]) -> None:
        self._stock, self._categories = current_stock(), read_categories()
        self._few = Stock.of().updated(list(ids))

    def matching(self, search: Search) -> list[int]:
        """Those of them that the search would count as matches, in order of id."""
        stock, few = self._stock, self._few
        if not (allowed := Limits(search, few).allowed()).any():
            return []
        wanted = Wanted(search, stock)
        rows = np.flatnonzero(allowed & Verdict(wanted, few, self._categories).matches)
        found = few.at("id", rows)
        # Some matches give way to better ones, which only the whole stock can show.
        if len(found) and (wanted.required or not all(query.kinds for query in wanted.queries)):
            rows = np.sort(stock.rows_of(found.tolist()))
            found = stock.at("id", rows[Verdict(wanted, stock, self._categories).matches[rows]])
        return sorted(found.tolist())


def _heading(verdict: Verdict, near: Numbers, has_matches: bool) -> str:
    wanted, are_things = verdict.wanted, verdict.things[near]
    queries = wanted.queries
    is_one_thing = len({query.kinds for query in queries}) == 1 and queries[0].name
    if not (is_one_thing and queries[0].kinds - goods().topics and are_things.any()):
        return "Related listings:" if has_matches else "No matches. Related listings:"
    *first, last = (word.typed for word in queries[0].name)
    if last == queries[0].name[-1].root and goods().named((last,)) - goods().topics:
        last = next(filter(is_english, plurals(last)), f"{last}s")
    things = " ".join((*first, last))
    others = f"Other {things}:" if are_things.all() else f"Other {things}, and related listings:"
    if has_matches:
        return others
    phrases = filter(all, (*wanted.required, [query.binding for query in queries]))
    said = " ".join(" or ".join(" ".join(w.typed for w in ws) for ws in p) for p in phrases)
    if not re.fullmatch(r"\D[^\d ]*(?:(?: or)? [^\d ]+)?", said):
        return f"No exact match. {others}"
    own = {fold(word): word for word in re.findall(r"\w+", wanted.typed)}  # "Røde", not "rode"
    said = " ".join(own.get(word, word) for word in said.replace(DENIED, "no ").split())
    return f"No {said} {things}. {others}"

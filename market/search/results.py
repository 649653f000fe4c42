"""Searching: what is wanted, then the hard filters, then the order."""

import re
from collections.abc import Collection

import numpy as np

from market.search.criteria import Search, Sort
from market.search.filters import Limits
from market.search.goods import goods
from market.search.index import Mask, Numbers, Scores
from market.search.judging import Verdict, judge, read_categories
from market.search.query import Wanted
from market.search.ranking import near_misses, score
from market.search.spelling import is_english
from market.search.stock import NO_STOCK, current_stock
from market.search.titles import read_title
from market.search.words import DENIED, fold, plurals


class Results:
    """`count`, `ids` and `in` speak of matches alone."""

    def __init__(self, verdict: Verdict, limits: Limits, sort: Sort | None) -> None:
        stock, allowed = verdict.stock, limits.allowed()
        matches, near = allowed & verdict.matches, stock.every(False)
        keys: list[Numbers | Scores] = [-stock.ids, -stock.published]
        if verdict.wanted.words:
            keys[1] = -(scores := score(verdict))
            # Chosen by score whatever the sort, so that sorting never changes what is found.
            near = near_misses(verdict, scores, allowed & ~matches & ~verdict.excluded)
        unstated = limits.undecided() & verdict.matches
        near = unstated if unstated.any() else near
        orders = {"price_asc": stock.mils, "price_desc": -stock.mils, "newest": -stock.published}
        if sort in orders:
            keys[1] = orders[sort]
        elif sort and limits.distances is not None:
            keys.append(limits.distances)
        self._ids, self._near_ids = (
            stock.ids[rows][np.lexsort([key[rows] for key in keys])] for rows in (matches, near)
        )
        self._stock_ids, self._distances = stock.ids, limits.distances
        self.count, self.near_count = len(self._ids), len(self._near_ids)
        self.near_heading = _heading(verdict, near, bool(self.count)) if near.any() else ""
        """What to put above the near misses: "No Nikon cameras. Other cameras:"."""
        self.unstated_count = int(unstated.sum())
        """Left out only for want of a field's value. If there are any, they are the near misses."""
        if self.unstated_count:
            self.near_heading = "These may fit, but do not say:"
        self.unknown_places = limits.unknown_places
        """Those of `Search.near` that name no known place, and so were not applied."""

    def ids(self, offset: int, limit: int) -> list[int]:
        return _page(self._ids, offset, limit)

    def near_ids(self, offset: int, limit: int) -> list[int]:
        """Near misses: within every filter and nothing excluded, but not quite what was asked."""
        return _page(self._near_ids, offset, limit)

    def __contains__(self, pk: int) -> bool:
        return pk in self._ids

    def distance_km(self, pk: int) -> float | None:
        """To the nearest of `Search.near`. None without a place on either side."""
        found = [] if self._distances is None else self._distances[self._stock_ids == pk]
        return float(found[0]) if np.isfinite(found).any() else None


def search_listings(search: Search) -> Results:
    """What is for sale and answers the search."""
    stock = current_stock()
    return Results(judge(search, stock), Limits(search, stock), search.sort)


def similar_ids(title: str, limit: int) -> list[int]:
    """The same kind of thing, for sale, most alike first. Never its accessories."""
    verdict = judge(Search(query=title), current_stock())
    rows, ids = (verdict.things | verdict.matches) & bool(verdict.wanted.words), verdict.stock.ids
    if not rows.any():  # A plain bicycle will do for a mountain bike.
        broader = goods().with_broader(read_title(title).kinds) - {"accessory"}
        rows = verdict.kinds_are(broader.intersection)
    return _page(ids[rows][np.lexsort((-ids[rows], -score(verdict)[rows]))], 0, limit)


class Matcher:
    """Puts many searches to the same few listings, reading the database only once."""

    def __init__(self, ids: Collection[int]) -> None:
        self._stock, self._categories = current_stock(), read_categories()
        self._few = NO_STOCK.plus(list(ids))

    def matching(self, search: Search) -> list[int]:
        """Those of them that the search would count as matches, in order of id."""
        stock, few = self._stock, self._few
        if not (allowed := Limits(search, few).allowed()).any():
            return []
        wanted = Wanted(search, stock)
        found = few.ids[allowed & Verdict(wanted, few, self._categories).matches]
        # Some matches give way to better ones, which only the whole stock can show.
        if len(found) and (wanted.required or not all(query.kinds for query in wanted.queries)):
            matches = Verdict(wanted, stock, self._categories).matches
            found = np.intersect1d(found, stock.ids[matches])
        return sorted(found.tolist())


def _heading(verdict: Verdict, near: Mask, has_matches: bool) -> str:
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


def _page(ids: Numbers, offset: int, limit: int) -> list[int]:
    return list(ids[max(offset, 0) :][: max(limit, 0)].tolist())

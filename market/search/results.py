"""Searching: relevance first, then the hard filters, then the order."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from django.db.models import Q, QuerySet

from market.models import Listing
from market.queries import for_sale
from market.search import fulltext
from market.search.by_kind import judge_by_kind
from market.search.by_meaning import judge_by_meaning
from market.search.candidates import Evidence
from market.search.filters import Filters
from market.search.query import read_query
from market.search.verdict import Verdict
from market.search.words import words_of

MAX_QUERY_LENGTH = 300
SORTS = {
    "price_asc": ("price", "-id"),
    "price_desc": ("-price", "-id"),
    "newest": ("-published_at", "-id"),
}


@dataclass(frozen=True)
class Results:
    _source: "list[int] | QuerySet[Listing, int]"

    @cached_property
    def count(self) -> int:
        return len(self._source) if isinstance(self._source, list) else self._source.count()

    def ids(self, offset: int, limit: int) -> list[int]:
        start = min(max(offset, 0), self.count)
        return list(self._source[start : min(start + max(limit, 0), self.count)])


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
    return ranked(judge(query), filters.by_facet(), sort)


def ranked(verdict: Verdict | None, limits: dict[str, Q], sort: str | None) -> Results:
    if sort and sort not in SORTS:
        raise ValueError(f"sort must be one of {', '.join(SORTS)}.")
    allowed = limits.values()
    if verdict is None:
        listings = for_sale().filter(*allowed).order_by(*SORTS[sort or "newest"])
        return Results(listings.values_list("pk", flat=True))

    def keep(scores: dict[int, float]) -> list[int]:
        ids = sorted(scores, key=lambda pk: (-scores[pk], -pk))
        if not ids or not (allowed or sort):
            return ids
        listings = Listing.objects.filter(*allowed, pk__in=fulltext.id_list(ids))
        if sort:
            return list(listings.order_by(*SORTS[sort]).values_list("pk", flat=True))
        kept = set(listings.values_list("pk", flat=True))
        return [pk for pk in ids if pk in kept]

    matches = keep(verdict.matches)
    if shows_related(verdict, sort, has_matches=bool(matches)):
        return Results(matches + keep(verdict.related))
    return Results(matches)


def shows_related(verdict: Verdict, sort: str | None, *, has_matches: bool) -> bool:
    """The cheapest "bike" must be a bike, and a budget too small for one must not buy its bell."""
    if verdict.matches:
        return has_matches and not sort
    return not sort or sort == "newest"


def judge(text: str) -> Verdict | None:
    """None when the words ask for anything at all: "stuff", "a gift for my aunt"."""
    if not text.strip():
        return None
    text = text[:MAX_QUERY_LENGTH]
    whole = Verdict()
    for query in read_query(text):
        if not query.words and not query.kinds:
            return _titled_exactly(text)
        verdict = (judge_by_kind if query.kinds else judge_by_meaning)(query, Evidence(query))
        if query.is_gift and not query.kinds and not verdict.matches:
            return None
        whole.matches |= verdict.matches
        whole.related |= verdict.related
    whole.related = {pk: score for pk, score in whole.related.items() if pk not in whole.matches}
    return whole


def _titled_exactly(text: str) -> Verdict | None:
    """For a title made only of little words: "The Who"."""
    words = words_of(text)
    ids = fulltext.containing([words], titles_only=True)
    titles = Listing.objects.filter(pk__in=fulltext.id_list(ids)).values_list("pk", "title")
    exact = [pk for pk, title in titles if words_of(title) == words]
    return Verdict(dict.fromkeys(exact, 1.0)) if exact and len(words) > 1 else None

"""Searching: relevance first, then the hard filters, then the order."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from django.db.models import QuerySet

from market.models import Category, Listing
from market.money import MAX_PRICE
from market.queries import for_sale
from market.search import fulltext
from market.search.by_kind import judge_by_kind
from market.search.by_meaning import judge_by_meaning
from market.search.candidates import Evidence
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
    sort: str | None = None,
) -> Results:
    """What is for sale and answers the query. Without a sort: best first, or else newest first."""
    if sort and sort not in SORTS:
        raise ValueError(f"sort must be one of {', '.join(SORTS)}.")
    allowed = _filtered(min_price, max_price, category)
    verdict = _judge(query[:MAX_QUERY_LENGTH]) if query.strip() else None
    if verdict is None:
        return Results(
            for_sale()
            .filter(**allowed)
            .order_by(*SORTS[sort or "newest"])
            .values_list("pk", flat=True)
        )

    def keep(scores: dict[int, float]) -> list[int]:
        ids = sorted(scores, key=lambda pk: (-scores[pk], -pk))
        if not ids or not (allowed or sort):
            return ids
        listings = Listing.objects.filter(pk__in=fulltext.id_list(ids), **allowed)
        if sort:
            return list(listings.order_by(*SORTS[sort]).values_list("pk", flat=True))
        kept = set(listings.values_list("pk", flat=True))
        return [pk for pk in ids if pk in kept]

    matches = keep(verdict.matches)
    # The cheapest "bike" must be a bike, and a budget too small for one must not buy its bell.
    if (sort and (verdict.matches or sort != "newest")) or (verdict.matches and not matches):
        return Results(matches)
    return Results(matches + keep(verdict.related))


def _judge(text: str) -> Verdict | None:
    """None when the words ask for anything at all: "stuff", "a gift for my aunt"."""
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


def _filtered(
    min_price: Decimal | None, max_price: Decimal | None, category: str
) -> dict[str, object]:
    lookups: dict[str, object] = {}
    if min_price is not None:
        lookups["price__gte"] = min(max(min_price, Decimal(0)), MAX_PRICE + 1)
    if max_price is not None:
        lookups["price__lte"] = min(max(max_price, Decimal(-1)), MAX_PRICE)
    if wanted := category.strip().casefold():
        # Compared here, where case folds beyond ASCII and any string is safe.
        lookups["category__in"] = [
            pk
            for pk, slug, name in Category.objects.values_list("pk", "slug", "name")
            if wanted in (slug.casefold(), name.casefold())
        ]
    return lookups

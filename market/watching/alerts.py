"""Finding the listings that are new or cheaper, and who was waiting for them.

Listings are compared with their sightings, so it does not matter what changed them: a form, an
import or the admin. Sightings are written last, so an interrupted round is simply done again.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal
from functools import lru_cache

from django.db import IntegrityError, connection, transaction
from django.db.models import Count, F, Q
from django.utils import timezone

from market.accounts.queries import blocked_pairs
from market.listings.models import Listing
from market.listings.places import resolve
from market.listings.queries import for_sale
from market.search import Matcher, Search
from market.search.changes import changed_since
from market.search.embedder import get_embedder
from market.watching.models import Alert, Favourite, SavedSearch, Sighting
from market.watching.searches import stored_search

BATCH = 5000
MAX_PER_DIGEST = 100
"""For one saved search. Past it, the search itself is the better way to look."""
KEPT = timedelta(days=90)


@dataclass(frozen=True)
class Change:
    listing_id: int
    seller_id: int
    price: Decimal
    former_price: Decimal | None
    at: datetime

    @property
    def is_news(self) -> bool:
        return self.former_price is None or self.price < self.former_price

    def outdates(self, alert: Alert) -> bool:
        """A new low, or back on sale since. A price that only swings about is no news."""
        is_back = self.former_price is None and alert.created_at < self.at
        return is_back or self.price < alert.price


class Rounds:
    """After the first, a round looks only at what was written since the last, not at everything."""

    def __init__(self) -> None:
        self._mark: object = None
        self._embedder: object = None

    def run(self) -> None:
        embedder = get_embedder()
        mark, written = changed_since(self._mark if embedder is self._embedder else None)
        if written is None or len(written) > BATCH:
            while raise_alerts() == BATCH:
                pass
        elif written:
            raise_alerts(written)
        if not connection.in_atomic_block:  # Its writes may yet be rolled back.
            self._mark, self._embedder = mark, embedder


def raise_alerts(ids: Collection[int] | None = None) -> int:
    """Deal with one batch of changed listings, and say how many there were."""
    among = Q() if ids is None else Q(pk__in=ids)
    gone = Sighting.objects.filter(among).exclude(listing__status=Listing.Status.ACTIVE)
    if gone.exists():
        gone.delete()
    changes = _changes(among)
    if news := {change.listing_id: change for change in changes if change.is_news}:
        blocked = blocked_pairs()
        _alert_favourites(news, blocked)
        _alert_searches(news, blocked)
    now = timezone.now()
    Sighting.objects.bulk_create(
        [Sighting(listing_id=c.listing_id, price=c.price, seen_at=now) for c in changes],
        update_conflicts=True,
        unique_fields=["listing"],
        update_fields=["price", "seen_at"],
    )
    return len(changes)


def _changes(among: Q) -> list[Change]:
    changed = for_sale().filter(among, Q(sighting=None) | ~Q(sighting__price=F("price")))
    if get_embedder():
        # Until it is embedded, a search by meaning would miss it, or take it on trust.
        changed = changed.filter(embedding__isnull=False)
    rows = changed.values_list("pk", "seller", "price", "sighting__price", "updated_at")
    return [Change(*row) for row in rows.order_by("pk")[:BATCH]]


def _alert_favourites(news: dict[int, Change], blocked: set[frozenset[int]]) -> None:
    for favourite in Favourite.objects.filter(listing__in=list(news), user__is_active=True):
        change = news[favourite.listing_id]
        if _concerns(change, favourite, blocked):
            _raise([change], favourite, most=1)


def _alert_searches(news: dict[int, Change], blocked: set[frozenset[int]]) -> None:
    matcher = Matcher(news.keys())

    @lru_cache(maxsize=256)
    def matched(wanted: Search) -> list[Change]:
        """Never a near miss: an alert says that the thing itself has turned up."""
        # Filters only ever take away, and many people watch the same words.
        words = Search(query=wanted.query)
        if wanted != words and not any(_in_budget(c.price, wanted) for c in matched(words)):
            return []
        if not all(map(resolve, wanted.near)):
            return []  # The search would leave that place out, and match everywhere.
        return [news[pk] for pk in matcher.matching(wanted)]

    for search, wanted, waiting in _searches(max(change.at for change in news.values())):
        found = [change for change in matched(wanted) if _concerns(change, search, blocked)]
        if not found:
            continue
        try:
            _raise(found, search, most=max(MAX_PER_DIGEST - waiting, 0))
        except IntegrityError:
            if SavedSearch.objects.filter(pk=search.pk).exists():
                raise


def _raise(changes: list[Change], wish: Favourite | SavedSearch, *, most: int) -> None:
    """A person has one alert for a listing, which fresh news of it replaces."""
    own = Alert.objects.filter(user=wish.user_id, listing__in=[c.listing_id for c in changes])
    told = {alert.listing_id: alert for alert in own}
    fresh = [c for c in changes if c.listing_id not in told or c.outdates(told[c.listing_id])][
        :most
    ]
    if not fresh:
        return
    with transaction.atomic():
        if outdated := [told[c.listing_id].pk for c in fresh if c.listing_id in told]:
            Alert.objects.filter(pk__in=outdated).delete()
        Alert.objects.bulk_create([_alert(c, wish) for c in fresh], ignore_conflicts=True)


def _searches(before: datetime) -> Iterator[tuple[SavedSearch, Search, int]]:
    unmailed = Count("alerts", filter=Q(alerts__mailed_at=None, alerts__is_seen=False))
    searches = SavedSearch.objects.filter(user__is_active=True, created_at__lte=before)
    for search in searches.annotate(waiting=unmailed).order_by("pk"):
        if wanted := stored_search(search):
            yield search, wanted, search.waiting


def _in_budget(price: Decimal, search: Search) -> bool:
    return (search.min_price or 0) <= price and (
        search.max_price is None or price <= search.max_price
    )


def _concerns(change: Change, wish: Favourite | SavedSearch, blocked: set[frozenset[int]]) -> bool:
    return (
        wish.created_at <= change.at
        and wish.user_id != change.seller_id
        and frozenset((wish.user_id, change.seller_id)) not in blocked
    )


def _alert(change: Change, wish: Favourite | SavedSearch) -> Alert:
    return Alert(
        user_id=wish.user_id,
        listing_id=change.listing_id,
        search=wish if isinstance(wish, SavedSearch) else None,
        price=change.price,
        former_price=change.former_price,
    )


def forget_old_alerts() -> None:
    """While its listing is for sale, an alert stays: only a price below its own is news."""
    old = Alert.objects.filter(created_at__lt=timezone.now() - KEPT)
    old.exclude(listing__status=Listing.Status.ACTIVE).delete()

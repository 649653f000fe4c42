"""One mail for all of a person's new alerts."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Min, QuerySet
from django.urls import reverse
from django.utils import timezone

from market.core.money import format_price
from market.notices.links import origin_for
from market.notices.models import Kind, Mail
from market.notices.outbox import notify
from market.watching.models import Alert, Sighting
from market.watching.queries import current_alerts

QUIET = timedelta(seconds=10)
LONGEST_WAIT = timedelta(minutes=15)
GAP = timedelta(minutes=30)
MAX_LISTED = 10


def send_digests() -> None:
    """Waits for a pause in the catalog's changes, so that a whole import makes one mail."""
    now = timezone.now()
    recently_told = Mail.objects.filter(kind=Kind.ALERTS, created_at__gt=now - GAP).values("user")
    due = _unmailed().exclude(user__in=recently_told).values("user")
    oldest = due.annotate(since=Min("created_at"))
    if Sighting.objects.filter(seen_at__gt=now - QUIET).exists():
        oldest = oldest.filter(since__lt=now - LONGEST_WAIT)
    for user in User.objects.filter(pk__in=[row["user"] for row in oldest]):
        _send_digest(user)


@transaction.atomic
def _send_digest(user: User) -> None:
    now = timezone.now()
    # The UPDATE is the claim: on another host it finds nothing left.
    own = Alert.objects.filter(user=user)
    if not own.filter(mailed_at=None, is_seen=False).update(mailed_at=now):
        return
    claimed = current_alerts().filter(user=user, mailed_at=now).select_related("listing", "search")
    if not (alerts := list(claimed.order_by("pk"))):
        return
    origin = origin_for(user)
    parts = [_entry(alert, origin) for alert in alerts[:MAX_LISTED]]
    more = len(alerts) - MAX_LISTED
    parts.append(f"And {more} more, among your alerts:" if more > 0 else "All your alerts:")
    notify(
        user=user,
        kind=Kind.ALERTS,
        subject=_headline(alerts[0]) if len(alerts) == 1 else f"{len(alerts)} listings for you",
        body="\n\n".join(parts),
        path=reverse("watching:alerts"),
    )


def _unmailed() -> QuerySet[Alert]:
    return current_alerts().filter(is_seen=False, mailed_at=None)


def _headline(alert: Alert) -> str:
    listing = alert.listing
    was = "" if alert.was is None else f" (was {format_price(alert.was)})"
    return f"{alert.news}: {listing.title}, {format_price(listing.price)}{was}"


def _entry(alert: Alert, origin: str) -> str:
    why = f"Your search: {alert.search.label}" if alert.search else "One of your favourites"
    return f"{_headline(alert)}\n{why}\n{origin}{alert.listing.get_absolute_url()}"

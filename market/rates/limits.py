"""Rate limits, counted in the database so that they hold across workers and machines."""

import ipaddress
from datetime import timedelta
from typing import Any

from django.db.models import Case, F, Q, QuerySet, Value, When
from django.http import HttpRequest
from django.utils import timezone

from market.core.database import lossy_transaction
from market.core.errors import TooFast
from market.rates.models import MAX_KEY, RateWindow


def count_request(*, key: str, limit: int, window: timedelta, refusal: str) -> None:
    """Refuses one more once `key` has had `limit` in its window. A limit of 0 is none."""
    if not limit:
        return
    key, now = key[:MAX_KEY], timezone.now()
    seen, is_first = RateWindow.objects.get_or_create(key=key, defaults={"closes_at": now + window})
    if is_first:
        return
    if seen.count >= limit and seen.closes_at > now:
        # Without a write, so that a flood takes no turns at the write lock.
        raise TooFast(refusal, wait=seen.closes_at - now)
    own, closed = RateWindow.objects.filter(key=key), Q(closes_at__lte=now)
    with lossy_transaction():
        counted = own.filter(closed | Q(count__lt=limit)).update(
            count=Case(When(closed, then=1), default=F("count") + 1),
            closes_at=Case(When(closed, then=Value(now + window)), default=F("closes_at")),
        )
    # The row is gone if it had closed and was forgotten just now.
    if not counted and (full := own.first()):
        raise TooFast(refusal, wait=full.closes_at - now)


def forget_closed_windows() -> None:
    RateWindow.objects.filter(closes_at__lte=timezone.now()).delete()


def check_pace(
    rows: QuerySet[Any], limit: int, window: timedelta, refusal: str, *, at: str = "created_at"
) -> None:
    """Refuses one more while `limit` of the rows were made within the window."""
    start = timezone.now() - window
    times = rows.filter(**{f"{at}__gt": start}).order_by(f"-{at}").values_list(at, flat=True)
    for next_to_leave in times[limit - 1 : limit]:
        raise TooFast(refusal, wait=next_to_leave - start)


def client_address(request: HttpRequest) -> str:
    """Behind the operator's proxies, middleware has already put the visitor's in REMOTE_ADDR."""
    text = str(request.META.get("REMOTE_ADDR", ""))
    try:
        address = ipaddress.ip_address(text)
    except ValueError:
        return text
    if isinstance(address, ipaddress.IPv6Address) and not address.ipv4_mapped:
        # One household has a whole /64.
        return str(ipaddress.ip_network((int(address), 64), strict=False))
    return str(address)

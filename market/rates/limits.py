"""Rate limits, counted in the database so that they hold across workers and machines."""

import ipaddress
from datetime import timedelta

from django.db.models import Case, F, Q, Value, When
from django.http import HttpRequest
from django.utils import timezone

from market.core.database import lossy_transaction
from market.core.errors import TooFast
from market.rates.models import MAX_KEY, RateWindow


def count_request(*, key: str, limit: int, window: timedelta, refusal: str) -> None:
    """Refuses one more once `key` has had `limit` in the window that its first one opened.

    Inside a transaction, a request that is rolled back is not counted. A limit of 0 is none.
    """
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


def check_allowance(*, key: str, limit: int, refusal: str) -> None:
    """Refuses as `count_request` would but counts nothing, for use before costly work."""
    now = timezone.now()
    windows = RateWindow.objects.filter(key=key[:MAX_KEY], count__gte=limit, closes_at__gt=now)
    if limit and (full := windows.first()):
        raise TooFast(refusal, wait=full.closes_at - now)


def forget_closed_windows() -> None:
    RateWindow.objects.filter(closes_at__lte=timezone.now()).delete()


def requester(request: HttpRequest) -> str:
    """A new visitor costs nothing to make, so those without an account are counted by address."""
    user = request.user.pk
    return f"user {user}" if user else f"address {client_address(request)}"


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

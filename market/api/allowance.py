"""The rate limit. It is counted in the database, so it holds across workers and machines."""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Case, F, Q, Value, When
from django.utils import timezone

from market.api.models import Allowance
from market.errors import TooFast

WINDOW = timedelta(minutes=1)


def count_request(*, user: User) -> None:
    """By person, because another token costs nothing to make."""
    if not (limit := settings.PARLEY_API_RATE):
        return
    allowance, _ = Allowance.objects.get_or_create(user=user)
    now = timezone.now()
    over = Q(opened_at__lte=now - WINDOW)
    counted = Allowance.objects.filter(over | Q(count__lt=limit), pk=allowance.pk).update(
        count=Case(When(over, then=1), default=F("count") + 1),
        opened_at=Case(When(over, then=Value(now)), default=F("opened_at")),
    )
    if not counted:
        allowance.refresh_from_db()
        wait = allowance.opened_at + WINDOW - now
        raise TooFast(f"Your tokens can make {limit} requests a minute.", wait=wait)

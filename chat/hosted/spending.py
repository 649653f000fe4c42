"""Our own daily limits on calls: the site's budget, and each visitor's share of it."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.crypto import salted_hmac

from chat.hosted.config import Service
from chat.hosted.models import Tally
from chat.hosted.waits import until_midnight
from chat.tiers import Question, TierUnavailable

SHARES_PER_ADDRESS = 3
"""A new visitor costs nothing to make, so an address has a limit too."""
SITE = "site"


class _Limit(NamedTuple):
    key: str
    calls: int
    """0 is no limit."""

    def reached(self) -> TierUnavailable:
        if self.key == SITE:
            return TierUnavailable("Today's PARLEY_HOSTED_BUDGET is spent.", "budget")
        return TierUnavailable("This visitor's PARLEY_HOSTED_SHARE is spent today.", "share")


def share() -> int:
    return int(settings.PARLEY_HOSTED_SHARE) if settings.PARLEY_CHAT_RATE else 0


def today() -> date:
    """In UTC, as OpenRouter's quota is."""
    return timezone.now().astimezone(UTC).date()


def next_reset() -> datetime:
    now = timezone.now()
    return now + until_midnight(now, UTC)


def model_key(service: Service) -> str:
    return f"model {service.fingerprint()}"


def calls_today(keys: Iterable[str]) -> dict[str, int]:
    counts = dict.fromkeys(keys, 0)
    tallies = Tally.objects.filter(day=today(), key__in=counts)
    return counts | dict(tallies.values_list("key", "calls"))


def check(question: Question) -> None:
    """Raises TierUnavailable as `spend` would, but without a write."""
    limits = [limit for limit in _limits(question) if limit.calls]
    spent = calls_today(limit.key for limit in limits)
    for limit in limits:
        if spent[limit.key] >= limit.calls:
            raise limit.reached()


def spend(*, service: Service, question: Question) -> None:
    """Count one call against every limit, or raise TierUnavailable and count it against none."""
    day, limits = today(), [*_limits(question), _Limit(model_key(service), 0)]
    tallies = [Tally(day=day, key=limit.key) for limit in limits]
    Tally.objects.bulk_create(tallies, ignore_conflicts=True)
    with transaction.atomic():
        for limit in limits:
            tally = Tally.objects.filter(day=day, key=limit.key)
            below = tally.filter(calls__lt=limit.calls) if limit.calls else tally
            if not below.update(calls=F("calls") + 1):
                raise limit.reached()


def _limits(question: Question) -> list[_Limit]:
    """The site's comes first, so that on PostgreSQL one row orders all the locks."""
    limits = [_Limit(SITE, settings.PARLEY_HOSTED_BUDGET)]
    if share() and question.visitor is not None:
        limits.append(_Limit(f"visitor {question.visitor}", share()))
    if share() and question.address:
        digest = salted_hmac(f"hosted {today()}", question.address, algorithm="sha256").hexdigest()
        limits.append(_Limit(f"address {digest}", share() * SHARES_PER_ADDRESS))
    return limits

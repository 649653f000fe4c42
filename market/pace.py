"""Limits of the kind "so many an hour", counted from the rows that were made."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from market.errors import TooFast


def check_pace(
    rows: QuerySet[Any], limit: int, window: timedelta, refusal: str, *, at: str = "created_at"
) -> None:
    """Refuses one more while `limit` of the rows were made within the window."""
    start = timezone.now() - window
    times = rows.filter(**{f"{at}__gt": start}).order_by(f"-{at}").values_list(at, flat=True)
    for next_to_leave in times[limit - 1 : limit]:
        raise TooFast(refusal, wait=next_to_leave - start)

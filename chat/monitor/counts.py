"""Adding to the counts that all processes share."""

import threading
from collections import Counter
from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from django.db import connection
from django.utils import timezone

from chat.monitor.models import Count, Span
from market.core.database import lossy_transaction

_MOST_WRITES_IN_A_ROW = 4


class Name(StrEnum):
    """What is counted. The comments say what the label holds."""

    MESSAGES = "messages"
    UNCLEAR = "unclear"
    LATENCY = "latency"  # a histogram's bucket
    LATENCY_MICROSECONDS = "latency_us"
    WAIT = "wait"  # a histogram's bucket
    WAIT_MICROSECONDS = "wait_us"
    TOKENS = "tokens"  # cached, fresh, unknown or completion
    MISSES = "misses"  # the cause
    PASSED = "passed"  # the cause
    REFUSALS = "refusals"  # the cause
    PRIMINGS = "primings"  # the source
    PRIMING_MICROSECONDS = "priming_us"
    PRIMING_TOKENS = "priming_tokens"


class Key(NamedTuple):
    name: str
    tier: str = ""
    label: str = ""


_pending: Counter[Key] = Counter()
_guard = threading.Lock()
_writing = False


def add(amounts: Mapping[Key, int]) -> None:
    """One thread of a process writes at a time, and takes along what others brought meanwhile.

    So a flood makes few writes, and a busy database holds up one thread rather than all.
    """
    global _writing
    with _guard:
        _pending.update(amounts)
        if _writing:
            return
        _writing = True
    for left in reversed(range(_MOST_WRITES_IN_A_ROW)):
        with _guard:
            batch = +_pending
            _pending.clear()
        written = False
        try:
            write(batch, timezone.now())
            written = True
        finally:
            with _guard:
                # After the last round, the rest waits for the next caller.
                _writing = again = written and bool(_pending) and left > 0
        if not again:
            return


def write(amounts: Mapping[Key, int], moment: datetime) -> None:
    if not amounts:
        return
    starts = [(span.value, start_of(span, moment)) for span in Span]
    # Sorted, so that two writers lock their rows in the same order.
    rows = sorted((*start, *key, value) for start in starts for key, value in amounts.items())
    table = Count._meta.db_table
    # The ORM's upsert can only replace a value, not add to it.
    statement = (
        f"INSERT INTO {table} (span, start, name, tier, label, value)"
        f" VALUES {', '.join(['(%s, %s, %s, %s, %s, %s)'] * len(rows))}"
        " ON CONFLICT (span, start, name, tier, label)"
        f" DO UPDATE SET value = {table}.value + excluded.value"
    )
    with lossy_transaction(), connection.cursor() as cursor:
        cursor.execute(statement, [v if isinstance(v, int) else str(v) for r in rows for v in r])


def start_of(span: Span, moment: datetime) -> int:
    """Hours and days begin by the site's clock."""
    if span == Span.EVER:
        return 0
    start = timezone.localtime(moment).replace(second=0, microsecond=0)
    if span != Span.MINUTE:
        start = start.replace(minute=0)
    if span == Span.DAY:
        start = start.replace(hour=0, fold=0)
    return int(start.timestamp())

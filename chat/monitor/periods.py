"""The stretches of time that the staff page can show, and the counts within one."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from django.utils import dateformat, timezone

from chat.monitor.counts import Key, Name, start_of
from chat.monitor.models import Count, Span


@dataclass(frozen=True)
class Period:
    slug: str
    title: str
    span: Span
    columns: int
    time_format: str

    def starts(self, now: datetime) -> list[int]:
        """Oldest first. Stepping back from each start copes with days of 23 and 25 hours."""
        starts = [start_of(self.span, now)]
        while len(starts) < self.columns:
            starts.append(start_of(self.span, datetime.fromtimestamp(starts[-1] - 1, UTC)))
        return starts[::-1]

    def label(self, start: int) -> str:
        moment = datetime.fromtimestamp(start, timezone.get_current_timezone())
        return dateformat.format(moment, self.time_format)


PERIODS = {
    period.slug: period
    for period in (
        Period("hour", "1 hour", Span.MINUTE, 60, "H:i"),
        Period("day", "24 hours", Span.HOUR, 24, "D H:i"),
        Period("week", "7 days", Span.DAY, 7, "D j M"),
        Period("month", "30 days", Span.DAY, 30, "j M"),
    )
}
KEPT = {Span.MINUTE: timedelta(hours=2), Span.HOUR: timedelta(days=2), Span.DAY: timedelta(days=32)}


class Tally(Counter[Key]):
    def by_tier(self, name: Name) -> Counter[str]:
        return _summed((key.tier, value) for key, value in self.items() if key.name == name)

    def by_label(self, name: Name, tier: str | None = None) -> Counter[str]:
        return _summed(
            (key.label, value)
            for key, value in self.items()
            if key.name == name and tier in (None, key.tier)
        )


@dataclass(frozen=True)
class History:
    labels: list[str]
    columns: list[Tally]
    whole: Tally


def history(period: Period) -> History:
    starts = period.starts(timezone.now())
    found = History([period.label(start) for start in starts], [Tally() for _ in starts], Tally())
    rows = Count.objects.filter(span=period.span, start__gte=starts[0])
    for start, *key, value in rows.values_list("start", "name", "tier", "label", "value"):
        found.columns[bisect_right(starts, start) - 1][Key(*key)] += value
        found.whole[Key(*key)] += value
    return found


def totals() -> Tally:
    """Since the store began. Pruning never touches these."""
    rows = Count.objects.filter(span=Span.EVER).values_list("name", "tier", "label", "value")
    return Tally({Key(name, tier, label): value for name, tier, label, value in rows})


def _summed(pairs: Iterable[tuple[str, int]]) -> Counter[str]:
    sums: Counter[str] = Counter()
    for name, value in pairs:
        sums[name] += value
    return sums

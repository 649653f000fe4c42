"""Prometheus metrics. Counters come from the database, so every worker gives the same ones."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from typing import get_args

from prometheus_client import generate_latest
from prometheus_client.core import (
    CounterMetricFamily,
    GaugeMetricFamily,
    HistogramMetricFamily,
    Metric,
)
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from chat.hosted.report import report as hosted_report
from chat.local import tier as local
from chat.monitor.counts import Key, Name
from chat.monitor.periods import Tally, totals
from chat.monitor.queries import jobs_last_ran
from chat.tiers import Tier
from market.notices.outbox import waiting
from market.search import pending_count

TIERS = get_args(Tier)
BUCKETS = (0.025, 0.05, 0.1, 0.2, 0.3, 0.5, 0.8, 1, 1.5, 2, 3, 4, 6, 8, 10, 20, 40, float("inf"))
"""Some of `histogram.BOUNDS`."""
COUNTERS = (
    (Name.MESSAGES, "chat_messages", "Messages answered.", ("tier",)),
    (Name.UNCLEAR, "chat_not_understood", "Messages that were not understood.", ("tier",)),
    (Name.TOKENS, "chat_tokens", "Tokens read and written by the models.", ("tier", "kind")),
    (Name.MISSES, "chat_cache_misses", "Replies that read the prompt again.", ("tier", "cause")),
    (Name.PASSED, "chat_passed_over", "Messages that a tier left to the next.", ("tier", "cause")),
    (Name.REFUSALS, "chat_refusals", "Messages that were told to wait.", ("cause",)),
    (Name.PRIMINGS, "primings", "Primings of the local model's prompt.", ("source",)),
    (Name.PRIMING_TOKENS, "priming_tokens", "Tokens read while priming.", ()),
    (Name.PRIMING_MICROSECONDS, "priming_seconds", "Time spent priming.", ()),
)
# rate() misses the first event of a series that was not there as 0 before.
_FROM_ZERO = (
    *(Key(name, tier) for name in (Name.MESSAGES, Name.UNCLEAR) for tier in TIERS),
    Key(Name.REFUSALS, "", "rate"),
    *(Key(Name.PRIMINGS, "", source) for source in ("read", "snapshot")),
    Key(Name.PRIMING_TOKENS),
    Key(Name.PRIMING_MICROSECONDS),
)


class SiteCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        tally = totals()
        yield from _counters(tally)
        yield from _histograms(tally)
        yield from _local_gauges()
        yield from _hosted_gauges()
        yield _gauge("search_pending", "Listings that wait for an embedding.", pending_count())
        yield _gauge("mail_waiting", "Mail in the outbox.", waiting().count())
        ran = jobs_last_ran()
        yield _gauge("jobs_last_run_timestamp_seconds", "When jobs last ran, or 0.", _epoch(ran))


def exposition() -> bytes:
    return generate_latest(SiteCollector())


def _counters(tally: Tally) -> Iterator[Metric]:
    counts = sorted((dict.fromkeys(_FROM_ZERO, 0) | dict(tally)).items())
    for name, metric, meaning, labels in COUNTERS:
        family = CounterMetricFamily(f"parley_{metric}", meaning, labels=labels)
        unit = 1e6 if name == Name.PRIMING_MICROSECONDS else 1
        for key, value in counts:
            if key.name == name:
                family.add_metric(
                    [key.tier if n == "tier" else key.label for n in labels], value / unit
                )
        yield family


def _histograms(tally: Tally) -> Iterator[Metric]:
    latency = HistogramMetricFamily(
        "parley_chat_reply_seconds", "Time to a reply.", labels=["tier"]
    )
    for tier in TIERS:
        seconds = tally[Key(Name.LATENCY_MICROSECONDS, tier)] / 1e6
        latency.add_metric([tier], _cumulative(tally.by_label(Name.LATENCY, tier)), seconds)
    yield latency
    yield HistogramMetricFamily(
        "parley_chat_queue_seconds",
        "Time in the local model's queue.",
        buckets=_cumulative(tally.by_label(Name.WAIT)),
        sum_value=tally[Key(Name.WAIT_MICROSECONDS)] / 1e6,
    )


def _local_gauges() -> Iterator[Metric]:
    status = local.status()
    yield _state("local", status["state"], ("off", "loading", "priming", "warm", "error"))
    yield _gauge("local_prefix_tokens", "Tokens in the cached prompt.", status["prefix_tokens"])
    yield _gauge("local_waiting", "Messages in the queue.", status.get("waiting", 0))
    yield _gauge("local_active", "Messages being answered.", status.get("active", 0))


def _hosted_gauges() -> Iterator[Metric]:
    hosted = hosted_report()
    yield _state("hosted", hosted.state, ("off", "ready", "parked"))
    until = _epoch(hosted.until)
    yield _gauge("hosted_parked_until_timestamp_seconds", "When it is tried again, or 0.", until)
    alerts = sum(model.alert for model in hosted.models)
    yield _gauge("hosted_models_failing", "Models that only the operator can mend.", alerts)
    yield _gauge("hosted_calls_today", "Calls since 00:00 UTC.", hosted.calls_today)
    yield _gauge("hosted_budget", "Calls allowed a day; 0 is no limit.", hosted.budget)
    if hosted.quota:
        yield _gauge("hosted_quota_remaining", "Free calls left today.", hosted.quota.remaining)


def _cumulative(counts: Mapping[str, int]) -> list[tuple[str, float]]:
    return [
        (floatToGoString(bound), sum(n for high, n in counts.items() if float(high) <= bound))  # type: ignore[no-untyped-call]
        for bound in BUCKETS
    ]


def _state(tier: str, state: str, states: tuple[str, ...]) -> Metric:
    family = GaugeMetricFamily(f"parley_{tier}_state", "1 for the present state.", labels=["state"])
    for each in states:
        family.add_metric([each], each == state)
    return family


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"parley_{name}", meaning, value)


def _epoch(moment: datetime | None) -> float:
    return moment.timestamp() if moment else 0

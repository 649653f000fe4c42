"""What the staff page says about one period."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from chat.monitor import charts
from chat.monitor.charts import Chart, Series, count, seconds, share
from chat.monitor.counts import Key, Name
from chat.monitor.histogram import percentile
from chat.monitor.periods import History, Tally

# Each maps what is counted to its name and tone, from the bottom of a column up.
Parts = Mapping[str, tuple[str, str]]
TIERS: Parts = {
    "hosted": ("Hosted", "ink"),
    "local": ("Local", "calm"),
    "keyword": ("Keyword", "alarm"),
}
TOKENS: Parts = {
    "cached": ("Cached", "calm"),
    "fresh": ("Fresh", "alarm"),
    "unknown": ("Not reported", "ink"),
}
REFUSALS: Parts = {"rate": ("Sent too fast", "calm")}
SOURCES: Parts = {"read": ("Read", "calm"), "snapshot": ("From a snapshot", "ink")}
_MEANINGS = {
    Name.PASSED: {
        "parked": "Left alone after a limit or repeated failures.",
        "budget": "The day's PARLEY_HOSTED_BUDGET was spent.",
        "share": "The visitor's PARLEY_HOSTED_SHARE was spent.",
        "quota": "The service's quota ran out.",
        "limit": "The service asked for fewer calls a minute.",
        "account": "The service refused the key, or wants payment.",
        "model": "The service cannot use the model that is named.",
        "refused": "The service declined that one message.",
        "invalid": "The model's reply could not be used.",
        "busy": "The queue was too long to start in time.",
        "timeout": "No answer in time.",
        "loading": "The model was still loading.",
        "down": "The model process had stopped.",
        "length": "The message had more tokens than the model is given.",
        "left": "The visitor left before the answer.",
        "error": "The log has the details.",
    },
    Name.MISSES: {"evicted": "The model server had lost it, to a restart or to other work."},
}
"""The tiers' words for what went wrong, put in the operator's. An unknown word stands alone."""


@dataclass(frozen=True)
class Cause:
    tier: str
    name: str
    meaning: str
    count: int
    most: int


def report(history: History) -> dict[str, Any]:
    whole = history.whole
    return {
        "overall": _figures(whole, None),
        "by_tier": [
            {"name": name, **_figures(whole, tier)}
            for tier, (name, _) in TIERS.items()
            if whole[Key(Name.MESSAGES, tier)]
        ],
        "tier_chart": _stacked(history, [c.by_tier(Name.MESSAGES) for c in history.columns], TIERS),
        "latency_chart": _durations(history, Name.LATENCY),
        "token_chart": _by_label(history, Name.TOKENS, TOKENS),
        "wait_chart": _durations(history, Name.WAIT),
        "refusal_chart": _by_label(history, Name.REFUSALS, REFUSALS),
        "priming_chart": _by_label(history, Name.PRIMINGS, SOURCES),
        "misses": _causes(whole, Name.MISSES),
        "passed": _causes(whole, Name.PASSED),
    }


def _figures(tally: Tally, tier: str | None) -> dict[str, str]:
    latency, tokens = tally.by_label(Name.LATENCY, tier), tally.by_label(Name.TOKENS, tier)
    messages = tally.by_label(Name.MESSAGES, tier).total()
    return {
        "messages": count(messages),
        "median": seconds(percentile(latency, 0.5)),
        "p95": seconds(percentile(latency, 0.95)),
        "cached": share(tokens["cached"], tokens["cached"] + tokens["fresh"]),
        "unclear": share(tally.by_label(Name.UNCLEAR, tier).total(), messages),
    }


def _by_label(history: History, name: Name, parts: Parts) -> Chart:
    return _stacked(history, [column.by_label(name) for column in history.columns], parts)


def _stacked(history: History, columns: list[Counter[str]], parts: Parts) -> Chart:
    sums = {part: sum(column[part] for column in columns) for part in parts}
    known = sum(n for part, n in sums.items() if part != "unknown")
    series = [
        Series(
            name,
            tone,
            [column[part] for column in columns],
            count(sums[part]) + ("" if part == "unknown" else f" ({share(sums[part], known)})"),
        )
        for part, (name, tone) in parts.items()
        if sums[part]
    ]
    return charts.bars(history.labels, series)


def _durations(history: History, name: Name) -> Chart:
    columns = [column.by_label(name) for column in history.columns]
    series = [
        Series(
            title,
            tone,
            [percentile(column, rank) for column in columns],
            seconds(percentile(history.whole.by_label(name), rank)),
        )
        for title, tone, rank in (("Median", "ink", 0.5), ("95th percentile", "alarm", 0.95))
    ]
    return charts.lines(history.labels, series)


def _causes(tally: Tally, name: Name) -> list[Cause]:
    """A tier that is switched off is passed over by every message, which is no news."""
    found = [(key, n) for key, n in tally.most_common() if key.name == name and key.label != "off"]
    return [
        Cause(key.tier, key.label, _MEANINGS[name].get(key.label, ""), n, most=found[0][1])
        for key, n in found
    ]

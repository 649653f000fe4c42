"""Playing cases against contenders, and the row of figures that each earns."""

import statistics
import sys
from collections.abc import Mapping
from dataclasses import dataclass

from chat import router
from chat.evaluation.playing import Result, Say, p95, play
from chat.evaluation.sandbox import talking_to
from chat.evaluation.scoring import Json
from chat.router import Chooser


@dataclass(frozen=True)
class Row:
    name: str
    seconds: list[float]
    right: int
    fresh_tokens: float
    cached_tokens: float
    written_tokens: float

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def p95(self) -> float:
        return p95(self.seconds)


def row(name: str, results: list[Result], *, end_to_end: bool = False) -> Row:
    usage = [result.reply["usage"] for result in results]
    made = Row(
        name,
        [r.seconds for r in results] if end_to_end else [u["model_seconds"] for u in usage],
        sum(not result.mistake for result in results),
        statistics.median(u["prompt_tokens"] - u["cached_tokens"] for u in usage),
        statistics.median(u["cached_tokens"] for u in usage),
        statistics.median(u["completion_tokens"] for u in usage),
    )
    print(f"{name}: {made.right}/{len(results)}, median {made.median:.3f} s", file=sys.stderr)
    return made


def as_tier(name: str, chooser: Chooser) -> Say:
    """Its choices are carried out and judged as Parley's are."""
    router.TIERS[name] = chooser
    return talking_to(name)


def take_turns(contenders: Mapping[str, Say], cases: list[Json]) -> dict[str, list[Result]]:
    """All play one case before any plays the next, so that a drift in speed hits them alike."""
    results: dict[str, list[Result]] = {name: [] for name in contenders}
    for case in cases:
        for name, say in contenders.items():
            results[name].append(play(case, say))
    return results

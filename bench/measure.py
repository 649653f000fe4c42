"""Playing cases against one contender, and the row of figures that it earns."""

import statistics
import sys
from dataclasses import dataclass

from chat import router
from chat.evaluation.playing import Result, play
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
        return sorted(self.seconds)[round(0.95 * (len(self.seconds) - 1))]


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


def contend(name: str, chooser: Chooser, cases: list[Json]) -> Row:
    """Only the model's time is counted. Its choice is carried out and judged as Parley's is."""
    router.TIERS[name] = chooser
    try:
        return row(name, [play(case, talking_to(name)) for case in cases])
    finally:
        del router.TIERS[name]

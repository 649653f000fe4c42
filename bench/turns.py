"""Playing cases against contenders in turns, and the row of figures that each earns."""

import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from bench.figures import table
from chat.evaluation.playing import Result, p95, play
from chat.evaluation.scoring import Json
from e2e.site import Site

Player = Callable[[Json], Result]

_REST_SECONDS = 0.03
"""For the last contender's threads to stop spinning, which would slow the next."""


@dataclass(frozen=True)
class Row:
    name: str
    results: Sequence[Result]

    @property
    def seconds(self) -> list[float]:
        return [result.seconds for result in self.results]

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)

    @property
    def right(self) -> str:
        return f"{sum(not result.mistake for result in self.results)}/{len(self.results)}"


def unrepeated(cases: Iterable[Json]) -> list[Json]:
    """No timed message has been sent before it, so a memory of replies could flatter nobody.

    Conversations come last, since the turns that lead up to their message may be cases too.
    """
    kept, sent = [], set[str]()
    for case in sorted(cases, key=lambda case: bool(case.get("before"))):
        before = [message.casefold() for message in case.get("before", ())]
        if case["say"].casefold() not in {*sent, *before}:
            kept.append(case)
            sent.update(before, [case["say"].casefold()])
    return kept


def through_http(site: Site, ids: Mapping[str, int] | None = None) -> Player:
    """With the listings' ids by SKU, a conversation starts on the page that its case names."""

    def player(case: Json) -> Result:
        page = ids[case["viewing"]] if ids and case.get("viewing") else None

        def say(message: str, conversation: str | None) -> Json:
            reply = site.say(message, conversation, None if conversation else page)
            if reply["tier"] != "local":
                raise SystemExit(f"The local model did not answer {message!r}:\n{site.log()}")
            return reply

        return play(case, say)

    return player


def take_turns(contenders: Mapping[str, Player], cases: Sequence[Json]) -> list[Row]:
    """All play one case before any plays the next, so that a drift in speed hits them alike."""
    results: dict[str, list[Result]] = {name: [] for name in contenders}
    for number, case in enumerate(cases):
        for name in list(contenders)[:: -1 if number % 2 else 1]:
            time.sleep(_REST_SECONDS)
            results[name].append(contenders[name](case))
    return [Row(name, each) for name, each in results.items()]


def timings(rows: Sequence[Row], *, judged: bool = True) -> str:
    """Each row's median is also given as a multiple of the first row's."""

    def cells(row: Row) -> dict[str, str]:
        usage = [result.reply["usage"] for result in row.results]
        tokens = {
            "Fresh tokens": [u["prompt_tokens"] - u["cached_tokens"] for u in usage],
            "Cached": [u["cached_tokens"] for u in usage],
            "Written": [u["completion_tokens"] for u in usage],
        }
        return {
            "": row.name,
            **({"Right": row.right} if judged else {"Messages": str(len(usage))}),
            "Median": f"{row.median:.3f} s",
            "p95": f"{p95(row.seconds):.3f} s",
            "Ratio": f"{row.median / rows[0].median:.2f}",
            "Model alone": f"{statistics.median(u['model_seconds'] for u in usage):.3f} s",
            **{name: f"{statistics.median(counts):.0f}" for name, counts in tokens.items()},
        }

    lines = [cells(row) for row in rows]
    return table(list(lines[0]), (list(line.values()) for line in lines))

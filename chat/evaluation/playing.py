"""Playing cases through any way of talking to the chat, and summing up."""

import json
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from chat.evaluation.scoring import Json, mistake

OWN_CASES = Path(__file__).parent / "cases.jsonl"

Say = Callable[[str, str | None], Json]
"""Takes a message and a conversation's token; gives the reply in the API's form."""


class _Expected(BaseModel, strict=True):
    action: str
    first: list[str] = []
    listings: list[str] = []
    shown: list[int] = []
    min_price: float = 0
    max_price: float | None = None


class _Expect(_Expected):
    action: str = ""
    all: list[_Expected] = []
    forbidden: list[str] = Field([], alias="not")


class _Case(BaseModel, strict=True):
    say: str
    expect: _Expect
    before: list[str] = []
    group: str = ""


@dataclass(frozen=True)
class Result:
    case: Json
    reply: Json
    mistake: str
    seconds: float


def read_cases(path: Path) -> list[Json]:
    """Raises ValueError, naming the line, when the file is not a list of cases."""
    data = path.read_bytes()
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    cases = []
    for number, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                cases.append(_checked(json.loads(line)))
        except ValueError as error:
            raise ValueError(f"line {number}: {error}") from error
    return cases


def _checked(case: Json) -> Json:
    try:
        _Case.model_validate(case)
    except ValidationError as error:
        first = error.errors()[0]
        raise ValueError(f"{'.'.join(map(str, first['loc'])) or 'case'}: {first['msg']}") from None
    if not {"action", "all", "not"} & set(case["expect"]):
        raise ValueError('"expect" needs "action", "all" or "not"')
    return case


def evenly_spread(cases: list[Json], count: int) -> list[Json]:
    count = min(count, len(cases))
    return [cases[i * len(cases) // count] for i in range(count)]


def play(case: Json, say: Say) -> Result:
    conversation, shown = None, list[Json]()
    for message in case.get("before", ()):
        reply = say(message, conversation)
        conversation, shown = reply["conversation"], reply["cards"] or shown
    started = time.perf_counter()
    reply = say(case["say"], conversation)
    seconds = time.perf_counter() - started
    return Result(case, reply, mistake(case["expect"], reply, shown), seconds)


def summary(results: list[Result]) -> Json:
    seconds = sorted(result.seconds for result in results)
    return {
        "right": sum(not result.mistake for result in results),
        "cases": len(results),
        "median_s": round(statistics.median(seconds), 3),
        "p95_s": round(seconds[round(0.95 * (len(seconds) - 1))], 3),
    }

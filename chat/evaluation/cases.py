"""Reading a file of labelled cases. The format is in docs/training.md."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, Field, ValidationError

from chat.evaluation.scoring import Json

OWN_CASES = Path(__file__).with_suffix(".jsonl")
CONVERSATIONS = OWN_CASES.with_name("conversations.jsonl")
TOWN_CATALOG = OWN_CASES.with_name("town.csv")
T = TypeVar("T")


class _Expected(BaseModel, strict=True):
    action: str
    first: list[str] = []
    within: list[str] = []
    includes: list[str] = []
    listings: list[str] = []
    shown: list[int] = []
    first_shown: list[int] = []
    reply_has: list[str] = []
    draft_has: list[str] = []
    draft_lacks: list[str] = []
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
    viewing: str | None = None
    group: str = ""


def read_cases(path: Path) -> list[Json]:
    """Raises ValueError, naming the line, when the file is not a list of cases."""
    data = path.read_bytes()
    text = data.decode(json.detect_encoding(data))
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


def evenly_spread(cases: list[T], count: int) -> list[T]:
    count = min(count, len(cases))
    return [cases[i * len(cases) // count] for i in range(count)]

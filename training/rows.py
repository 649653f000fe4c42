"""The labelled messages in `data/`. Check them with: python -m training.rows [FILE ...]"""

import random
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from chat.language.words import words
from chat.local.commands import Command, parse, render
from chat.local.engine.constraint import Constraint
from market.core.amounts import find_numbers
from training.placeholders import draw

DATA = Path(__file__).parent / "data"
VALIDATION_SHARE = 25
"""One message in this many is never trained on."""
SUBJECTS = {
    "-": "",
    "ON": "listing",
    "MINE": "own listing",
    "AFTER": "search",
    "COMPARE": "comparison",
    "WHICH": "choice",
    "SELLING": "sale",
    "STYLE": "look",
}
_PLACEHOLDER = re.compile(r"\{([a-z]+2?)\}")


@dataclass(frozen=True)
class Row:
    subjects: tuple[str, ...]
    """The contexts in which its label holds."""
    about: str | None
    """The context's own text."""
    message: str
    label: str
    source: str = ""
    whole: bool = True
    """False when only the label's beginning is known."""

    @property
    def held_out(self) -> bool:
        """Decided by the message's words, so adding rows moves no other across the split."""
        return zlib.crc32(" ".join(words(self.message)).encode()) % VALIDATION_SHARE == 0

    def filled(self, values: dict[str, str]) -> tuple[str, list[Command]]:
        commands = parse(fill(self.label, values).replace(" ;; ", "\n"))
        return fill(self.message, values), [_with_bare_sums(command) for command in commands]


def fill(text: str, values: dict[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda match: values.get(match[1], match[0]), text)


def can_be_written(message: str, commands: list[Command]) -> bool:
    constraint = Constraint(message, tuple(re.findall(r"\bL[0-9]+\b", message)))
    return constraint.complete(constraint.advance(constraint.start, render(commands).encode()))


def read_rows(paths: Iterable[Path] = ()) -> list[Row]:
    return [_row(line, where) for where, line in _lines(paths)]


def faults(paths: Iterable[Path] = ()) -> Iterator[str]:
    """Some values do not suit some rows, so a row is at fault only when three draws fail."""
    chance = random.Random(0)
    draws = [draw(chance) for _ in range(3)]
    for where, line in _lines(paths):
        try:
            row = _row(line, where)
            if unknown := set(_PLACEHOLDER.findall(line)) - set(draws[0]):
                raise ValueError(f"There is no placeholder {unknown.pop()!r}.")
            if not any(can_be_written(*row.filled(values)) for values in draws):
                raise ValueError("A span or an amount is not in the message as typed.")
        except ValueError as error:
            yield f"{where}: {error} {line}"


def _lines(paths: Iterable[Path]) -> Iterator[tuple[str, str]]:
    for path in [path.resolve() for path in paths] or sorted(DATA.rglob("*.tsv")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            yield f"{path.parent.name}/{path.name}:{number}", line


def _row(line: str, where: str) -> Row:
    context, message, label = line.split("\t")
    names, colon, about = context.partition(":")
    kinds = list(SUBJECTS) if names == "*" else names.split("/")
    if not set(kinds) <= set(SUBJECTS):
        raise ValueError(f"{names!r} is not a context.")
    subjects = tuple(SUBJECTS[kind] for kind in kinds)
    return Row(subjects, about.strip() if colon else None, message, label, where.partition(":")[0])


def _with_bare_sums(command: Command) -> Command:
    """The model leaves out a sum's currency, which code reads from the message."""

    def bare(value: str) -> str:
        numbers = find_numbers(value)
        is_one_sum = len(numbers) == 1 and numbers[0].end - numbers[0].start == len(value)
        return numbers[0].figure if is_one_sum else value

    return command.with_values(bare(v) if p.takes == "amount" else v for p, v in command.parts())


if __name__ == "__main__":
    found = list(faults(map(Path, sys.argv[1:])))
    print(*found, f"{len(found)} rows are at fault.", sep="\n")
    sys.exit(bool(found))

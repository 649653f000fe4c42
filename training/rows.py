"""The labelled messages in `data/`, and their split into training and validation."""

import zlib
from dataclasses import dataclass
from pathlib import Path

from chat.language.words import words
from chat.local.commands import Command, parse

DATA = Path(__file__).parent / "data"
VALIDATION_SHARE = 20
"""One message in this many is never trained on."""


@dataclass(frozen=True)
class Row:
    message: str
    commands: tuple[Command, ...]
    near_border: bool = False
    """From `data/borders`: written to tell easily confused commands apart."""

    @property
    def held_out(self) -> bool:
        """Decided by the message's words, so adding rows moves no other across the split."""
        return zlib.crc32(" ".join(words(self.message)).encode()) % VALIDATION_SHARE == 0


def read_rows() -> list[Row]:
    rows = []
    for path in sorted(DATA.rglob("*.tsv")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            try:
                message, label = line.split("\t")
                commands = tuple(parse(label.replace(" ;; ", "\n")))
                rows.append(Row(message, commands, path.parent.name == "borders"))
            except ValueError as error:
                raise ValueError(f"{path.name}, line {number}: {error}") from error
    return rows

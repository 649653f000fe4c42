"""What an import did, or would do."""

from collections.abc import Iterable
from dataclasses import dataclass, field

ROWS_NAMED = 5


@dataclass(frozen=True, order=True)
class Skipped:
    row: int
    reason: str


@dataclass
class Report:
    created: int = 0
    updated: int = 0
    """Products that matched a listing, whether or not they changed it."""
    skipped: list[Skipped] = field(default_factory=list)
    notes: dict[str, list[int]] = field(default_factory=dict)
    """What was imported otherwise than it was written, with the rows that it concerns."""

    def note(self, text: str, rows: Iterable[int] = ()) -> None:
        self.notes.setdefault(text, []).extend(rows)

    def add(self, other: "Report") -> None:
        self.created += other.created
        self.updated += other.updated
        self.skipped += other.skipped
        for text, rows in other.notes.items():
            self.note(text, rows)

    def sentences(self) -> list[str]:
        return [f"{_naming(sorted(set(rows)))}{text}" for text, rows in self.notes.items()]


def _naming(rows: list[int]) -> str:
    if not rows:
        return ""
    more = f" and {len(rows) - ROWS_NAMED:,} more" if len(rows) > ROWS_NAMED else ""
    return f"Row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:ROWS_NAMED]))}{more}: "


def quoted(cell: str) -> str:
    text = " ".join(cell[:200].split())
    return f"“{text[:40]}{'…' * (len(text) > 40)}”"

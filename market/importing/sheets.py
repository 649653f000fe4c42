"""A grid of cells, whichever kind of file holds it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from market.core.errors import Refused

Record = tuple[int, list[str]]
"""A row's cells, with its number as a spreadsheet shows it."""


class UnreadableFile(Refused):
    """Nothing can be imported. The message names the cause."""


@dataclass(frozen=True)
class Sheet:
    """One way to read a file: a workbook's sheet, or text split at one separator."""

    start: list[Record]
    """The first rows, among which the header is."""
    records: Callable[[], Iterator[Record]]
    name: str = ""
    separator: str = ""
    encoding: str = ""
    ends_mid_line: bool = False


START_ROWS = 60

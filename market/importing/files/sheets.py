"""A grid of cells, whichever kind of file holds it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from market.core.errors import Refused

Record = tuple[int, list[str]]
"""A row's cells, with its number as a spreadsheet shows it."""

# Where the list separator is not the comma, a spreadsheet starts cells at these as well.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=['" \xa0]*[=+\-@＝＋－＠])"""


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


def guard(cell: str) -> str:
    """An apostrophe keeps a spreadsheet from running a cell, and comes off again on import."""
    return re.sub(_CELL_START + _FORMULA, "'", cell)


def unguard(cell: str, *, throughout: bool = True) -> str:
    """Shops guard only a cell's first character."""
    return re.sub(f"{_CELL_START if throughout else '^'}'{_FORMULA}", "", cell)

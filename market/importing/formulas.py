"""An apostrophe keeps a spreadsheet from running a cell, and comes off again on import."""

import re

# Where the list separator is not the comma, a spreadsheet starts cells at these as well.
_CELL_START = r"(?:^|(?<=[;\t\r\n]))"
_FORMULA = r"""(?=['" \xa0]*[=+\-@＝＋－＠])"""


def guard(cell: str) -> str:
    return re.sub(_CELL_START + _FORMULA, "'", cell)


def unguard(cell: str, *, throughout: bool = True) -> str:
    """Shops guard only a cell's first character."""
    return re.sub(f"{_CELL_START if throughout else '^'}'{_FORMULA}", "", cell)

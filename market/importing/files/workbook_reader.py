"""A program that writes a workbook's cells as its owner sees them, one JSON row a line.

It is a process of its own, because a small crafted workbook can make a parser take any amount
of memory. It needs no Django, and when it fails it exits with a sentence for the seller.
"""

import json
import re
import resource
import sys
import unicodedata
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

import openpyxl

from market.importing.files.workbooks import DAMAGED, TOO_LARGE
from market.importing.limits import MAX_COLUMNS, MAX_WORKBOOK_MEGABYTES, MEGABYTE

MAX_MEMORY = 1000 * MEGABYTE
MAX_SHEETS = 20
LAST_ROW = 2**20


def main(path: Path, folder: Path) -> str | None:
    with suppress(ValueError, OSError):  # macOS refuses.
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY, MAX_MEMORY))
    try:
        with path.open("rb") as file:
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            _write([sheet for sheet in book.worksheets if sheet.sheet_state == "visible"], folder)
    except MemoryError:
        return TOO_LARGE
    except Exception:  # openpyxl lets through whatever its parsers raise.
        return DAMAGED
    return None


def _write(sheets: list[Any], folder: Path) -> None:
    room = MAX_WORKBOOK_MEGABYTES * MEGABYTE
    for position, sheet in enumerate(sheets[:MAX_SHEETS]):
        # Many programs declare a wrong size, and the rows past it would be lost.
        sheet.reset_dimensions()
        with (folder / f"{position:02}").open("w") as file:
            print(json.dumps(sheet.title), file=file)
            for number, row in enumerate(islice(sheet.iter_rows(), LAST_ROW), 1):
                cells = [_text(cell) for cell in row[:MAX_COLUMNS]]
                if any(cells):
                    room -= file.write(json.dumps([number, cells]) + "\n")
                # One long string can be shared by every cell.
                if room < 0:
                    raise MemoryError


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "\r")
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    style = cell.number_format or ""
    if re.fullmatch("0{2,20}", style) and isinstance(value, int):
        return f"{value:0{len(style)}}"
    if re.search(r"0\.00(?![0#])", style):
        value = round(value, 2)
    text = str(value) if isinstance(value, int) else f"{value:.15g}"
    # A further zero keeps 1.234 from passing for a thousand among prices with decimal commas.
    padding = "0" if text[-4:-3] == "." else ""
    return f"{text}{padding} {_unit(style)}".strip()


@lru_cache(maxsize=256)
def _unit(style: str) -> str:
    """A cell's currency is only in its format: `[$€-407] 0.00`, `0 "kr"` or `£0`."""
    style = style.partition(";")[0]
    if named := re.search(r"\[\$([^\]-]+)", style):
        return named[1]
    shown = re.sub(r"\[[^\]]*\]|[_*].|General", "", style)
    return "".join(
        char
        for char in shown
        if char.isalpha() or char == "%" or unicodedata.category(char) == "Sc"
    )


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))

"""Reads an xlsx workbook's cells as its owner sees them."""

import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any

from market.importing.archives import open_archive
from market.importing.limits import MAX_COLUMNS, MAX_WORKBOOK_MEGABYTES, MEGABYTE
from market.importing.sheets import START_ROWS, Record, Sheet, UnreadableFile

DAMAGED = "The file is not an xlsx workbook, or it is damaged. Save it again as xlsx or CSV."
MAX_SHEETS = 20
LAST_ROW = 2**20
# Sheets and their strings are read piece by piece. Any other part is held whole, as a tree.
STREAMED = re.compile(r"xl/(worksheets/[^/]+|sharedStrings)\.xml|xl/media/.*", re.IGNORECASE)
MAX_OTHER_BYTES = 20 * MEGABYTE
MAX_EXPANSION = 100

# It warns of each feature that it would not save again.
warnings.filterwarnings("ignore", module="openpyxl")


@contextmanager
def workbook_sheets(path: Path) -> Iterator[list[Sheet]]:
    # Imported late: it takes as long to load as a small CSV file takes to import.
    import openpyxl

    _check_size(path)
    with path.open("rb") as file:
        with _any_damage():
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        with closing(book):
            shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            yield [
                Sheet(list(islice(_records(each), START_ROWS)), partial(_records, each), each.title)
                for each in shown[:MAX_SHEETS]
            ]


def _check_size(path: Path) -> None:
    """The declared sizes can be trusted, because zipfile unpacks no more than they say."""
    with open_archive(path, DAMAGED) as archive:
        members = archive.infolist()
    if not any(member.filename == "[Content_Types].xml" for member in members):
        raise UnreadableFile("This is an archive or an ods file. Use a CSV, TSV or xlsx file.")
    size = sum(member.file_size for member in members)
    other = sum(member.file_size for member in members if not STREAMED.fullmatch(member.filename))
    plausible = MAX_OTHER_BYTES + MAX_EXPANSION * path.stat().st_size
    if size > min(plausible, MAX_WORKBOOK_MEGABYTES * MEGABYTE) or other > MAX_OTHER_BYTES:
        raise UnreadableFile(
            f"The workbook is too large once unpacked ({size // MEGABYTE:,} MB). Save it as CSV."
        )


@contextmanager
def _any_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise UnreadableFile(DAMAGED) from error


def _records(sheet: Any) -> Iterator[Record]:
    # Many programs declare a wrong size, and the rows past it would be lost.
    sheet.reset_dimensions()
    with _any_damage():
        for number, cells in enumerate(islice(sheet.iter_rows(), LAST_ROW), 1):
            yield number, [_text(cell) for cell in cells[:MAX_COLUMNS]]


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

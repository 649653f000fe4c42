"""Reads the cells that an import needs, and accounts for the rows that it passes over."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from market.core.text import one_line
from market.importing import limits
from market.importing.files.formats import open_sheets
from market.importing.files.sheets import Record, Sheet, UnreadableFile, unguard
from market.importing.parsing.attributes import find_columns
from market.importing.parsing.columns import (
    FIELDS,
    GATHERED,
    Choices,
    Layout,
    currency_mark,
    layout_of,
)
from market.importing.parsing.headers import find_header, first_rows, is_product
from market.importing.parsing.shops import PARLEY
from market.importing.report import Report, Skipped, quoted
from market.listings.attributes.schema import Schema

_PRICES_IN = re.compile(
    r"\b(?:(?:prices?|amounts?)(?: are)? in|currency\W{1,3})\s*([^\s.,)]+)", re.I
)
_SPLIT = "It has more cells than the header. Put quotes round a cell that holds the separator."


@dataclass(slots=True)
class Row:
    number: int
    cells: dict[str, str]
    """By field, and only for the fields that the file has."""
    fault: str = ""

    def __getitem__(self, name: str) -> str:
        return self.cells.get(name, "")


@dataclass
class Table:
    header: list[str]
    header_row: int
    """0 if the file has none."""
    first_rows: list[tuple[int, str]]
    layout: Layout
    separator: str
    currency: str
    """As a title above the header names it."""
    schema: Schema
    report: Report = field(default_factory=Report)
    """Of how the file was read, and of its rows that are not in `rows`."""
    rows: list[Row] = field(default_factory=list)
    """Left empty while the layout lacks a title or a price."""


def read_table(
    path: Path,
    choices: Choices | None = None,
    header_row: int | None = None,
    schema: Schema | None = None,
) -> Table:
    """`header_row` is 0 for a file without a header, and None to have it found.

    The columns of the fields in `schema` are read too.
    """
    try:
        with open_sheets(path) as sheets:
            return _read(sheets, choices or {}, header_row, schema or Schema())
    except OSError as error:
        raise UnreadableFile(f"Cannot read {path.name}: {error.strerror}.") from None


def _read(sheets: list[Sheet], choices: Choices, header_row: int | None, schema: Schema) -> Table:
    found = [(best, sheet) for sheet in sheets if (best := find_header(sheet, choices, header_row))]
    if not found and header_row:
        raise UnreadableFile(f"Row {header_row} is empty, or too far down to be the header.")
    if not found:
        raise UnreadableFile("The file is empty, or its first rows are not a table.")
    (_, start, header), sheet = max(found, key=lambda each: each[0].rank)
    layout = layout_of(header, [cells for number, cells in sheet.start if number > start], choices)
    find_columns(header, layout, choices, schema)
    above = " ".join(cell for number, cells in sheet.start if number < start for cell in cells)
    currency = next(filter(None, map(currency_mark, _PRICES_IN.findall(above))), "")
    headings = [one_line(heading)[:60] for heading in header]
    table = Table(headings, start, first_rows(sheet), layout, sheet.separator, currency, schema)
    if sheet.name and len(found) > 1:
        table.report.note(f"Only the sheet {quoted(sheet.name)} was read.")
    if layout.guessed and start and header_row is None:
        table.report.note(
            "It was taken as the header. If it is an item, choose no header.", [start]
        )
    for name in layout.guessed:
        heading = quoted(headings[layout.columns[name][0]])
        table.report.note(f"{FIELDS[name]}: taken from {heading}, by the look of its cells.")
    if not layout.missing:
        table.rows = _rows(sheet, _below(sheet, start, header, table.report), header, layout)
    is_legacy = sheet.encoding and not sheet.encoding.lower().startswith("utf")
    if is_legacy and not all(cell.isascii() for row in table.rows for cell in row.cells.values()):
        table.report.note(
            f"The file was read as {sheet.encoding}. If letters look wrong, save it as CSV UTF-8."
        )
    return table


def _rows(sheet: Sheet, records: Iterator[Record], header: list[str], layout: Layout) -> list[Row]:
    rows: list[Row] = []
    widths: Counter[int] = Counter()
    width = len(header)
    for number, cells in records:
        if len(rows) == limits.MAX_ROWS:
            raise UnreadableFile(f"The file has over {limits.MAX_ROWS:,} rows. Split it in parts.")
        width = len(cells)
        widths[width] += 1
        cells += [""] * (len(header) - width)
        row = Row(number, _pick(cells, layout))
        if sheet.separator and width > len(header) and _is_split(cells, header, sheet, layout):
            row.fault = _SPLIT
        rows.append(row)
    # Where other rows leave out their empty cells too, a short last row means nothing.
    if (
        sheet.ends_mid_line
        and width < len(header)
        and sum(widths[n] for n in range(len(header))) == 1
    ):
        rows[-1].fault = f"It has {width} of the header's {len(header)} cells, as if cut off."
    return rows


def _below(sheet: Sheet, start: int, header: list[str], report: Report) -> Iterator[Record]:
    for number, cells in sheet.records():
        if number == start or not "".join(cells).strip():
            continue
        if cells == header or _is_comment(cells, len(header) if sheet.separator else 0):
            report.note("It is a comment or the header again, so it was left out.", [number])
        elif number > start:
            yield number, cells
        elif is_product(cells):
            report.skipped.append(Skipped(number, f"It is above the header, which is row {start}."))
        else:
            report.note("It is above the header, so it was left out.", [number])


def _is_comment(cells: list[str], width: int) -> bool:
    """`#1 Dad mug, 4` is a product, and so is `#7, Lamp, 5`."""
    if not cells[0].startswith("#"):
        return False
    alone = all(cell.startswith("#") for cell in cells if cell.strip())
    return alone or (cells[0].startswith("# ") and width not in (0, len(cells)))


def _is_split(cells: list[str], header: list[str], sheet: Sheet, layout: Layout) -> bool:
    """A separator at the end of a row is harmless, unless `12,50` has pushed an empty cell out."""
    after_price = cells[layout.columns["price"][0] + 1]
    cut_price = sheet.separator == "," and re.fullmatch(
        r"[0-9]{2,3}(\.[0-9]+)?\D{0,4}", after_price
    )
    return bool("".join(cells[len(header) :]).strip() or cut_price)


def _pick(cells: list[str], layout: Layout) -> dict[str, str]:
    picked = {}
    for name, columns in layout.columns.items():
        if len(columns) == 1:
            cell = cells[columns[0]].strip()
        else:
            filled = [cells[at].strip() for at in columns if cells[at].strip()]
            cell = "\n".join(filled if name in GATHERED else filled[:1])
        if layout.shop is not PARLEY and not cell.isascii():
            cell = unicodedata.normalize("NFC", cell)
        picked[name] = unguard(cell, throughout=layout.shop is PARLEY) if "'" in cell else cell
    return picked

"""Finds the row that is a sheet's header, if it has one."""

from collections import Counter
from typing import NamedTuple

from market.core.text import one_line
from market.importing import limits
from market.importing.files.sheets import Sheet
from market.importing.parsing.columns import REQUIRED, Choices, headings_in, is_amount, layout_of

HEADER_WITHIN = 50
# Commas are in prices and in prose. These are seldom in every row by chance.
TELLING_SEPARATORS = ("\t", ";", "|")


class Header(NamedTuple):
    rank: tuple[int, ...]
    """Of the ways to read one file, the highest is taken."""
    row: int
    cells: list[str]


def find_header(sheet: Sheet, choices: Choices, wanted: int | None) -> Header | None:
    """The first row to name a title and a price, or else the fullest above the first product."""
    rows = [
        (number, cells)
        for number, cells in sheet.start[:HEADER_WITHIN]
        if "".join(cells).strip() and len(cells) <= limits.MAX_COLUMNS
    ]
    products = [(number, cells) for number, cells in rows if is_product(cells)]
    fit = len(products), sheet.separator in TELLING_SEPARATORS
    asked = headings_in(choices)
    found = []
    for number, cells in rows:
        if wanted not in (None, number):
            continue
        filled = [cell.strip().casefold() for cell in cells if cell.strip()]
        layout = layout_of(cells, [], {})
        named = len(layout.columns.keys() & set(REQUIRED))
        if not layout.missing and asked <= set(filled):
            # Of a workbook's sheets the first will do, but a separator has to fit best.
            return Header((2, len(layout.columns) if sheet.separator else 0), number, cells)
        has_asked = bool(asked) and asked <= set(filled)
        is_above = not products or (number < products[0][0] and len(filled) > 1)
        if wanted or has_asked or is_above or (named and len(filled) > 1 and not is_product(cells)):
            looks = len(filled) > 1, not cells[0].startswith("# "), named
            found.append(Header((has_asked, *looks, *fit, len(filled)), number, cells))
    if found or wanted or not rows:
        return max(found, key=lambda header: header.rank, default=None)
    widths = Counter(len(cells) for _, cells in products or rows)
    # In text, a row with more cells than the rest may have been split in the wrong place.
    width = widths.most_common(1)[0][0] if sheet.separator else max(widths)
    cells = [f"Column {at + 1}" for at in range(width)]
    return Header((False, width > 1, True, 0, *fit, width), 0, cells)


def is_product(cells: list[str]) -> bool:
    """It has an amount beside some words, as no header has."""
    amounts = [is_amount(cell) for cell in cells if cell.strip()]
    return any(amounts) and not all(amounts)


def first_rows(sheet: Sheet) -> list[tuple[int, str]]:
    """Those that could be the header, each by its number and first words."""
    rows = (
        (number, filter(str.strip, cells[:20])) for number, cells in sheet.start[:HEADER_WITHIN]
    )
    shown = ((number, one_line(", ".join(cell[:60] for cell in cells))) for number, cells in rows)
    return [(number, text[:60]) for number, text in shown if text]

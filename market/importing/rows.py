"""Checks each row of a table. A bad row is skipped with its reason; it never stops the rest."""

import re
from dataclasses import dataclass
from decimal import Decimal

from market.importing.table import COLUMNS, Table
from market.models import Listing
from market.money import parse_amount
from market.text import one_line, paragraphs

MAX_LENGTHS = {"sku": 100, "title": 120, "description": 5000, "category": 40, "pickup_place": 120}
AMOUNTS = {"price": "Price", "shipping_price": "Shipping price"}


@dataclass(frozen=True)
class Skipped:
    row: int
    reason: str


@dataclass(frozen=True)
class Row:
    number: int
    amounts: dict[str, Decimal | None]
    texts: dict[str, str]
    """Only the columns that the file has, so that an update leaves the others alone."""

    @property
    def key(self) -> tuple[str, str]:
        return listing_key(self.texts.get("sku", ""), self.texts["title"])


def listing_key(sku: str, title: str) -> tuple[str, str]:
    """Without a SKU the title stands in, so that importing a file twice adds nothing."""
    return ("SKU", sku) if sku else ("title", title.casefold())


def check_rows(table: Table) -> tuple[list[Row], list[Skipped]]:
    rows: dict[tuple[str, str], Row] = {}
    skipped = []
    decimal_mark = _decimal_mark(table)
    for number, cells in table.rows:
        try:
            row = _check_row(number, _by_column(table.header, cells), decimal_mark)
            if earlier := rows.get(row.key):
                raise ValueError(f"Row {earlier.number} has the same {row.key[0]}.")
            rows[row.key] = row
        except ValueError as error:
            skipped.append(Skipped(number, str(error)))
    return list(rows.values()), skipped


def _by_column(header: list[str], cells: list[str]) -> dict[str, str]:
    if any(cell.strip() for cell in cells[len(header) :]):
        raise ValueError(
            "It has more cells than the header. Put quotes round a cell that holds the separator."
        )
    # A short row may be a file cut off in the middle of a price.
    if any(name in COLUMNS for name in header[len(cells) :]):
        raise ValueError(f"It has {len(cells)} of the header's {len(header)} cells.")
    return {name: cell for name, cell in zip(header, cells, strict=False) if name in COLUMNS}


def _check_row(number: int, cells: dict[str, str], decimal_mark: str) -> Row:
    texts = {
        name: paragraphs(cell) if name == "description" else one_line(cell)
        for name, cell in cells.items()
    }
    if not texts["title"]:
        raise ValueError("The title is empty.")
    for name, limit in MAX_LENGTHS.items():
        if len(texts.get(name, "")) > limit:
            raise ValueError(f"The {name} is over {limit} characters long.")
    if texts.get("condition"):
        texts["condition"] = _condition(texts["condition"])
    if not texts["price"]:
        raise ValueError("The price is empty.")
    amounts = {
        name: _amount(label, texts.pop(name), decimal_mark)
        for name, label in AMOUNTS.items()
        if name in texts
    }
    return Row(number, amounts, texts)


def _amount(label: str, written: str, decimal_mark: str) -> Decimal | None:
    try:
        return parse_amount(written, decimal_mark=decimal_mark) if written else None
    except ValueError as error:
        raise ValueError(f"{label} “{written[:40]}”: {error}") from None


def _condition(written: str) -> str:
    value = re.sub(r"[\s_-]+", "_", written.casefold())
    if value not in Listing.Condition.values:
        known = ", ".join(Listing.Condition.values)
        raise ValueError(f"Condition “{written[:40]}” is not one of {known}.")
    return value


def _decimal_mark(table: Table) -> str:
    """The comma if the file's prices use it, and only it, before their cents."""
    column = table.header.index("price")
    prices = " ".join(cells[column] for _, cells in table.rows if column < len(cells))
    marks = set(re.findall(r"([.,])[0-9]{1,2}(?![0-9.,])", prices))
    return "," if marks == {","} else "."

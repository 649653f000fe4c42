"""Checks each product. A bad one is skipped with its reason, and never stops the rest."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from typing import Any

from market.core.text import one_line, paragraphs
from market.importing.files.sheets import UnreadableFile
from market.importing.parsing import shops, vocabulary
from market.importing.parsing.attributes import PREFIX
from market.importing.parsing.columns import FIELDS
from market.importing.parsing.markup import to_text, unescape
from market.importing.parsing.prices import Prices, PriceStep
from market.importing.parsing.products import Product, products_of
from market.importing.parsing.statuses import is_sold_out, may_be_opening_bid, status_of
from market.importing.parsing.table import Row, Table
from market.importing.report import Report, Skipped, quoted
from market.listings.models import MAX_DESCRIPTION, MAX_PLACE, MAX_SKU, MAX_TITLE, Listing

Status = Listing.Status

LONGEST_SHOP_TITLE = 255
TOTAL = re.compile(r"((grand|sub)[ -]?)?totals?( value| price)?:?|sum(me)?:?", re.I)
# A bare number is an entry in Google's or eBay's own list.
NO_CATEGORY = re.compile(r"[\W\d]*|uncategori[sz]ed|#.*", re.I)


class UnknownColumns(UnreadableFile):
    """The seller has to say which column is the title or the price."""


@dataclass(slots=True)
class Item:
    row: int
    sku: str
    values: dict[str, Any]
    """A listing's fields, only those that the file has, so that an update leaves the others."""
    category: tuple[str, ...] | None = None
    """From the widest to the narrowest. None if the file does not say."""
    status: str | None = None
    photos: str = ""
    exported_id: str = ""
    price_steps: list[PriceStep] | None = None
    """None if the file has no sale prices."""
    listing_id: int | None = None
    attributes: dict[str, str] = field(default_factory=dict)
    """The cells of a category's fields, and their values once the plan is made."""


def check_items(table: Table) -> tuple[list[Item], Report]:
    if missing := table.layout.missing:
        raise UnknownColumns(_no_column(missing, table.header))
    report = Report()
    report.add(table.report)
    checker = _Checker(table, report)
    items = []
    first_rows: dict[str, int] = {}
    first_ids: dict[str, int] = {}
    for product in products_of(table):
        try:
            item = checker.check(product)
            if item.exported_id and first_ids.setdefault(item.exported_id, item.row) != item.row:
                raise ValueError(
                    f"Row {first_ids[item.exported_id]} has the same parley_id. "
                    "Empty that cell in the row that is a new listing."
                )
            if item.sku and first_rows.setdefault(item.sku, item.row) != item.row:
                raise ValueError(f"Row {first_rows[item.sku]} has the same SKU.")
            items.append(item)
        except ValueError as error:
            report.skipped.append(Skipped(product.head.number, one_line(str(error))))
    return items, report


def _no_column(missing: list[str], header: list[str]) -> str:
    what = " or the ".join(FIELDS[name].lower() for name in missing)
    headings = ", ".join([quoted(heading) for heading in header if heading][:12])
    return f"Cannot tell which column is the {what}. The headings are {headings}."


class _Checker:
    def __init__(self, table: Table, report: Report) -> None:
        self._shop, self._report = table.layout.shop, report
        self._prices = Prices(table, report)
        self._attribute_columns = [n for n in table.layout.columns if n.startswith(PREFIX)]

    def check(self, product: Product) -> Item:
        head = product.head
        for row in product.rows:
            if row.fault:
                raise ValueError(row.fault if row is head else f"In row {row.number}: {row.fault}")
        title = one_line(self._text(head["title"]))
        if not title:
            raise ValueError("The title is empty.")
        if len(title) > LONGEST_SHOP_TITLE:
            raise ValueError(f"The title is over {LONGEST_SHOP_TITLE} characters long.")
        if self._shop is not shops.PARLEY and TOTAL.fullmatch(title):
            raise ValueError("It looks like a total, not an item.")
        if len(product.variants) > 1:
            in_stock = [row for row in product.variants if not is_sold_out(row, self._shop)]
            product = replace(product, variants=in_stock or product.variants)
        price = self._prices.of(product)
        status = status_of(product, self._shop, self._report)
        if price is None:
            if status in (None, Status.ACTIVE):
                raise ValueError("The price is empty. Write 0 or “free” to give it away.")
            status = Status.DRAFT
        elif status in (None, Status.ACTIVE) and may_be_opening_bid(head, self._shop, price):
            self._note(
                "Is this price an auction's opening bid? The file has no Format column to say, "
                "so it counts as unpublished.",
                head,
            )
            status = Status.DRAFT
        values = {"title": title, "price": price, **self._details(head)}
        self._shorten(values, head)
        photos = "\n".join([row["photos"] for row in product.rows if row["photos"]])
        category = self._category(head)
        item = Item(head.number, _sku(head), values, category, status, photos, head["listing"])
        item.attributes = {name: head[name] for name in self._attribute_columns}
        if "sale_price" in head.cells:
            item.price_steps = self._prices.later(product)
        if item.price_steps:
            self._note("The price will change by itself when its sale starts or ends.", head)
        return item

    def _details(self, head: Row) -> dict[str, Any]:
        values: dict[str, Any] = {}
        if "shipping_price" in head.cells:
            values["shipping_price"] = self._prices.shipping(head)
        if "description" in head.cells:
            values["description"] = paragraphs(self._text(head["description"]))
        if "pickup_place" in head.cells:
            values["pickup_place"] = one_line(self._text(head["pickup_place"]))
        if "condition" in head.cells:
            condition = vocabulary.condition_of(head["condition"]) if head["condition"] else ""
            if condition is None:
                known = ", ".join(str(label).lower() for label in Listing.Condition.labels)
                self._note(f"The condition was left out, as it is not one of {known}.", head)
            else:
                values["condition"] = str(condition)
        return values

    def _shorten(self, values: dict[str, Any], head: Row) -> None:
        if len(values["title"]) > MAX_TITLE and "description" in values:
            values["description"] = f"{values['title']}\n\n{values['description']}".strip()
        limits = {"title": MAX_TITLE, "description": MAX_DESCRIPTION, "pickup_place": MAX_PLACE}
        for name, limit in limits.items():
            if len(values.get(name, "")) > limit:
                values[name] = _cut(values[name], limit)
                self._note(f"The {FIELDS[name].lower()} was cut to {limit:,} characters.", head)

    def _category(self, head: Row) -> tuple[str, ...] | None:
        if "category" not in head.cells:
            return None
        cell = head["category"][:300]
        if self._shop is shops.PARLEY:
            return (one_line(cell),) if cell else ()
        cell = unescape(cell)
        if self._shop is shops.WOOCOMMERCE:
            cell = re.sub(r"(?<!\\),", ">", cell).replace("\\,", ",")
        elif self._shop is shops.SQUARESPACE:
            cell = re.sub("[,/]", ">", cell).replace("-", " ")
        elif self._shop is shops.EBAY:
            cell = re.sub(r" \([0-9]+\)$", "", cell)
        names = map(one_line, re.split(">|//|;", cell))
        return tuple(filter(_is_category, names))

    def _text(self, cell: str) -> str:
        return cell if self._shop is shops.PARLEY else to_text(cell)

    def _note(self, text: str, row: Row) -> None:
        self._report.note(text, [row.number])


def _is_category(name: str) -> bool:
    return not (vocabulary.is_placeholder(name) or NO_CATEGORY.fullmatch(name))


def _sku(head: Row) -> str:
    sku = one_line(head["sku"])
    if vocabulary.is_placeholder(sku):
        return ""  # Or the next file's "n/a" would overwrite this one's.
    if re.fullmatch(r"[0-9][.,][0-9]+E\+[0-9]+", sku):
        return ""  # A spreadsheet has rounded a long number, and many products now share it.
    if len(sku) <= MAX_SKU:
        return sku
    return f"{sku[: MAX_SKU - 13]}-{hashlib.sha256(sku.encode()).hexdigest()[:12]}"


def _cut(text: str, limit: int) -> str:
    kept = text[: limit - 1]
    space = kept.rfind(" ", limit - 25)
    return f"{(kept[:space] if space > 0 else kept).rstrip(' ,-|').rstrip()}…"

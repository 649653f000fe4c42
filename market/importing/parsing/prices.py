"""A product's price. One that is in doubt raises a ValueError, and is never guessed."""

import re
from datetime import date, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone

from market.core.currency import CURRENCY
from market.core.money import MAX_PRICE, parse_amount
from market.importing.parsing.columns import (
    AMOUNTS,
    FIELDS,
    currency_mark,
    is_store_currency,
    plain,
)
from market.importing.parsing.products import Product
from market.importing.parsing.table import Row, Table
from market.importing.parsing.vocabulary import is_no, is_placeholder
from market.importing.report import Report, quoted

FREE = re.compile(r"(free( to (a )?good home)?|gratis|gratuit|kostenlos)[!. ]*", re.I)
HAGGLING = re.compile(
    r"[ ,(/]*(o\.?[bn]\.?o\.?|or best offer|firm|each|ea\.?|neg\.?|negotiable|vb)\)?$", re.I
)
FREE_SHIPPING = re.compile("free (shipping|postage|delivery)|included", re.I)
_ONE_NUMBER = re.compile(r"\D{0,4}[0-9][0-9.,'\s]{0,20}\D{0,3}")
_CENTS = re.compile(r"([.,])[0-9]{1,2}(?![0-9.,])")
_ISO_DATE = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})")
LAST_DAY = date(9000, 1, 1)
"""A sale that lasts until then has no end."""
MAX_STEPS = 10


class PriceStep(NamedTuple):
    day: date
    old: Decimal
    new: Decimal


class Prices:
    def __init__(self, table: Table, report: Report) -> None:
        self._report = report
        self._marks = _possible_decimal_marks(table)
        self._currencies = {
            name: mark or table.currency for name, mark in table.layout.currencies.items()
        }
        self._today = timezone.localdate()
        self._known: dict[tuple[str, str], Decimal] = {}

    def later(self, product: Product) -> list[PriceStep]:
        """How its price moves after today, as its sales start and end."""
        sales = filter(
            None, (self._sale_days(row) for row in product.variants if row["sale_price"])
        )
        turns = {
            day for first, last in sales for day in (first, min(last, LAST_DAY) + timedelta(1))
        }
        days = sorted(day for day in turns if self._today < day <= LAST_DAY)[:MAX_STEPS]
        steps = []
        price = self.of(product) if days else None
        for day in days:
            then = self.of(product, day)
            if price is not None and then is not None and then != price:
                steps.append(PriceStep(day, price, then))
                price = then
        return steps

    def of(self, product: Product, day: date | None = None) -> Decimal | None:
        prices = []
        self._amount(product.head, "price")  # So that no variant is blamed for it.
        for row in product.variants:
            try:
                prices.append(self._of_variant(row, product.head, day or self._today))
            except ValueError as error:
                where = "" if row is product.head else f"In row {row.number}: "
                raise ValueError(f"{where}{error}") from None
        return min((price for price in prices if price is not None), default=None)

    def shipping(self, row: Row) -> Decimal | None:
        """None is for pickup only."""
        written = row["shipping_price"]
        if FREE.fullmatch(written) or FREE_SHIPPING.fullmatch(written):
            return parse_amount("free")
        if _ONE_NUMBER.fullmatch(written):
            return self._amount(row, "shipping_price")
        if not (is_placeholder(written) or is_no(written)):
            text = "The shipping is not an amount, so it is for pickup only."
            self._report.note(text, [row.number])
        return None

    def _amount(self, row: Row, name: str) -> Decimal | None:
        if not (written := row[name]):
            return None
        key = written, row["currency"] or self._currencies.get(name, "")
        if key not in self._known:
            try:
                self._known[key] = self._read(*key)
            except ValueError as error:
                label = FIELDS.get(name, name.capitalize())
                raise ValueError(f"{label} {quoted(written)}: {error}") from None
        return self._known[key]

    def _read(self, written: str, currency: str) -> Decimal:
        if FREE.fullmatch(written):
            return parse_amount("free")
        if len(written) < 60:
            written = HAGGLING.sub("", written) or written
        # With each mark in turn, so that an amount which either leaves in doubt is refused.
        amounts = [parse_amount(written, decimal_mark=mark) for mark in self._marks]
        if len(set(amounts)) > 1:
            raise ValueError("It could be read two ways. Write it with two decimal places or none.")
        if currency and not is_store_currency(currency_mark(currency) or currency):
            raise ValueError(f"Prices here are in {settings.PARLEY_CURRENCY}, not {currency[:20]}.")
        return amounts[0]

    def _of_variant(self, row: Row, head: Row, day: date) -> Decimal | None:
        price = self._amount(row, "price")
        if price is None and row is not head:
            price = self._amount(head, "price")
        if price is not None and (row["surcharge"] or head["discount"]):
            price = self._adjusted(price, row, head)
        # Shops write 0 for "no sale price".
        sale = None if is_placeholder(row["sale_price"]) else self._amount(row, "sale_price")
        is_lower = sale and (price is None or sale < price)
        if is_lower and (days := self._sale_days(row)) and days[0] <= day <= days[1]:
            if day == self._today:
                self._report.note("The sale price was used.", [head.number])
            return sale
        return price

    def _adjusted(self, price: Decimal, row: Row, head: Row) -> Decimal:
        """Wix prices a variant by a surcharge, and takes the product's discount off the sum."""
        if surcharge := row["surcharge"].replace("\N{MINUS SIGN}", "-"):
            size = self._amount(Row(row.number, {"surcharge": surcharge.lstrip("-")}), "surcharge")
            price += (size or 0) * (-1 if surcharge.startswith("-") else 1)
        if discount := self._amount(head, "discount"):
            mode = plain(head["discount_mode"])
            if mode not in ("percent", "amount"):
                raise ValueError("Its discount is neither a PERCENT nor an AMOUNT.")
            price -= price * discount / 100 if mode == "percent" else discount
            self._report.note("The sale price was used.", [head.number])
        if not 0 <= price <= MAX_PRICE:
            raise ValueError("With its surcharge and discount, the price is out of range.")
        return CURRENCY.rounded(price)

    def _sale_days(self, row: Row) -> tuple[date, date] | None:
        """The first and the last, or None if there is no sale."""
        if is_no(row["on_sale"]):
            return None
        first, _, last = row["sale_dates"].partition("/")
        try:
            start, end = _date(row["sale_start"] or first), _date(row["sale_end"] or last)
        except ValueError:
            text = "The sale's dates are not like 2031-12-31, so the regular price was used."
            self._report.note(text, [row.number])
            return None
        return start or date.min, end or date.max


def _date(text: str) -> date | None:
    if not text.strip():
        return None
    if not (found := _ISO_DATE.match(text.strip())):
        raise ValueError(text)
    return date(*map(int, found.groups()))


def _possible_decimal_marks(table: Table) -> str:
    """What the file's amounts put before their cents. With both, `1,200` is in doubt."""
    written = " ".join({row[name][:60] for row in table.rows for name in AMOUNTS})
    if marks := set(_CENTS.findall(written)):
        return "".join(sorted(marks))
    # Spreadsheets separate with semicolons where the comma is the decimal mark.
    return ".," if table.separator == ";" else "."

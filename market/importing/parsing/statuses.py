"""Whether a product is for sale, by its file's columns for sold, status and stock."""

import re
from decimal import Decimal

from market.importing.parsing import shops, vocabulary
from market.importing.parsing.products import Product
from market.importing.parsing.table import Row
from market.importing.report import Report
from market.listings.models import Listing

Status = Listing.Status

_COUNT = re.compile(r"([0-9]{1,9})([.,]0{1,2})?")


def status_of(product: Product, shop: shops.Shop, report: Report) -> str | None:
    """None if the file does not say. In doubt it is a draft, which its seller can still publish."""
    head = product.head
    if head["sold"] and (status := _by_sold_column(head, report)):
        return status
    statuses = [vocabulary.status_of(cell) for cell in head["status"].split("\n") if cell]
    if None in statuses:
        report.note("The status is not a known word, so it counts as unpublished.", [head.number])
        return Status.DRAFT
    for status in (Status.SOLD, Status.WITHDRAWN, Status.DRAFT, Status.HELD):
        if status in statuses:
            return status
    if head["visibility"].casefold() == "hidden":
        report.note("It is hidden from the shop, so it counts as unpublished.", [head.number])
        return Status.DRAFT
    if "stock" in head.cells and all(is_sold_out(row, shop) for row in product.variants):
        report.note("It is out of stock, so it counts as unpublished.", [head.number])
        return Status.DRAFT
    return Status.ACTIVE if statuses else None


def may_be_opening_bid(head: Row, shop: shops.Shop, price: Decimal) -> bool:
    """Some of eBay's files do not say which listings are auctions."""
    is_unsaid = shop is shops.EBAY and not head["format"] and head["price"] != head["buy_now"]
    return is_unsaid and price <= 1


def _by_sold_column(row: Row, report: Report) -> str | None:
    """People fill it with a tick, a date, a price, a buyer's name or a count."""
    sold = row["sold"]
    gone, stocked = _COUNT.fullmatch(sold), _COUNT.fullmatch(row["stock"])
    some_are_left = gone and stocked and int(gone[1]) < int(stocked[1])
    if some_are_left or vocabulary.is_not_sold(sold):
        return None
    if vocabulary.is_yes(sold) or vocabulary.status_of(sold) == Status.SOLD:
        return Status.SOLD
    if any(map(str.isdigit, sold)):
        report.note("The Sold column has a date or a number, so it counts as sold.", [row.number])
        return Status.SOLD
    report.note("The Sold column is not a yes or a no, so it counts as unpublished.", [row.number])
    return Status.DRAFT


def is_sold_out(row: Row, shop: shops.Shop) -> bool:
    """Shopify writes 0 also for what it does not count, and for what it sells regardless."""
    sells_regardless = row["oversell"].casefold() == "continue" or vocabulary.is_yes(
        row["oversell"]
    )
    if shop is shops.SHOPIFY and (sells_regardless or not row["tracker"]):
        return False
    if shop is shops.FEED and row["stock"]:
        return not vocabulary.can_be_ordered(row["stock"])
    return any(map(vocabulary.is_none_left, row["stock"].split("\n")))

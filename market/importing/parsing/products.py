"""Folds the rows of variants and pictures into the product that they belong to."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from market.importing.parsing import shops
from market.importing.parsing.table import Row, Table
from market.importing.report import quoted

MAX_GROUPED = 500


@dataclass(slots=True)
class Product:
    head: Row
    rows: list[Row]
    """All of them, the head included."""
    variants: list[Row]
    """Those that can be bought. The cheapest gives the price."""


def products_of(table: Table) -> Iterator[Product]:
    shop = table.layout.shop
    if shop is shops.WOOCOMMERCE:
        return _by_parent(table.rows)
    if shop is shops.SQUARESPACE:
        return _by_position(table.rows)
    if shop is shops.EBAY:
        for row in table.rows:
            _settle_auction(row)
    if "group" in table.layout.columns:
        return _by_handle(table.rows, head_is_variant=shop is shops.SHOPIFY)
    if shop is shops.ETSY:
        _forget_shared_skus(table.rows)
    return (Product(row, [row], [row]) for row in table.rows)


def _by_handle(rows: list[Row], *, head_is_variant: bool) -> Iterator[Product]:
    groups: dict[str | int, list[Row]] = {}
    for row in rows:
        groups.setdefault(row["group"] or row.number, []).append(row)
    for group in groups.values():
        head = next((row for row in group if row["title"]), group[0])
        if head_is_variant:
            variants = [row for row in group if row["price"]]
        else:
            others = (row for row in group if row is not head)
            variants = [row for row in others if row["price"] or row["stock"] or row["surcharge"]]
        yield Product(head, group, variants or [head])


def _by_position(rows: list[Row]) -> Iterator[Product]:
    """Squarespace writes a product's other variants below it, without a title."""
    groups: list[list[Row]] = []
    for row in rows:
        if groups and not row["title"] and row["id"] in ("", groups[-1][0]["id"]):
            groups[-1].append(row)
        else:
            groups.append([row])
    return (Product(group[0], group, group) for group in groups)


def _settle_auction(row: Row) -> None:
    """eBay's start price is the price of a fixed-price listing, and an auction's opening bid."""
    if re.search("[1-9]", row["buy_now"]):
        row.cells["price"] = row["buy_now"]
    elif row["format"].casefold() in ("auction", "chinese"):
        row.fault = (
            row.fault
            or "It is an auction, and an opening bid is no price. Give it a Buy It Now price."
        )


def _by_parent(rows: list[Row]) -> Iterator[Product]:
    """WooCommerce refers to a product by its SKU or as `id:42`, from anywhere in the file."""
    products: list[Product] = []
    named: dict[str, Product] = {}
    variations = []
    for row in rows:
        if "variation" in row["kind"].casefold() or (row["parent"] and not row["kind"]):
            variations.append(row)
            continue
        products.append(product := Product(row, [row], []))
        for name in filter(None, (row["code"], row["id"] and f"id:{row['id']}")):
            named.setdefault(_reference(name), product)
        if not row["sku"] and row["id"]:
            row.cells["sku"] = f"woo-{_reference(row['id'])}"
        if "description" in row.cells:
            row.cells["description"] = re.sub(r"\r?(?<!\\)\\n", "\n", row["description"])
    for row in variations:
        reference = _reference(row["parent"])
        if parent := named.get(reference) or named.get(f"id:{reference}"):
            parent.rows.append(row)
        else:
            row.fault = f"It is a variation of {quoted(row['parent'])}, which is not in the file."
            products.append(Product(row, [row], []))
    for product in products:
        priced = [row for row in product.rows[1:] if row["price"] or row["sale_price"]]
        enabled = [row for row in priced if row["status"].casefold() not in ("0", "false")]
        product.variants = enabled or priced or [product.head]
    for product in products:
        names = map(_reference, filter(None, product.head["members"].split(",")))
        members = (named[name] for name in names if name in named)
        rows_of_members = (row for each in members for row in each.variants)
        variants = list(islice(rows_of_members, MAX_GROUPED + 1))
        if len(variants) > MAX_GROUPED:
            product.head.fault = f"It groups over {MAX_GROUPED} products and variations."
        yield Product(product.head, product.rows, variants or product.variants)


def _reference(name: str) -> str:
    return "".join(name.split()).casefold().removesuffix(".0")


def _forget_shared_skus(rows: list[Row]) -> None:
    """Etsy lets any number of listings have the same SKU."""
    uses = Counter(row["sku"] for row in rows)
    for row in rows:
        if uses[row["sku"]] > 1:
            row.cells["sku"] = ""

"""What a seller sees of a file before it is imported, as JSON for `Import.preview`."""

from decimal import Decimal
from typing import Any

from market.core.money import format_price
from market.importing.parsing.attributes import PREFIX
from market.importing.parsing.columns import FIELDS
from market.importing.parsing.items import Item
from market.importing.parsing.table import Table
from market.importing.report import Report
from market.importing.services.albums import Album
from market.importing.services.batches import MOVES, first_status
from market.importing.services.importer import Plan
from market.listings.models import Category, Listing

SAMPLE_SIZE = 6
DETAILS = ("category", "condition", "pickup_place", "shipping_price")
"""With the title, description and price, all that a listing makes public."""


def preview_of(table: Table) -> dict[str, Any]:
    columns = table.layout.columns
    labels = {PREFIX + key: each.label for key, each in table.schema.attributes.items()}
    return {
        "kind": table.layout.shop.label,
        "header": table.header,
        "first_rows": table.first_rows,
        "category_fields": list(labels.items()),
        "columns": {"header_row": table.header_row}
        | {name: columns[name][0] for name in FIELDS | labels if name in columns}
        | {"photos": sorted(set(columns.get("photos", ())))},
    }


def sample_of(plan: Plan, rehearsal: Report) -> list[dict[str, Any]]:
    """The first items, and the first that would change a listing."""
    skipped = {each.row for each in rehearsal.skipped}
    names = {key: each.name for key, each in plan.schema.attributes.items()}
    later = [item for item in plan.items[SAMPLE_SIZE:] if item.row in rehearsal.replaced]
    return [
        _shown(item, plan.album, rehearsal.replaced.get(item.row, {}), item.row in skipped, names)
        for item in [*plan.items[:SAMPLE_SIZE], *later]
    ]


def _shown(
    item: Item, album: Album | None, old: dict[str, Any], is_skipped: bool, names: dict[str, str]
) -> dict[str, Any]:
    new = {name: _text(name, value) for name, value in item.values.items() if name in FIELDS}
    new["category"] = item.category[0] if item.category else ""
    was = {name: _text(name, value) for name, value in old.items() if name in FIELDS}
    if "category_id" in old:
        was["category"] = str(Category.objects.filter(pk=old["category_id"]).first() or "")
    if "status" in old:
        new["status"] = _text("status", MOVES[old["status"], item.status])
    new["sku"] = item.sku
    given = [(key, text) for key, text in item.attributes.items() if key in names]
    had = old.get("attributes", item.attributes)
    return {
        "row": item.row,
        "title": new["title"],
        "description": new.get("description", ""),
        "price": new["price"],
        "details": [[FIELDS[name], new[name]] for name in DETAILS if new.get(name)]
        + [[names[key], text] for key, text in given if text],
        "changes": [[FIELDS[name], text, new[name]] for name, text in was.items()]
        + [[names[key], had.get(key, ""), text] for key, text in given if had.get(key, "") != text],
        "photos": len(album.find(item)[0]) if album else 0,
        "outcome": "Skipped" if is_skipped else _outcome(item),
    }


def _text(name: str, value: Any) -> str:
    if isinstance(value, Decimal):
        return format_price(value)
    labels = {"condition": Listing.Condition, "status": Listing.Status}.get(name)
    return str(labels(value).label if labels and value else value or "")


def _outcome(item: Item) -> str:
    return "Update" if item.listing_id else _text("status", first_status(item))

"""Compares a batch of items with their listings, and writes what differs."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Max, Q, QuerySet
from django.utils import timezone

from market.importing.parsing.items import Item
from market.importing.report import CHANGES_KEPT, Report, Skipped
from market.importing.services.categories import category_ids
from market.importing.services.inserting import insert_listings
from market.importing.services.sales import plan_price_changes
from market.listings.attributes.values import merged
from market.listings.models import Category, Listing, Photo
from market.listings.photos import set_photos
from market.listings.places import position_fields
from market.listings.services import EDITABLE, going_public
from market.trade.models import Offer
from market.trade.services.offers import end_each

Status = Listing.Status

POSITION = tuple(position_fields(None))
WRITTEN = (
    *("sku", "title", "description", "price", "category", "condition", "pickup_place"),
    *("attributes", "shipping_price", "status", "published_at", "updated_at", *POSITION),
)
# Nothing leads back from withdrawn: the file may be older than the seller's decision.
MOVES: dict[tuple[str, str | None], str] = {
    (Status.DRAFT, Status.ACTIVE): Status.ACTIVE,
    (Status.EXPIRED, Status.ACTIVE): Status.ACTIVE,
    (Status.EXPIRED, None): Status.ACTIVE,
    (Status.ACTIVE, Status.DRAFT): Status.WITHDRAWN,
    (Status.ACTIVE, Status.WITHDRAWN): Status.WITHDRAWN,
    (Status.ACTIVE, Status.SOLD): Status.SOLD,
    (Status.EXPIRED, Status.SOLD): Status.SOLD,
    (Status.HELD, Status.DRAFT): Status.WITHDRAWN,
    (Status.HELD, Status.WITHDRAWN): Status.WITHDRAWN,
    (Status.HELD, Status.SOLD): Status.WITHDRAWN,
}
FIXED: dict[str, str] = {
    Status.RESERVED: "Its listing is reserved, so it was left as it is.",
    Status.SOLD: "Its listing is sold, so it was left as it is.",
    Status.REMOVED: "Its listing was removed by a moderator, so it was left as it is.",
}
HELD = "It is held for review, so buyers cannot see it yet. Its listing’s page says why."


@dataclass
class Changes:
    new: list[dict[str, Any]] = field(default_factory=list)
    edited: dict[Listing, str] = field(default_factory=dict)
    """Each with the status that it had."""
    confirmed: list[int] = field(default_factory=list)
    """A file that lists them renews them."""


def first_status(item: Item) -> str:
    """Of a new listing. What was held where it was exported has been approved by nobody."""
    return Status.DRAFT if item.status == Status.HELD else item.status or Status.ACTIVE


def rehearse_batch(items: list[Item], seller: User, report: Report) -> None:
    matched = [item for item in items if item.listing_id]
    report.created += len(items) - len(matched)
    if matched:
        # A category that is yet to be made differs from any that a listing has.
        ids = {item.category[0]: 0 for item in matched if item.category}
        ids |= Category.objects.filter(name__in=ids).values_list("name", "id")
        _compare(matched, seller, Listing.objects.all(), ids, report)


def save_batch(
    items: list[Item],
    seller: User,
    photos: dict[int, list[Photo]],
    report: Report,
    vouched_for: bool,
) -> None:
    """To be called in a transaction that holds the seller's lock."""
    ids = category_ids({item.category[0] for item in items if item.category})
    changes = _compare(items, seller, Listing.objects.select_for_update(no_key=True), ids, report)
    newest = Listing.objects.aggregate(pk=Max("pk"))["pk"] or 0
    insert_listings(changes.new, seller=seller)
    # An upsert, because bulk_update() builds a CASE for each field and is many times slower.
    Listing.objects.bulk_create(
        list(changes.edited), update_conflicts=True, update_fields=WRITTEN, unique_fields=["id"]
    )
    if vouched_for:
        written = {listing: was for listing, was in changes.edited.items() if listing.is_held}
    else:
        added = Listing.objects.filter(seller=seller, pk__gt=newest)
        written = changes.edited | dict.fromkeys(added, Status.DRAFT)
    _announce(written, items, seller, report)
    now = timezone.now()
    stale = Q(renewed_at__lt=now - timedelta(days=1)) | Q(reminded_at__isnull=False)
    Listing.objects.filter(stale, pk__in=changes.confirmed).update(renewed_at=now, reminded_at=None)
    skipped = {each.row for each in report.skipped}
    plan_price_changes([item for item in items if item.row not in skipped], seller)
    if gone := [
        listing.pk for listing in changes.edited if not (listing.is_for_sale or listing.is_held)
    ]:
        end_each(Offer.objects.filter(listing__in=gone))
    for item in items:
        if item.row in photos:
            _attach(item, seller, photos[item.row])


def _announce(written: dict[Listing, str], items: list[Item], seller: User, report: Report) -> None:
    if not (
        shown := {each: was for each, was in written.items() if each.is_public or each.is_held}
    ):
        return
    going_public.send(Listing, seller=seller, listings=shown)
    held = {key for each in shown if each.is_held for key in (each.pk, each.sku) if key}
    if rows := [item.row for item in items if (item.listing_id or item.sku) in held]:
        report.note(HELD, rows)


def _attach(item: Item, seller: User, photos: list[Photo]) -> None:
    bare = Listing.objects.filter(seller=seller, photos=None)
    if item.listing_id:
        listing = bare.filter(pk=item.listing_id, status__in=EDITABLE).first()
    else:
        listing = bare.filter(sku=item.sku).exclude(sku="").first()
    if listing:
        set_photos(listing=listing, photos=photos)


def _compare(
    items: list[Item],
    seller: User,
    listings: QuerySet[Listing],
    categories: dict[str, int],
    report: Report,
) -> Changes:
    matched = [item.listing_id for item in items if item.listing_id]
    by_id = {each.pk: each for each in listings.filter(pk__in=matched).order_by("id")}
    # Another import of the same file may have got there since the items were matched.
    skus = [item.sku for item in items if item.listing_id not in by_id]
    # The index is partial, and SQLite uses it only for a query that repeats its condition.
    with_sku = listings.filter(seller=seller, sku__in=skus).exclude(sku="")
    by_sku = {each.sku: each for each in with_sku}
    changes = Changes()
    now = timezone.now()
    for item in items:
        values = dict(item.values)
        if item.sku:
            values["sku"] = item.sku
        if item.category is not None:
            values["category_id"] = categories[item.category[0]] if item.category else None
        listing = by_id.get(item.listing_id or 0) or by_sku.get(item.sku)
        if item.attributes:
            values["attributes"] = merged(listing.attributes if listing else {}, item.attributes)
        if listing is None:
            changes.new.append({**values, "status": str(first_status(item))})
            report.created += 1
        elif not (different := _differences(listing, item, values, report)):
            report.updated += 1  # Left untouched, so that it is not indexed again.
        elif listing.status in FIXED:
            report.skipped.append(Skipped(item.row, FIXED[listing.status]))
        else:
            if listing.is_draft and "status" in different:
                listing.published_at = now
            if len(report.replaced) < CHANGES_KEPT:
                report.replaced[item.row] = {name: getattr(listing, name) for name in different}
            changes.edited[listing] = listing.status
            vars(listing).update(different)
            report.changed += 1
            report.updated += 1
        if listing and listing.is_for_sale:
            changes.confirmed.append(listing.pk)
    return changes


def _differences(
    listing: Listing, item: Item, values: dict[str, Any], report: Report
) -> dict[str, Any]:
    values["status"] = MOVES.get((listing.status, item.status), listing.status)
    if values["price"] is None and not listing.is_draft:
        del values["price"]
    if values.get("pickup_place") == listing.pickup_place and (
        listing.town or listing.status in FIXED
    ):
        # The same words stay in the same town, wherever the store has grown since.
        values = {name: value for name, value in values.items() if name not in POSITION}
    if listing.is_for_sale and values["status"] != Status.ACTIVE:
        report.note("The file says that it is not for sale, so it is taken off sale.", [item.row])
    elif values["status"] in (*FIXED, Status.WITHDRAWN) and item.status in (None, Status.ACTIVE):
        text = f"Its listing stays {listing.status}. An import does not put it back on sale."
        report.note(text, [item.row])
    return {name: value for name, value in values.items() if getattr(listing, name) != value}

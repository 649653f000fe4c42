"""Saves a table as one seller's listings, in batches, so that the site keeps working."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial

from django.contrib.auth.models import User
from django.db import connection, transaction

from market.core.errors import Refused
from market.importing.limits import OPERATOR, Allowance
from market.importing.parsing.attributes import Cells
from market.importing.parsing.items import Item, check_items
from market.importing.parsing.table import Table
from market.importing.report import Report
from market.importing.services import activity
from market.importing.services.albums import Album
from market.importing.services.batches import rehearse_batch, save_batch
from market.importing.services.categories import settle_categories
from market.importing.services.matching import match_items
from market.importing.services.photos import PhotoStore, note_missing_photos
from market.importing.services.sellers import check_active, known_or_new_seller, lock_active_seller
from market.listings.attributes.schema import Schema
from market.listings.models import Category, Listing, Photo
from market.listings.places import position_fields, resolve_all

BATCH_SIZE = 2000
BATCH_CHARACTERS = 1_000_000
BATCH_SECONDS = 3
"""Of reading photos."""
# SQLite has one writer, and a waiting one tries again only every 0.1 s.
PAUSE_SECONDS = 0.12
UNKNOWN_PLACE = (
    "The pickup place is no town or postcode that the site knows, so searches by distance will "
    "miss it. Write it like “Springfield, IL”."
)

Progress = Callable[[int, Report], None]
"""Told, inside each batch's transaction, how many items are done and what the batch did."""


@dataclass
class Batch:
    items: list[Item] = field(default_factory=list)
    photos: dict[int, list[Photo]] = field(default_factory=dict)
    """By row. They are stored already, and wait for their listing."""
    report: Report = field(default_factory=Report)


@dataclass
class Plan:
    seller: User
    items: list[Item]
    album: Album | None
    allowance: Allowance
    report: Report
    """What checking the file found, before anything is saved."""
    schema: Schema
    vouched_for: bool = False
    """By the operator, so that nothing in it is held for review."""


def import_listings(
    *,
    table: Table,
    seller_name: str,
    album: Album | None = None,
    dry_run: bool = False,
    screen: bool = False,
) -> Report:
    """The operator's import. Running it again finishes an interrupted one."""
    seller = known_or_new_seller(seller_name)
    plan = plan_import(table=table, seller=seller, album=album, allowance=OPERATOR)
    plan.vouched_for = not screen
    if dry_run:
        return rehearse(plan)
    if not seller.pk:
        defaults = {"password": seller.password}
        plan.seller, _ = User.objects.get_or_create(username=seller.username, defaults=defaults)
    carry_out(plan=plan, progress=lambda done, batch: plan.report.add(batch))
    plan.report.skipped.sort()
    return plan.report


def plan_import(*, table: Table, seller: User, album: Album | None, allowance: Allowance) -> Plan:
    check_active(seller)
    items, report = check_items(table)
    table.rows.clear()  # Or the file's text would be in memory twice.
    note_missing_photos(items, album, report)
    settle_categories(items, report, may_add=allowance.new_categories)
    _settle_attributes(items, table, report)
    _settle_places(items, report)
    match_items(items, seller, report)
    if allowance.listings is not None and (new := sum(not item.listing_id for item in items)):
        total = new + Listing.objects.filter(seller=seller).count()
        if total > allowance.listings:
            raise Refused(
                f"This would bring you to {total:,} listings, and imports stop at "
                f"{allowance.listings:,}. The site's operator can lift that limit for you."
            )
    return Plan(seller, items, album, allowance, report, table.schema)


def _settle_attributes(items: list[Item], table: Table, report: Report) -> None:
    cells = Cells(table.header, table.layout, table.schema)
    ids = dict(Category.objects.values_list("name", "pk"))
    for item in items:
        category = ids.get(item.category[0]) if item.category else None
        item.attributes = dict(cells.read(item.attributes, category, item.row, report))


def _settle_places(items: list[Item], report: Report) -> None:
    placed = [item for item in items if "pickup_place" in item.values]
    places = resolve_all(item.values["pickup_place"] for item in placed)
    fields = {text: position_fields(place) for text, place in places.items()}
    for item in placed:
        text = item.values["pickup_place"]
        item.values |= fields[text]
        if text and not places[text]:
            report.note(UNKNOWN_PLACE, [item.row])


def rehearse(plan: Plan) -> Report:
    report = Report()
    report.add(plan.report)
    for start in range(0, len(plan.items), BATCH_SIZE):
        rehearse_batch(plan.items[start : start + BATCH_SIZE], plan.seller, report)
    report.skipped.sort()
    return report


def carry_out(*, plan: Plan, progress: Progress, done: int = 0) -> None:
    marked = False
    try:
        for batch in _batches(plan, done):
            done += len(batch.items)
            more = done < len(plan.items)
            if more:
                marked = True
                activity.mark_importing()
            _save(batch, plan, partial(progress, done))
            if more and connection.vendor == "sqlite":
                time.sleep(PAUSE_SECONDS)
    finally:
        if marked:
            activity.mark_finished()


def _save(batch: Batch, plan: Plan, saved: Callable[[Report], None]) -> None:
    try:
        with transaction.atomic():
            lock_active_seller(plan.seller)
            save_batch(batch.items, plan.seller, batch.photos, batch.report, plan.vouched_for)
            saved(batch.report)
    finally:
        if stored := [photo.pk for each in batch.photos.values() for photo in each]:
            Photo.objects.filter(pk__in=stored, listing=None).delete()


def _batches(plan: Plan, done: int) -> Iterator[Batch]:
    store = PhotoStore(plan.album, plan.seller, plan.allowance.photos) if plan.album else None
    while done < len(plan.items):
        batch, characters, deadline = Batch(), 0, time.monotonic() + BATCH_SECONDS
        for item in plan.items[done : done + BATCH_SIZE]:
            batch.items.append(item)
            characters += len(item.values.get("description", ""))
            if store and (stored := store.store(item, batch.report)):
                batch.photos[item.row] = stored
            if characters > BATCH_CHARACTERS or (store and time.monotonic() > deadline):
                break
        done += len(batch.items)
        yield batch

"""Saves checked rows as one seller's listings."""

import time
from dataclasses import dataclass, field
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.text import slugify

from market.errors import Refused
from market.importing.rows import Row, Skipped, check_rows, listing_key
from market.importing.table import Table
from market.models import Category, Listing
from market.services.listings import EDITABLE

BATCH_SIZE = 500
# SQLite has one writer, and a waiting one tries again only every 0.1 s.
PAUSE_SECONDS = 0.12


@dataclass
class Report:
    created: int = 0
    updated: int = 0
    """Rows that matched a listing, whether or not they changed it."""
    skipped: list[Skipped] = field(default_factory=list)


def import_listings(*, table: Table, seller_name: str, dry_run: bool = False) -> Report:
    """In batches, so that the site keeps working. Running it again finishes an interrupted one."""
    rows, skipped = check_rows(table)
    report = Report(skipped=skipped)
    for start in range(0, len(rows), BATCH_SIZE):
        if start:
            time.sleep(PAUSE_SECONDS)
        with transaction.atomic():
            _save(rows[start : start + BATCH_SIZE], _seller(seller_name), report)
            transaction.set_rollback(dry_run)
    report.skipped.sort(key=lambda each: each.row)
    return report


def _seller(name: str) -> User:
    if known := User.objects.filter(username__iexact=name).first():
        return known
    seller = User(username=name)
    seller.set_unusable_password()
    try:
        seller.full_clean()
    except ValidationError:
        raise Refused(
            "The seller's name must be a username: up to 150 letters, digits and @.+-_ only."
        ) from None
    seller.save()
    return seller


def _save(rows: list[Row], seller: User, report: Report) -> None:
    categories = {category.name.casefold(): category for category in Category.objects.all()}
    skus = {row.texts.get("sku", "") for row in rows}
    own = Listing.objects.filter(seller=seller, sku__in=skus).order_by("id")
    existing = {listing_key(listing.sku, listing.title): listing for listing in own}
    new = []
    for row in rows:
        values: dict[str, Any] = {**row.texts, **row.amounts}
        if "category" in values:
            values["category_id"] = _category_id(values.pop("category"), categories)
        if (listing := existing.get(row.key)) is None:
            new.append(Listing(seller=seller, **values))
        elif _update(listing, values):
            report.updated += 1
        else:
            reason = "Its listing is reserved, sold or removed, so it was left as it is."
            report.skipped.append(Skipped(row.number, reason))
    report.created += len(Listing.objects.bulk_create(new))


def _update(listing: Listing, values: dict[str, Any]) -> bool:
    # An untouched row is not indexed or embedded again.
    if all(getattr(listing, name) == value for name, value in values.items()):
        return True
    editable = Listing.objects.filter(pk=listing.pk, status__in=EDITABLE)
    return bool(editable.update(**values, updated_at=timezone.now()))


def _category_id(name: str, known: dict[str, Category]) -> int | None:
    if not name:
        return None
    if name.casefold() not in known:
        slug = stem = slugify(name, allow_unicode=True)[:50] or "category"
        number = 1
        while Category.objects.filter(slug=slug).exists():
            number += 1
            slug = f"{stem}-{number}"
        known[name.casefold()] = Category.objects.create(name=name, slug=slug)
    return known[name.casefold()].pk

"""A seller's listings as a CSV file that imports back unchanged, and their photos as a zip."""

import csv
import io
import shutil
import zipfile
from contextlib import suppress
from decimal import Decimal
from typing import IO

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db.models import Prefetch, QuerySet

from market.core.currency import CURRENCY
from market.importing.files.sheets import guard
from market.importing.parsing.attributes import PREFIX
from market.importing.services.matching import GIVEN_SKU, exported_id
from market.listings.attributes.schema import Schema
from market.listings.models import Listing, Photo

HEADER = (
    *("sku", "title", "description", "price", "currency", "category", "condition"),
    *("pickup_place", "shipping_price", "status", "photos", "parley_id"),
)


def exported_listings(seller: User) -> QuerySet[Listing]:
    return Listing.objects.filter(seller=seller).exclude(status=Listing.Status.REMOVED)


def exported_photos(seller: User) -> QuerySet[Photo]:
    return _photographs().filter(listing__in=exported_listings(seller))


def write_listings(seller: User, file: IO[bytes]) -> int:
    listings = exported_listings(seller).select_related("category").order_by("id")
    listings = listings.prefetch_related(Prefetch("photos", _photographs()))
    # Without the byte order mark, Excel garbles every accent.
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    categories = exported_listings(seller).order_by().values_list("category", flat=True).distinct()
    keys = [attribute.key for attribute in Schema.read().of_any(categories)]
    writer.writerow([*HEADER, *(PREFIX + key for key in keys)])
    count = 0
    for listing in listings.iterator(chunk_size=500):
        given = (listing.attributes.get(key, "") for key in keys)
        writer.writerow(map(guard, [*_cells(listing), *given]))
        count += 1
    text.detach()
    return count


def write_photos(seller: User, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name in exported_photos(seller).values_list("image", flat=True).iterator():
            # The seller may remove one meanwhile.
            with (
                suppress(FileNotFoundError),
                default_storage.open(name) as photo,
                archive.open(name, "w") as member,
            ):
                shutil.copyfileobj(photo, member)


def _photographs() -> QuerySet[Photo]:
    """The demo's drawings could not be imported."""
    return Photo.objects.filter(image__endswith=".jpg")


def _cells(listing: Listing) -> list[str]:
    return [
        "" if GIVEN_SKU.fullmatch(listing.sku) else listing.sku,
        listing.title,
        listing.description,
        _amount(listing.price),
        settings.PARLEY_CURRENCY,
        listing.category.name if listing.category else "",
        listing.condition,
        listing.pickup_place,
        _amount(listing.shipping_price),
        # In other people's sheets, a bare "held" is a thing that is kept for a buyer.
        "held for review" if listing.is_held else listing.status,
        ", ".join(str(photo.image) for photo in listing.photos.all()),
        exported_id(listing.pk, listing.created_at),
    ]


def _amount(amount: Decimal | None) -> str:
    return "" if amount is None else CURRENCY.written(amount)

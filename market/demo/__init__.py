"""A small catalog, so that a new store has something to show."""

from pathlib import Path

from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.db import transaction

from market.importing.parsing.table import read_table
from market.importing.services.importer import import_listings
from market.listings.attributes.schema import Schema
from market.listings.attributes.services import add_standard_categories
from market.listings.models import Category, Listing, Photo
from market.listings.photos import new_photo_name

FOLDER = Path(__file__).parent
SELLER = "demo"


@transaction.atomic
def load_demo() -> int:
    """Returns the number of listings added, which is 0 for a store that has been used."""
    others = User.objects.exclude(is_superuser=True) | User.objects.filter(username__iexact=SELLER)
    if Listing.objects.exists() or Category.objects.exists() or others.exists():
        return 0
    add_standard_categories()
    table = read_table(FOLDER / "catalog.csv", schema=Schema.read())
    report = import_listings(table=table, seller_name=SELLER)
    for listing in Listing.objects.all():
        drawing = (FOLDER / "drawings" / f"{listing.sku}.svg").read_bytes()
        photo = Photo(listing=listing)
        photo.image.save(f"{new_photo_name()}.svg", ContentFile(drawing), save=False)
        photo.thumbnail = photo.image.name
        photo.save()
    return report.created

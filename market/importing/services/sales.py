"""Moves a listing's price on the days that its file's sale starts and ends."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from market.importing.models import PriceChange
from market.importing.parsing.items import Item
from market.listings.models import Listing
from market.listings.services import EDITABLE


def plan_price_changes(items: list[Item], seller: User) -> None:
    """For items that are saved. They take the place of those from an earlier file."""
    items = [item for item in items if item.price_steps is not None]
    PriceChange.objects.filter(listing__in=[i.listing_id for i in items if i.listing_id]).delete()
    skus = [item.sku for item in items if item.price_steps and not item.listing_id]
    own = Listing.objects.filter(seller=seller, sku__in=skus).exclude(sku="")
    ids = dict(own.values_list("sku", "id"))
    PriceChange.objects.bulk_create(
        PriceChange(listing_id=item.listing_id or ids[item.sku], **step._asdict())
        for item in items
        for step in item.price_steps or ()
    )


def change_due_prices() -> None:
    """One that is reserved or sold keeps its price until it is back on sale."""
    due = PriceChange.objects.filter(day__lte=timezone.localdate(), listing__status__in=EDITABLE)
    for change in list(due.order_by("day")):
        with transaction.atomic():
            listing = Listing.objects.filter(pk=change.listing_id, status__in=EDITABLE)
            is_free = listing.select_for_update(no_key=True).exists()
            if is_free and PriceChange.objects.filter(pk=change.pk).delete()[0]:
                listing.filter(price=change.old).update(price=change.new, updated_at=timezone.now())

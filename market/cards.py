"""A listing as the API reports it."""

from decimal import Decimal
from typing import Any

from django.conf import settings

from market.models import Listing


def card_json(listing: Listing) -> dict[str, Any]:
    cover = listing.cover
    return {
        "id": listing.pk,
        "sku": listing.sku,
        "title": listing.title,
        "price": _money(listing.price),
        "currency": settings.PARLEY_CURRENCY,
        "url": listing.get_absolute_url(),
        "description": listing.description,
        "category": listing.category.name if listing.category else None,
        "condition": listing.condition or None,
        "place": listing.pickup_place or None,
        "shipping_price": _money(listing.shipping_price),
        "status": listing.status,
        "photo": cover.thumbnail_url if cover else None,
    }


def _money(amount: Decimal | None) -> str | None:
    return None if amount is None else f"{amount:.2f}"

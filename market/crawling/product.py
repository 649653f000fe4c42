"""A listing as a schema.org Product."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest

from market.core.currency import CURRENCY
from market.core.http import absolute_url
from market.listings.models import Listing

SCHEMA = "https://schema.org"
AVAILABILITY: dict[str, str] = {
    Listing.Status.ACTIVE: "InStock",
    Listing.Status.RESERVED: "OutOfStock",
    Listing.Status.SOLD: "SoldOut",
}
CONDITIONS: dict[str, str] = {
    Listing.Condition.NEW: "NewCondition",
    Listing.Condition.LIKE_NEW: "UsedCondition",
    Listing.Condition.GOOD: "UsedCondition",
    Listing.Condition.FAIR: "UsedCondition",
    Listing.Condition.FOR_PARTS: "DamagedCondition",
}


def product_of(request: HttpRequest, listing: Listing) -> dict[str, Any]:
    """Of a public listing. What its seller did not state is left out."""
    url, currency = absolute_url(request, listing.get_absolute_url()), settings.PARLEY_CURRENCY
    offer: dict[str, Any] = {
        "@type": "Offer",
        "url": url,
        "price": CURRENCY.written(listing.price),
        "priceCurrency": currency,
        "availability": f"{SCHEMA}/{AVAILABILITY[listing.status]}",
    }
    if listing.condition:
        offer["itemCondition"] = f"{SCHEMA}/{CONDITIONS[listing.condition]}"
    if listing.seller.is_active:
        offer["seller"] = {"@type": "Person", "name": listing.seller.username}
    if listing.pickup_place:
        offer["availableAtOrFrom"] = {"@type": "Place", "name": listing.pickup_place}
    if listing.shipping_price is not None:
        rate = {"value": CURRENCY.written(listing.shipping_price), "currency": currency}
        offer["shippingDetails"] = {
            "@type": "OfferShippingDetails",
            "shippingRate": {"@type": "MonetaryAmount", **rate},
        }
    product = {
        "@context": SCHEMA,
        "@type": "Product",
        "name": listing.title,
        "url": url,
        "description": listing.description,
        "sku": listing.sku,
        "category": listing.category and listing.category.name,
        "image": [absolute_url(request, photo.url) for photo in listing.photos.all()],
        "offers": offer,
    }
    return {name: value for name, value in product.items() if value}

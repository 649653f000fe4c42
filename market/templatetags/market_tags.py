from decimal import Decimal

from django import template

from market.models import Listing
from market.money import format_price

register = template.Library()


@register.filter
def price(amount: Decimal | str | None) -> str:
    return "No price yet" if amount is None else format_price(Decimal(amount))


@register.filter
def shipping(listing: Listing) -> str:
    if listing.shipping_price is None:
        return "Pickup only"
    return f"Ships for {price(listing.shipping_price)}" if listing.shipping_price else "Ships free"

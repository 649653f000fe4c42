"""Preparing a checkout. Nothing is stored, and only a person at the page can place the order."""

from decimal import Decimal
from typing import Literal
from urllib.parse import urlencode

from django.conf import settings
from django.http import Http404
from django.urls import reverse
from pydantic import BaseModel

from market.api.authentication import ApiRequest
from market.api.fields import Body, Id, Item, Money, about
from market.api.routes import Routes
from market.core.errors import Refused
from market.core.http import absolute_url, visiting_user
from market.listings.access import visible_listing
from market.trade.access import own_open_order
from market.trade.services.checkout import quote_for
from market.trade.services.guards import obstacle

Delivery = Literal["pickup", "shipping"]

routes = Routes("Checkout")


class NewCheckout(Body):
    listing: Id = about("The listing’s id.")
    delivery: Delivery = "pickup"


class Checkout(BaseModel):
    status: Literal["requires_escalation"] = about("A person must confirm it.")
    continue_url: str = about("The page on which the buyer confirms.")
    listing: Item
    delivery: Delivery
    price: Money = about("The asking price, or with a token, what the seller accepted or offers.")
    shipping_price: Money | None
    total: Money
    currency: str


@routes.public("POST", "/checkouts")
def create_checkout(request: ApiRequest, fields: NewCheckout) -> Checkout:
    """Prepare a checkout for a person to confirm

    This buys and reserves nothing. Give the buyer `continue_url`, where they see the price, give
    their address and confirm. The order then appears among their orders.
    """
    listing, buyer = visible_listing(request, fields.listing), visiting_user(request)
    if not listing.is_public:
        raise Http404
    if order := own_open_order(request, listing):
        raise Refused(f"You already have an open order for this: order {order.pk}.")
    if reason := obstacle(listing, buyer):
        raise Refused(reason)
    shipped = fields.delivery == "shipping"
    if shipped and not listing.ships:
        raise Refused("The seller does not ship this, so it is for pickup.")
    price = quote_for(listing, buyer).price
    shipping = listing.shipping_price if shipped else None
    terms = urlencode({"seen": price, "delivery": fields.delivery})
    return Checkout(
        status="requires_escalation",
        continue_url=absolute_url(
            request, f"{reverse('trade:checkout', args=[listing.pk])}?{terms}"
        ),
        listing=Item(id=listing.pk, title=listing.title),
        delivery=fields.delivery,
        price=price,
        shipping_price=shipping,
        total=price + (shipping or Decimal(0)),
        currency=settings.PARLEY_CURRENCY,
    )

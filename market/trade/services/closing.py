"""Winding up the trade of a listing that is removed, or of someone who is banned or leaves."""

from contextlib import suppress

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q

from market.core.errors import Refused
from market.listings.models import Listing
from market.listings.queries import locked_listing
from market.trade.models import Offer, Role
from market.trade.queries import open_orders, orders_of
from market.trade.services.offers import end_each, end_offers
from market.trade.services.orders import decide_order


def has_open_orders(user: User) -> bool:
    return orders_of(user).filter(closed_at=None).exists()


@transaction.atomic
def close_listing_trade(*, listing: Listing) -> None:
    """Cancel its open order and end its offers. The caller then takes it off the market."""
    locked_listing(listing.pk)
    end_offers(listing=listing)
    for order in open_orders().filter(listing=listing):
        decide_order(order=order, step="cancel", note="The listing was removed.")


def lock_user_trade(user: User) -> None:
    """Lock all that they sell, bid on or have ordered, at once and so in order."""
    bid_on = Offer.objects.filter(buyer=user, status__in=Offer.LIVE).values("listing")
    ordered = open_orders().filter(buyer=user).values("listing")
    involved = Listing.objects.filter(Q(seller=user) | Q(pk__in=bid_on) | Q(pk__in=ordered))
    list(involved.order_by("pk").select_for_update(no_key=True).values_list("pk"))


@transaction.atomic
def close_user_trade(*, user: User) -> None:
    """An order that is handed over or disputed runs its course, since the item may have moved."""
    end_each(Offer.objects.filter(Q(buyer=user) | Q(listing__seller=user)))
    for order in orders_of(user).filter(closed_at=None).order_by("listing"):
        with suppress(Refused):
            decide_order(order=order, step="cancel", by=Role.SITE, note="An account was closed.")

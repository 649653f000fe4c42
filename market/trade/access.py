from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from market.core.http import signed_in_user, visiting_user
from market.listings.models import Listing
from market.trade.models import Offer, Order
from market.trade.queries import offers_of, orders_of


def own_order(request: HttpRequest, pk: int) -> Order:
    return get_object_or_404(orders_of(signed_in_user(request)), pk=pk)


def own_offer(request: HttpRequest, pk: int) -> Offer:
    return get_object_or_404(offers_of(signed_in_user(request)), pk=pk)


def own_open_order(request: HttpRequest, listing: Listing) -> Order | None:
    user = visiting_user(request)
    if user is None or listing.status != Listing.Status.RESERVED:
        return None
    return orders_of(user).filter(listing=listing, closed_at=None).first()

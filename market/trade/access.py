from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from market.access import signed_in_user
from market.models import Listing
from market.trade.models import Order
from market.trade.queries import orders_of


def own_order(request: HttpRequest, pk: int) -> Order:
    return get_object_or_404(orders_of(signed_in_user(request)), pk=pk)


def own_open_order(request: HttpRequest, listing: Listing) -> Order | None:
    if not request.user.is_authenticated or listing.status != Listing.Status.RESERVED:
        return None
    return orders_of(request.user).filter(listing=listing, status=Order.Status.RESERVED).first()

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from market.trade.models import Order


def orders_of(user: User) -> QuerySet[Order]:
    """What they are buying and selling."""
    return (
        Order.objects.filter(Q(buyer=user) | Q(listing__seller=user))
        .select_related("buyer", "listing__seller")
        .prefetch_related("listing__photos")
    )


def open_sales_count(seller: User) -> int:
    return Order.objects.filter(listing__seller=seller, status=Order.Status.RESERVED).count()

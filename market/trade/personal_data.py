from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from market.accounts.holdings import Holding, declare, delete, keep
from market.trade.leaving import erase_user_trade
from market.trade.models import Offer, Order, OrderEvent, PaymentInstructions, Review

ORDER = (
    *("id", "listing", "title", "buyer__username", "seller__username", "status"),
    *("price", "shipping_price", "payment", "pickup_place", "created_at", "closed_at"),
)
EVENT = ("order", "by", "status", "note", "created_at")
OFFER = (
    *("listing", "listing__title", "buyer__username", "listing__seller__username"),
    *("made_by", "amount", "note", "status", "created_at"),
)
REVIEW = ("order", "author__username", "subject__username", "rating", "text", "created_at")


def erase_what_they_wrote(users: QuerySet[User]) -> None:
    for user in users:
        erase_user_trade(user=user)


declare(
    Holding(User, "pk", erase_what_they_wrote),
    # Each side gets what it wrote, since the order's page shows the other's only for a time.
    Holding(Order, "buyer", keep, "purchases", (*ORDER, "address")),
    Holding(Order, "seller", keep, "sales", (*ORDER, "payment_instructions")),
    Holding(OrderEvent, "order__buyer", keep, "order_history", EVENT),
    Holding(OrderEvent, "order__seller", keep, "order_history", EVENT),
    Holding(Offer, "buyer", keep, "offers", OFFER),
    Holding(Offer, "listing__seller", keep, "offers", OFFER),
    Holding(Review, "author", keep, "reviews", REVIEW),
    Holding(
        Review, "subject", delete, "reviews", REVIEW, shown=Q(public_from__lte=Now(), hidden=False)
    ),
    Holding(PaymentInstructions, "seller", delete, "payment_instructions", ("text",)),
)

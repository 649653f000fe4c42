"""The other party keeps orders and offers, with their amounts and dates, but not the words."""

from django.db.models import Q
from django.db.models.functions import Now

from market.accounts.holdings import Holding, blank, declare, delete
from market.trade.models import Offer, Order, OrderEvent, PaymentInstructions, Review, Role

ORDER = (
    *("id", "listing", "title", "buyer__username", "seller__username", "status"),
    *("price", "shipping_price", "payment", "pickup_place", "created_at", "closed_at"),
)
# Each side gets what it wrote, since the order's page shows the other's only for a time.
PURCHASE = (*ORDER, "address")
SALE = (*ORDER, "payment_instructions")
EVENT = ("order", "by", "status", "note", "created_at")
OFFER = (
    *("listing", "listing__title", "buyer__username", "listing__seller__username"),
    *("made_by", "amount", "note", "status", "created_at"),
)
REVIEW = ("order", "author__username", "subject__username", "rating", "text", "created_at")
PUBLISHED = Q(public_from__lte=Now(), hidden=False)

declare(
    Holding(Order, "buyer", blank("address"), "purchases", PURCHASE),
    Holding(Order, "seller", blank("payment_instructions", "pickup_place"), "sales", SALE),
    *(
        Holding(OrderEvent, whose, blank("note", where=Q(by=role)), "order_history", EVENT)
        for whose, role in (("order__buyer", Role.BUYER), ("order__seller", Role.SELLER))
    ),
    *(
        Holding(Offer, whose, blank("note", where=Q(made_by=role)), "offers", OFFER)
        for whose, role in (("buyer", Role.BUYER), ("listing__seller", Role.SELLER))
    ),
    Holding(Review, "author", blank("text"), "reviews", REVIEW),
    Holding(Review, "subject", delete, "reviews", REVIEW, shown=PUBLISHED),
    Holding(PaymentInstructions, "seller", delete, "payment_instructions", ("text",)),
)

"""A seller's own words on how to pay them."""

from django.contrib.auth.models import User
from django.db import transaction

from market.trade.models import Order, PaymentInstructions
from market.trade.services.guards import checked_text


def instructions_of(seller: User) -> str:
    own = PaymentInstructions.objects.filter(seller=seller)
    return own.values_list("text", flat=True).first() or ""


def instructions_for(order: Order, user: User) -> str:
    """Not before the seller accepts, or anyone could read them by ordering and cancelling."""
    withheld = (Order.Status.RESERVED, Order.Status.CANCELLED, Order.Status.EXPIRED)
    shown = user.pk == order.buyer_id and order.status not in withheld
    return order.payment_instructions if shown else ""


@transaction.atomic
def set_instructions(*, seller: User, text: str) -> None:
    """Empty text removes them. What a buyer has already been shown never changes."""
    if text := checked_text(text, "Payment instructions"):
        PaymentInstructions.objects.update_or_create(seller=seller, defaults={"text": text})
    else:
        PaymentInstructions.objects.filter(seller=seller).delete()
    Order.objects.filter(
        seller=seller, status=Order.Status.RESERVED, payment=Order.Payment.INSTRUCTIONS
    ).update(payment_instructions=text)

"""An order's life: reserved at checkout, then collected or cancelled."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from market.errors import Refused
from market.models import Listing
from market.money import format_price
from market.queries import for_sale
from market.trade.models import Order

MAX_OPEN_ORDERS = 20


class Role(StrEnum):
    BUYER = "buyer"
    SELLER = "seller"
    OPERATOR = "operator"


@dataclass(frozen=True)
class Transition:
    name: str
    label: str
    by: tuple[Role, ...]
    source: Order.Status
    target: Order.Status
    listing_becomes: Listing.Status


TRANSITIONS = {
    transition.name: transition
    for transition in (
        Transition(
            name="collect",
            label="Mark collected",
            by=(Role.BUYER, Role.SELLER, Role.OPERATOR),
            source=Order.Status.RESERVED,
            target=Order.Status.COLLECTED,
            listing_becomes=Listing.Status.SOLD,
        ),
        Transition(
            name="cancel",
            label="Cancel order",
            by=(Role.BUYER, Role.SELLER, Role.OPERATOR),
            source=Order.Status.RESERVED,
            target=Order.Status.CANCELLED,
            listing_becomes=Listing.Status.ACTIVE,
        ),
    )
}


@transaction.atomic
def place_order(*, listing: Listing, buyer: User, shown_price: Decimal, note: str = "") -> Order:
    """Reserve the listing at the price that the buyer saw. Asking twice gives the same order."""
    if listing.seller_id == buyer.pk:
        raise Refused("This is your own listing, so you cannot buy it.")
    # The UPDATE is the check: however many buyers arrive together, it matches for only one.
    claimed = (
        for_sale()
        .filter(pk=listing.pk, price=shown_price)
        .update(status=Listing.Status.RESERVED, updated_at=timezone.now())
    )
    current = Listing.objects.get(pk=listing.pk)
    open_orders = Order.objects.filter(buyer=buyer, status=Order.Status.RESERVED)
    if not claimed:
        if own := open_orders.filter(listing=listing).first():
            return own
        if current.is_for_sale and current.price != shown_price:
            raise Refused(price_change_notice(shown_price, current.price))
        raise Refused("Sorry, this is no longer for sale. Nothing was ordered.")
    if open_orders.count() >= MAX_OPEN_ORDERS:
        raise Refused(
            f"You have {MAX_OPEN_ORDERS} orders awaiting pickup. Collect or cancel one first."
        )
    return Order.objects.create(
        listing=current, buyer=buyer, title=current.title, price=current.price, buyer_note=note
    )


def price_change_notice(old: Decimal, new: Decimal) -> str:
    return (
        f"The price has changed from {format_price(old)} to {format_price(new)}. "
        "Nothing is reserved until you confirm the new price."
    )


def role_of(user: User, order: Order) -> Role:
    """For an order that is known to be theirs."""
    return Role.BUYER if order.buyer_id == user.pk else Role.SELLER


def transitions_for(order: Order, role: Role) -> list[Transition]:
    return [t for t in TRANSITIONS.values() if t.source == order.status and role in t.by]


@transaction.atomic
def advance_order(*, order: Order, transition: Transition, role: Role) -> None:
    if role not in transition.by:
        raise Refused(f"The {role} cannot do that.")
    now = timezone.now()
    changed = Order.objects.filter(pk=order.pk, status=transition.source).update(
        status=transition.target, closed_at=now, closed_by=role
    )
    order.refresh_from_db()
    if not changed:
        raise Refused(f"This order is already {order.get_status_display().lower()}.")
    Listing.objects.filter(pk=order.listing_id).update(
        status=transition.listing_becomes, updated_at=now
    )


def leave_note(*, order: Order, role: Role, note: str) -> None:
    still_open = Order.objects.filter(pk=order.pk, status=Order.Status.RESERVED)
    if not still_open.update(**{f"{role}_note": note}):
        raise Refused("This order is closed, so its notes cannot be changed.")

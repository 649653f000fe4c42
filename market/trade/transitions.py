"""An order's life as one table: who may take each step, and when it happens by itself."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from market.listings.models import Listing
from market.trade.models import Order, Role

BUYER, SELLER, OPERATOR, SITE = Role.BUYER, Role.SELLER, Role.OPERATOR, Role.SITE
Status = Order.Status


@dataclass(frozen=True)
class Transition:
    step: str
    source: Order.Status
    target: Order.Status
    by: tuple[Role, ...]
    after: timedelta | None = None
    """How long the order waits in `source` before this happens by itself."""
    payments: tuple[Order.Payment, ...] = tuple(Order.Payment)
    """The orders that it applies to, so that a way to pay can have steps of its own."""


TRANSITIONS = (
    Transition("accept", Status.RESERVED, Status.ACCEPTED, (SELLER,)),
    Transition("cancel", Status.RESERVED, Status.CANCELLED, (BUYER, SELLER, OPERATOR, SITE)),
    Transition("expire", Status.RESERVED, Status.EXPIRED, (), after=timedelta(days=3)),

    Transition("hand_over", Status.ACCEPTED, Status.HANDED_OVER, (SELLER,)),
    Transition("complete", Status.ACCEPTED, Status.COMPLETED, (BUYER, OPERATOR)),
    Transition("cancel", Status.ACCEPTED, Status.CANCELLED, (BUYER, SELLER, OPERATOR, SITE)),
    Transition("dispute", Status.ACCEPTED, Status.DISPUTED, (BUYER, SELLER)),
    Transition("expire", Status.ACCEPTED, Status.EXPIRED, (), after=timedelta(days=14)),

    Transition(
        "complete", Status.HANDED_OVER, Status.COMPLETED, (BUYER, OPERATOR), timedelta(days=14)
    ),
    Transition("dispute", Status.HANDED_OVER, Status.DISPUTED, (BUYER, SELLER)),
    Transition("cancel", Status.HANDED_OVER, Status.CANCELLED, (OPERATOR,)),

    Transition("complete", Status.DISPUTED, Status.COMPLETED, (OPERATOR,)),
    Transition("cancel", Status.DISPUTED, Status.CANCELLED, (OPERATOR,)),
)  # fmt: skip

LISTING_BECOMES = {
    Status.COMPLETED: Listing.Status.SOLD,
    Status.CANCELLED: Listing.Status.ACTIVE,
    Status.EXPIRED: Listing.Status.ACTIVE,
}
"""The final statuses. In any other, the order holds its listing reserved."""


def listing_status_after(order: Order) -> Listing.Status:
    """Only its seller knows whether an item that was handed over has come back."""
    status = LISTING_BECOMES.get(Status(order.status), Listing.Status.RESERVED)
    if status == Listing.Status.ACTIVE and order.events.filter(status=Status.HANDED_OVER).exists():
        return Listing.Status.WITHDRAWN
    return status


def transitions_for(order: Order, role: Role) -> dict[str, Transition]:
    return {each.step: each for each in _leaving(order) if role in each.by}


def timed_transition(order: Order) -> Transition | None:
    return next((each for each in _leaving(order) if each.after), None)


def deadline(order: Order) -> datetime | None:
    """For an order that has only now reached its status."""
    timed = timed_transition(order)
    return timezone.now() + timed.after if timed and timed.after else None


def _leaving(order: Order) -> list[Transition]:
    return [t for t in TRANSITIONS if t.source == order.status and order.payment in t.payments]

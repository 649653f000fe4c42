"""Moving an order along the table of transitions, and the notes on it."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from market.accounts.queries import blocked_between
from market.core.errors import AlreadyDone, Refused
from market.core.permissions import check_actor
from market.listings.models import Listing
from market.listings.queries import lock_listing
from market.trade.models import Order, Role
from market.trade.services import notifications
from market.trade.services.disputes import call_operators
from market.trade.services.guards import check_impartial, checked_text, party
from market.trade.services.offers import end_offers
from market.trade.transitions import (
    LISTING_BECOMES,
    TRANSITIONS,
    Transition,
    deadline,
    listing_status_after,
    timed_transition,
    transitions_for,
)

MAX_NOTES = 30


def role_in(order: Order, user: User) -> Role:
    return party(user, buyer=order.buyer, seller=order.seller)


@transaction.atomic
def advance_order(*, order: Order, user: User, step: str, note: str = "") -> None:
    """Take a step as the order's buyer or seller."""
    lock(order)
    _take(order, step, role_in(order, user), note)


@transaction.atomic
def decide_order(*, order: Order, step: str, note: str = "", by: Role = Role.OPERATOR) -> None:
    """Take a step on the site's own authority. The caller has checked the permission."""
    lock(order)
    _take(order, step, by, note)


def judge_order(*, order: Order, operator: User, step: str, reason: str) -> None:
    """A member of staff's decision on other people's order. Both sides read the reason."""
    check_actor(operator, permission="trade.change_order")
    check_impartial(order, operator)
    if not checked_text(reason):
        raise Refused("Give a reason for the decision.")
    decide_order(order=order, step=step, note=reason)


def advance_overdue_orders() -> None:
    for order in Order.objects.filter(due_at__lte=timezone.now()).order_by("due_at"):
        with transaction.atomic():
            lock(order)
            timed = timed_transition(order)
            if timed and order.due_at and order.due_at <= timezone.now():
                _apply(order, timed, Role.SITE, "")


@transaction.atomic
def add_note(*, order: Order, user: User, note: str) -> None:
    lock(order)
    role = role_in(order, user)
    if not (note := checked_text(note)):
        raise Refused("Write a note first.")
    if not order.is_open:
        raise Refused("This order is closed, so it takes no more notes.")
    if order.status != Order.Status.DISPUTED and blocked_between(order.buyer, order.seller):
        raise Refused("The two of you cannot write to each other.")
    if order.events.filter(pk__in=order.events.order_by("-id")[:1], by=role, note=note).exists():
        return
    if order.events.filter(by=role, status="").count() >= MAX_NOTES:
        raise Refused(f"You can add {MAX_NOTES} notes to an order.")
    order.events.create(by=role, note=note)
    notifications.note_added(order, by=role)


def mark_seen(*, order: Order, user: User) -> None:
    """Writes only when there was news, so that reading an order takes no lock."""
    field = f"{role_in(order, user)}_has_news"
    if getattr(order, field):
        Order.objects.filter(pk=order.pk).update(**{field: False})
        order.refresh_from_db(fields=(field, "status", "due_at", "closed_at"))


def lock(order: Order) -> None:
    """Take the listing's lock, and read the order again behind it."""
    lock_listing(order.listing_id)
    order.refresh_from_db(from_queryset=Order.objects.select_related("buyer", "seller", "listing"))


def _take(order: Order, step: str, role: Role, note: str) -> None:
    if (transition := transitions_for(order, role).get(step)) is None:
        status = order.get_status_display().lower()
        error = AlreadyDone if _has_taken(order, step, role, note) else Refused
        raise error(f"This order is {status}, so the {role} cannot do that now.")
    note = checked_text(note)
    if transition.target == Order.Status.DISPUTED and not note:
        raise Refused("Say what went wrong, so that the operator can decide.")
    _apply(order, transition, role, note)


def _has_taken(order: Order, step: str, role: Role, note: str) -> bool:
    leads_here = any(each.step == step and each.target == order.status for each in TRANSITIONS)
    same = order.events.filter(status=order.status, by=role, note=checked_text(note))
    return leads_here and same.exists()


def _apply(order: Order, transition: Transition, role: Role, note: str) -> None:
    order.status = transition.target
    order.due_at = deadline(order)
    if transition.target in LISTING_BECOMES:
        order.closed_at = timezone.now()
        _release_listing(order)
    order.save(update_fields=("status", "due_at", "closed_at"))
    order.events.create(by=role, status=order.status, note=note)
    # Not at checkout, or anyone could end a listing's offers by ordering and cancelling.
    if transition.target == Order.Status.ACCEPTED:
        end_offers(listing=order.listing)
    notifications.order_changed(order, by=role)
    if transition.target == Order.Status.DISPUTED:
        call_operators(order=order)


def _release_listing(order: Order) -> None:
    status = listing_status_after(order)
    if status == Listing.Status.ACTIVE and not order.seller.is_active:
        status = Listing.Status.WITHDRAWN
    held = Listing.objects.filter(pk=order.listing_id, status=Listing.Status.RESERVED)
    held.update(status=status, updated_at=timezone.now())

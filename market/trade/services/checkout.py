"""Placing an order, on the terms that the buyer was shown."""

import hashlib
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from market.core.database import locked_user
from market.core.errors import Refused
from market.core.money import format_price
from market.core.text import one_line
from market.listings.models import Listing
from market.listings.queries import locked_listing
from market.rates.limits import count_request
from market.trade.models import MAX_ADDRESS, Offer, Order, Role
from market.trade.queries import live_offer, open_orders
from market.trade.services import notifications
from market.trade.services.guards import checked_text, obstacle
from market.trade.services.payment import instructions_of
from market.trade.transitions import deadline

MAX_OPEN_ORDERS = 20
MAX_ORDERS_PER_DAY = 50
NEW_FOR = timedelta(days=7)
MAX_RESERVED_WHILE_NEW = 3
"""An order takes its listing off sale, so a throwaway account could empty the site."""


@dataclass(frozen=True)
class Shipping:
    address: str
    shown_price: Decimal


@dataclass(frozen=True)
class Wording:
    """What a listing promises beside its prices."""

    title: str
    pickup_place: str
    details: str
    """A digest of the condition and the description."""

    @classmethod
    def of(cls, listing: Listing) -> "Wording":
        details = one_line(f"{listing.condition}: {listing.description}")
        digest = hashlib.sha256(details.encode()).hexdigest()[:16]
        return cls(one_line(listing.title), one_line(listing.pickup_place), digest)


@dataclass(frozen=True)
class Quote:
    price: Decimal
    offer: Offer | None = None
    """What sets the price, if anything: an accepted offer, or the seller's waiting one."""


def quote_for(listing: Listing, buyer: User | None) -> Quote:
    """What this visitor would pay for the item. An offer never makes it dearer."""
    return _quote(listing, live_offer(listing, buyer))


def _quote(listing: Listing, offer: Offer | None) -> Quote:
    seller_agrees = offer and (
        offer.status == Offer.Status.ACCEPTED or offer.made_by == Role.SELLER
    )
    if offer and seller_agrees and offer.amount <= listing.price:
        return Quote(offer.amount, offer)
    return Quote(listing.price)


@transaction.atomic
def place_order(
    *,
    listing: Listing,
    buyer: User,
    shown_price: Decimal,
    shown_wording: Wording | None = None,
    shipping: Shipping | None = None,
    payment: Order.Payment = Order.Payment.CASH,
    note: str = "",
) -> Order:
    """Reserve the listing, for pickup unless `shipping` is given. Asking twice gives one order."""
    note = checked_text(note)
    buyer = locked_user(buyer)
    listing = locked_listing(listing.pk)
    if reason := obstacle(listing, buyer):
        if own := open_orders().filter(listing=listing, buyer=buyer).first():
            return own
        raise Refused(reason)
    _check_limits(buyer)
    quote = _quote(listing, offer := live_offer(listing, buyer))
    if changes := changed_terms(listing, quote, shown_price, shipping, shown_wording):
        raise Refused(changes)
    order = Order(
        listing=listing,
        buyer=buyer,
        seller=listing.seller,
        offer=quote.offer,
        title=listing.title,
        price=quote.price,
        shipping_price=listing.shipping_price if shipping else None,
        address=_checked_address(shipping) if shipping else "",
        pickup_place="" if shipping else listing.pickup_place,
        payment=Order.Payment(payment),
        payment_instructions=_instructions(listing, payment),
    )
    order.due_at = deadline(order)
    order.save()
    order.events.create(by=Role.BUYER, status=order.status, note=note)
    listing.status = Listing.Status.RESERVED
    Listing.objects.filter(pk=listing.pk).update(status=listing.status, updated_at=timezone.now())
    if offer:
        offer.status = Offer.Status.ORDERED if quote.offer else Offer.Status.ENDED
        offer.save(update_fields=("status",))
    notifications.order_changed(order, by=Role.BUYER)
    return order


def changed_terms(
    listing: Listing,
    quote: Quote,
    shown_price: Decimal,
    shipping: Shipping | None = None,
    shown_wording: Wording | None = None,
) -> str:
    """What differs from what the buyer was shown, as sentences for them."""
    changes = []
    if quote.price != shown_price:
        changes.append(_changed("The price", shown_price, quote.price))
    if shipping and listing.shipping_price is None:
        changes.append("The seller does not ship this any more, so it is for pickup.")
    elif shipping and listing.shipping_price not in (None, shipping.shown_price):
        changes.append(_changed("Shipping", shipping.shown_price, listing.shipping_price))
    if shown_wording:
        changes += _reworded(shown_wording, Wording.of(listing), is_shipped=bool(shipping))
    return " ".join([*changes, "Nothing is reserved until you confirm."]) if changes else ""


def _reworded(old: Wording, new: Wording, *, is_shipped: bool) -> list[str]:
    changes = []
    if old.title != new.title:
        changes.append(f"The title has changed from “{old.title}” to “{new.title}”.")
    if old.pickup_place != new.pickup_place and not is_shipped:
        was, now = (
            f"“{each.pickup_place}”" if each.pickup_place else "none" for each in (old, new)
        )
        changes.append(f"The pickup place has changed from {was} to {now}.")
    if old.details != new.details:
        changes.append("The description or condition has changed, so read the listing again.")
    return changes


def _changed(what: str, old: Decimal, new: Decimal) -> str:
    return f"{what} has changed from {format_price(old)} to {format_price(new)}."


def _check_limits(buyer: User) -> None:
    if buyer.date_joined > timezone.now() - NEW_FOR:
        waiting = (Order.Status.RESERVED, Order.Status.ACCEPTED)
        if open_orders().filter(buyer=buyer, status__in=waiting).count() >= MAX_RESERVED_WHILE_NEW:
            raise Refused(
                f"In its first {NEW_FOR.days} days, an account can reserve "
                f"{MAX_RESERVED_WHILE_NEW} things at once. Collect or cancel one first."
            )
    if open_orders().filter(buyer=buyer).count() >= MAX_OPEN_ORDERS:
        raise Refused(f"You have {MAX_OPEN_ORDERS} open orders. Complete or cancel one first.")
    refusal = f"You can place {MAX_ORDERS_PER_DAY} orders a day. Try again tomorrow."
    count_request(
        key=f"orders user {buyer.pk}",
        limit=MAX_ORDERS_PER_DAY,
        window=timedelta(days=1),
        refusal=refusal,
    )


def _checked_address(shipping: Shipping) -> str:
    if not (address := checked_text(shipping.address, "An address", MAX_ADDRESS)):
        raise Refused("Give the address to ship it to.")
    return address


def _instructions(listing: Listing, payment: Order.Payment) -> str:
    if payment != Order.Payment.INSTRUCTIONS:
        return ""
    if not (instructions := instructions_of(listing.seller)):
        raise Refused("The seller has no payment instructions now. Confirm again to pay in cash.")
    return instructions

"""Bargaining. An accepted offer is a price for one buyer; only an order holds the listing."""

from datetime import timedelta
from decimal import Decimal
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from market.core.database import locked_user
from market.core.errors import AlreadyDone, Refused
from market.core.money import check_decimals, format_price
from market.listings.models import Listing
from market.listings.queries import lock_listing, locked_listing
from market.rates.limits import count_request
from market.trade.models import Offer, Role
from market.trade.services import notifications
from market.trade.services.guards import check_can_trade, checked_text, party

Status = Offer.Status

TIME_TO_ANSWER = timedelta(days=3)
TIME_TO_CHECK_OUT = timedelta(days=2)
MAX_PER_DAY = 50
MAX_PER_LISTING_PER_DAY = 5


def role_in(offer: Offer, user: User) -> Role:
    return party(user, buyer=offer.buyer, seller=offer.listing.seller)


def answers_for(offer: Offer, role: Role) -> tuple[str, ...]:
    if not offer.is_live:
        return ()
    if offer.status == Status.PENDING and role != offer.made_by:
        return ("accept", "counter", "decline")
    return ("withdraw",)


@transaction.atomic
def make_offer(*, listing: Listing, buyer: User, amount: Decimal, note: str = "") -> Offer:
    """It replaces the buyer's unanswered offer, or counters the seller's. Twice gives one."""
    buyer = locked_user(buyer)
    listing = locked_listing(listing.pk)
    check_can_trade(listing, buyer)
    earlier = Offer.objects.filter(listing=listing, buyer=buyer, status__in=Offer.LIVE).first()
    if earlier and earlier.state == Status.ACCEPTED:
        agreed = format_price(earlier.amount)
        raise Refused(f"You have already agreed on {agreed}. Check out, or withdraw that first.")
    if earlier and earlier.is_live and _says(earlier, Role.BUYER, amount, note):
        return earlier
    return _propose(listing, buyer, Role.BUYER, amount, note, earlier)


@transaction.atomic
def counter_offer(*, offer: Offer, user: User, amount: Decimal, note: str = "") -> Offer:
    lock_listing(offer.listing_id)
    latest = Offer.objects.filter(listing=offer.listing_id, buyer=offer.buyer_id).latest("id")
    if latest != offer and latest.is_live and _says(latest, role_in(offer, user), amount, note):
        raise AlreadyDone("Your counter-offer is sent already.")
    role = _allowed(offer, user, "counter")
    check_can_trade(offer.listing, offer.buyer)
    return _propose(offer.listing, offer.buyer, role, amount, note, offer)


@transaction.atomic
def accept_offer(*, offer: Offer, user: User) -> None:
    role = _allowed(offer, user, "accept")
    check_can_trade(offer.listing, offer.buyer)
    offer.expires_at = timezone.now() + TIME_TO_CHECK_OUT
    _become(offer, Status.ACCEPTED, role)


@transaction.atomic
def decline_offer(*, offer: Offer, user: User) -> None:
    _become(offer, Status.DECLINED, _allowed(offer, user, "decline"))


@transaction.atomic
def withdraw_offer(*, offer: Offer, user: User) -> None:
    """One's own unanswered offer, or an accepted one that has not been checked out."""
    _become(offer, Status.WITHDRAWN, _allowed(offer, user, "withdraw"))


PLAIN_ANSWERS = {"accept": accept_offer, "decline": decline_offer, "withdraw": withdraw_offer}
"""Those that name no amount."""


def mark_seen(*, offer: Offer, role: Role) -> None:
    """Writes only when there was news, so that reading an offer takes no lock."""
    if offer.news_for == role:
        Offer.objects.filter(pk=offer.pk).update(news_for="")


def end_offers(*, listing: Listing, **kwargs: Any) -> None:
    """For when the listing leaves the market."""
    end_each(Offer.objects.filter(listing=listing))


def end_offers_between(*, one: User, other: User) -> None:
    """For when one of them blocks the other."""
    pair = (one, other)
    end_each(Offer.objects.filter(buyer__in=pair, listing__seller__in=pair))


def expire_offers() -> None:
    end_each(Offer.objects.filter(expires_at__lte=timezone.now()))


def end_each(offers: QuerySet[Offer]) -> None:
    unsettled = offers.filter(status__in=Offer.LIVE).select_related("buyer", "listing__seller")
    for pk in sorted(set(unsettled.values_list("listing", flat=True))):
        with transaction.atomic():
            lock_listing(pk)
            for offer in unsettled.filter(listing=pk):
                _become(offer, Status.ENDED if offer.is_live else Status.EXPIRED, Role.SITE)


def _allowed(offer: Offer, user: User, answer: str) -> Role:
    lock_listing(offer.listing_id)
    offer.refresh_from_db(from_queryset=Offer.objects.select_related("buyer", "listing__seller"))
    role = role_in(offer, user)
    if answer not in answers_for(offer, role):
        amount, state = format_price(offer.amount), offer.state.label.lower()
        error = AlreadyDone if _has_answered(offer, role, answer) else Refused
        raise error(f"You cannot {answer} the offer of {amount}: it is {state}.")
    return role


def _has_answered(offer: Offer, role: Role, answer: str) -> bool:
    if answer == "withdraw":
        return offer.state == Status.WITHDRAWN
    outcome = {"accept": Status.ACCEPTED, "decline": Status.DECLINED}.get(answer)
    return offer.state == outcome and role != offer.made_by


def _says(offer: Offer, by: Role, amount: Decimal, note: str) -> bool:
    return (offer.made_by, offer.amount) == (by, amount) and checked_text(note) in ("", offer.note)


def _propose(
    listing: Listing, buyer: User, by: Role, amount: Decimal, note: str, earlier: Offer | None
) -> Offer:
    answered = earlier if earlier and earlier.is_live and earlier.made_by != by else None
    _check_amount(amount, listing, by, answered)
    # A seller only ever answers, so the buyer's limits bound both.
    if by == Role.BUYER:
        _check_limits(listing, buyer)
    if earlier:
        superseded = Status.COUNTERED if answered else Status.REPLACED
        earlier.status = superseded if earlier.is_live else Status.EXPIRED
        earlier.save(update_fields=("status",))
    offer = Offer.objects.create(
        listing=listing,
        buyer=buyer,
        made_by=by,
        amount=amount,
        note=checked_text(note),
        expires_at=timezone.now() + TIME_TO_ANSWER,
    )
    notifications.offer_changed(offer, by=by)
    return offer


def _check_amount(amount: Decimal, listing: Listing, by: Role, answered: Offer | None) -> None:
    if not amount.is_finite() or amount <= 0:
        raise Refused("An offer must be more than nothing.")
    asking = format_price(listing.price)
    if by == Role.BUYER and amount >= listing.price:
        raise Refused(f"The asking price is {asking}. Offer less, or buy it now.")
    if amount > listing.price:
        raise Refused(f"A counter-offer cannot be above your asking price of {asking}.")
    try:
        check_decimals(amount)
    except ValueError as error:
        raise Refused(str(error)) from None
    if answered and (amount >= answered.amount if by == Role.BUYER else amount <= answered.amount):
        offered, other = format_price(answered.amount), "less" if by == Role.BUYER else "more"
        raise Refused(f"The {answered.made_by} offers {offered}. Accept that, or name {other}.")


def _check_limits(listing: Listing, buyer: User) -> None:
    key, day = f"offers user {buyer.pk}", timedelta(days=1)
    refusal = f"You can make {MAX_PER_LISTING_PER_DAY} offers a day on one listing."
    count_request(
        key=f"{key} listing {listing.pk}",
        limit=MAX_PER_LISTING_PER_DAY,
        window=day,
        refusal=refusal,
    )
    refusal = f"You can make {MAX_PER_DAY} offers a day. Try again tomorrow."
    count_request(key=key, limit=MAX_PER_DAY, window=day, refusal=refusal)


def _become(offer: Offer, status: Offer.Status, by: Role) -> None:
    offer.status = status
    offer.save(update_fields=("status", "expires_at"))
    notifications.offer_changed(offer, by=by)

"""Buyer and seller review each other blind, so that neither can answer in kind."""

from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from market.core.errors import AlreadyDone, Refused
from market.trade.models import Order, Review, Role
from market.trade.services import notifications
from market.trade.services.guards import checked_text
from market.trade.services.orders import lock, role_in

TIME_TO_REVIEW = timedelta(days=14)
RATINGS = range(1, 6)


def reviews_open_until(order: Order) -> datetime | None:
    """None for an order that cannot be reviewed now."""
    if order.status != Order.Status.COMPLETED or order.closed_at is None:
        return None
    # Deleting an account deletes the reviews of it, so the other side would be asked again.
    if not (order.buyer.is_active and order.seller.is_active):
        return None
    until = order.closed_at + TIME_TO_REVIEW
    return until if until > timezone.now() else None


@transaction.atomic
def write_review(*, order: Order, author: User, rating: int, text: str = "") -> Review:
    lock(order)
    role = role_in(order, author)
    if not (order.buyer.is_active and order.seller.is_active):
        raise Refused("They are no longer on the site, so they cannot be reviewed.")
    if (until := reviews_open_until(order)) is None:
        raise Refused(f"An order can be reviewed for {TIME_TO_REVIEW.days} days once completed.")
    text = checked_text(text, "A review")
    if own := order.reviews.filter(author=author).first():
        error = AlreadyDone if (own.rating, own.text) == (rating, text) else Refused
        raise error("You have already reviewed this order.")
    if rating not in RATINGS:
        raise Refused("A rating is from 1 to 5 stars.")
    answering = order.reviews.update(public_from=timezone.now()) > 0
    review = order.reviews.create(
        author=author,
        subject=order.seller if role == Role.BUYER else order.buyer,
        rating=rating,
        text=text,
        public_from=timezone.now() if answering else until,
    )
    notifications.reviewed(review, both=answering)
    return review

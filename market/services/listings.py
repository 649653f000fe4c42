"""What a seller does with a listing."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from market.errors import Refused
from market.models import Category, Listing, Photo
from market.services.photos import set_photos

Status = Listing.Status

MAX_PUBLISHED_PER_HOUR = 100
EDITABLE = (Status.ACTIVE, Status.WITHDRAWN)


@dataclass(frozen=True)
class Details:
    title: str
    price: Decimal
    description: str = ""
    category: Category | None = None
    condition: str = ""
    pickup_place: str = ""


@dataclass(frozen=True)
class Move:
    name: str
    label: str
    sources: tuple[Status, ...]
    target: Status


# Reserved is missing on purpose: only an order moves a listing into or out of it.
MOVES = {
    move.name: move
    for move in (
        Move("mark_sold", "Mark sold", (Status.ACTIVE,), Status.SOLD),
        Move("withdraw", "Withdraw", (Status.ACTIVE, Status.SOLD), Status.WITHDRAWN),
        Move("relist", "Relist", (Status.WITHDRAWN, Status.SOLD), Status.ACTIVE),
    )
}


@transaction.atomic
def publish_listing(*, seller: User, details: Details, photos: Sequence[Photo] = ()) -> Listing:
    hour_ago = timezone.now() - timedelta(hours=1)
    # Only imports have a SKU, and they do not count.
    recent = Listing.objects.filter(seller=seller, sku="", created_at__gt=hour_ago)
    if recent.count() >= MAX_PUBLISHED_PER_HOUR:
        raise Refused(f"You can publish {MAX_PUBLISHED_PER_HOUR} listings an hour. Try again soon.")
    listing = Listing.objects.create(seller=seller, **vars(details))
    set_photos(listing=listing, photos=photos)
    return listing


@transaction.atomic
def edit_listing(*, listing: Listing, details: Details, photos: Sequence[Photo]) -> None:
    editable = Listing.objects.filter(pk=listing.pk, status__in=EDITABLE)
    changed = editable.update(**vars(details), updated_at=timezone.now())
    listing.refresh_from_db()
    if not changed:
        raise Refused(f"This listing is {_state(listing)}, so it cannot be edited.")
    set_photos(listing=listing, photos=photos)


def moves_for(listing: Listing) -> list[Move]:
    return [move for move in MOVES.values() if listing.status in move.sources]


def move_listing(*, listing: Listing, move: Move) -> None:
    movable = Listing.objects.filter(pk=listing.pk, status__in=move.sources)
    movable.update(status=move.target, updated_at=timezone.now())
    listing.refresh_from_db()
    if listing.status == Status.RESERVED:
        raise Refused(f"“{listing.title}” is reserved. Complete or cancel its order first.")
    if listing.status != move.target:
        raise Refused(f"“{listing.title}” is {_state(listing)}. Relist it first.")


def _state(listing: Listing) -> str:
    return listing.get_status_display().lower()

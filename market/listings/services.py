"""What a seller does with a listing."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from datetime import timedelta
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from market.core.currency import CURRENCY
from market.core.database import locked_user, lossy_transaction
from market.core.errors import Refused, TooFast
from market.core.permissions import check_actor
from market.listings.attributes.values import merged
from market.listings.models import Category, Listing, Photo, ViewCount
from market.listings.photos import MAX_PHOTOS, TOO_MANY, set_photos
from market.listings.places import locate
from market.listings.queries import locked_listing
from market.rates.limits import count_request

Status = Listing.Status

MAX_PUBLISHED_PER_HOUR = 200
MAX_DRAFTS = 200
DOUBLE_SUBMIT = timedelta(seconds=10)
EDITABLE = (Status.DRAFT, Status.HELD, Status.ACTIVE, Status.WITHDRAWN, Status.EXPIRED)
NEEDS_PRICE = "Name a price, or 0 to give it away."

price_changed = Signal()
"""Sent with `listing` and its `old` price, inside the transaction of the edit."""
going_public = Signal()
"""Sent with `seller` and `listings`, each locked and mapped to its earlier status, in the
transaction that makes them public or edits them while they are public or held. A receiver may
hold or release them."""
left_sale = Signal()
"""Sent with `listing`, which is locked, when it is marked sold or withdrawn."""


@dataclass(frozen=True)
class Details:
    title: str
    price: Decimal | None = None
    description: str = ""
    category: Category | None = None
    condition: str = ""
    pickup_place: str = ""
    shipping_price: Decimal | None = None
    attributes: dict[str, str] = field(default_factory=dict)
    """The category's fields by key, each as `attributes.values.cleaned` gives it."""


@dataclass(frozen=True)
class Move:
    name: str
    label: str
    sources: tuple[Status, ...]
    target: Status


# Reserved and removed are missing on purpose: only an order, or a moderator, moves a listing into
# or out of them. A draft leaves by `publish_draft`, and a held listing goes on sale by review.
MOVES = {
    move.name: move
    for move in (
        Move("mark_sold", "Mark sold", (Status.ACTIVE, Status.EXPIRED), Status.SOLD),
        Move(
            "withdraw",
            "Withdraw",
            (Status.ACTIVE, Status.SOLD, Status.EXPIRED, Status.HELD),
            Status.WITHDRAWN,
        ),
        Move("relist", "Relist", (Status.WITHDRAWN, Status.SOLD, Status.EXPIRED), Status.ACTIVE),
    )
}
RENEWAL = Move("relist", "Renew", (Status.ACTIVE, Status.EXPIRED), Status.ACTIVE)
"""Relisting, as it is offered for a listing whose time is running out or has."""
_OBSTACLES: dict[str, str] = {
    Status.DRAFT: "is a draft. Publish it first.",
    Status.HELD: "is held for review. Its page says why.",
    Status.RESERVED: "is reserved. Complete or cancel its order first.",
    Status.SOLD: "is sold. Relist it first.",
    Status.WITHDRAWN: "is withdrawn. Relist it first.",
    Status.EXPIRED: "has expired. Renew it first.",
    Status.REMOVED: "was removed by a moderator, so it cannot be changed.",
}


@transaction.atomic
def publish_listing(*, seller: User, details: Details, photos: Sequence[Photo] = ()) -> Listing:
    if details.price is None:
        raise Refused(NEEDS_PRICE)
    _count_publishing(seller)
    position = locate(details.pickup_place)
    listing = Listing.objects.create(seller=seller, **vars(details), **position)
    set_photos(listing=listing, photos=photos)
    _announce(listing, was=Status.DRAFT)
    return listing


@transaction.atomic
def save_draft(*, seller: User, details: Details, photos: Sequence[Photo] = ()) -> Listing:
    # Only imports have a SKU, and they do not count.
    if Listing.objects.filter(seller=seller, sku="", status=Status.DRAFT).count() >= MAX_DRAFTS:
        raise Refused(f"You can keep {MAX_DRAFTS} drafts. Publish or delete one first.")
    values = vars(details) | locate(details.pickup_place)
    listing = Listing.objects.create(seller=seller, status=Status.DRAFT, **values)
    set_photos(listing=listing, photos=photos)
    return listing


@transaction.atomic
def submit_listing(
    *, seller: User, details: Details, photos: Sequence[Photo], as_draft: bool
) -> Listing:
    """The same form, sent again within moments, gives the listing that it has made already."""
    locked_user(seller)
    recent = Listing.objects.filter(seller=seller, updated_at__gt=timezone.now() - DOUBLE_SUBMIT)
    statuses = [Status.DRAFT] if as_draft else [Status.ACTIVE, Status.HELD]
    twins = recent.filter(**vars(details), status__in=statuses)
    save = save_draft if as_draft else publish_listing
    return twins.first() or save(seller=seller, details=details, photos=photos)


@transaction.atomic
def publish_draft(*, actor: User, listing: Listing) -> None:
    """Publishing twice is not an error, and does not make the listing newer."""
    check_actor(actor, owner=listing.seller_id)
    _lock(listing)
    if listing.is_for_sale or listing.is_held:
        return
    if not listing.is_draft:
        raise Refused(obstacle(listing))
    if not listing.sku:
        _count_publishing(listing.seller)
    now = timezone.now()
    priced = Listing.objects.filter(pk=listing.pk, price__isnull=False)
    if not priced.update(status=Status.ACTIVE, published_at=now, renewed_at=now, updated_at=now):
        raise Refused(f"“{listing.title}” has no price yet. {NEEDS_PRICE}")
    listing.refresh_from_db()
    _announce(listing, was=Status.DRAFT)


@transaction.atomic
def delete_draft(*, actor: User, listing: Listing) -> None:
    check_actor(actor, owner=listing.seller_id)
    _lock(listing)
    if not listing.is_draft:
        raise Refused(f"“{listing.title}” has been published. Only a draft can be deleted.")
    listing.delete()


@transaction.atomic
def edit_listing(
    *,
    actor: User,
    listing: Listing,
    details: Details,
    photos: Sequence[Photo],
    publish: bool = False,
    opened: str = "",
) -> None:
    """With `opened`, the listing's stamp when its form was opened, only what was changed since
    in that form is saved, so that it undoes nothing that was done elsewhere.
    """
    check_actor(actor, owner=listing.seller_id)
    _lock(listing)
    if listing.status not in EDITABLE:
        raise Refused(obstacle(listing))
    if seen := set(opened.split()):
        untouched = [name for name, value in vars(details).items() if _mark(name, value) in seen]
        kept = {name: getattr(listing, name) for name in untouched}
        kept["attributes"] = _attributes(listing, details, seen)
        details = replace(details, **kept)
        added = [p for p in listing.photos.all() if str(p.pk) not in seen and p not in photos]
        photos = [*photos, *added]
        if added and len(photos) > MAX_PHOTOS:
            raise Refused(f"{TOO_MANY} It has gained {len(added)} since you opened this page.")
    if details.price is None and not listing.is_draft:
        raise Refused(NEEDS_PRICE)
    values = dict(vars(details))
    if details.pickup_place != listing.pickup_place or not listing.town:
        values |= locate(details.pickup_place, besides=listing.pk)
    Listing.objects.filter(pk=listing.pk).update(**values, updated_at=timezone.now())
    set_photos(listing=listing, photos=photos)
    if details.price != listing.price:
        price_changed.send(Listing, listing=listing, old=listing.price)
    listing.refresh_from_db()
    _announce(listing, was=listing.status)
    if publish:
        publish_draft(actor=actor, listing=listing)


@transaction.atomic
def reprice_listing(*, actor: User, listing: Listing, price: Decimal) -> None:
    check_actor(actor, owner=listing.seller_id)
    _lock(listing)
    if listing.status not in EDITABLE:
        raise Refused(obstacle(listing))
    old, listing.price = listing.price, price
    listing.save(update_fields=["price", "updated_at"])
    if price != old:
        price_changed.send(Listing, listing=listing, old=old)


def stamp_of(listing: Listing) -> str:
    """Its details and photos as they are now, short enough for a hidden field."""
    marks = [_mark(each.name, getattr(listing, each.name)) for each in fields(Details)]
    marks += [_mark(f"field.{key}", text) for key, text in listing.attributes.items()]
    return " ".join([*marks, *(str(photo.pk) for photo in listing.photos.all())])


def _attributes(listing: Listing, details: Details, seen: set[str]) -> dict[str, str]:
    """The listing's own, but for those that the form has changed or emptied."""
    had = (mark.partition(":")[0] for mark in seen if mark.startswith("field."))
    sent = {name.removeprefix("field."): "" for name in had} | details.attributes
    changes = {key: text for key, text in sent.items() if _mark(f"field.{key}", text) not in seen}
    return merged(listing.attributes, changes)


def _mark(name: str, value: object) -> str:
    text = (
        CURRENCY.written(value) if isinstance(value, Decimal) else str(getattr(value, "pk", value))
    )
    return f"{name}:{hashlib.sha256(text.encode()).hexdigest()[:12]}"


def moves_for(listing: Listing) -> list[Move]:
    moves = {name: move for name, move in MOVES.items() if listing.status in move.sources}
    if listing.reminded_at and listing.status in RENEWAL.sources:
        moves.pop("relist", None)
        return [RENEWAL, *moves.values()]
    return list(moves.values())


@transaction.atomic
def move_listing(*, actor: User, listing: Listing, move: Move) -> None:
    """The operator can do this too, in the admin. Relisting renews what is for sale already."""
    check_actor(actor, owner=listing.seller_id, permission="market.change_listing")
    _lock(listing)
    if listing.status == move.target:
        if renew_listings(Listing.objects.filter(pk=listing.pk)):
            listing.refresh_from_db()
        return
    if listing.status not in move.sources:
        raise Refused(obstacle(listing))
    if move.target in Listing.PUBLIC and not listing.seller.is_active:
        raise Refused(f"The seller of “{listing.title}” is banned or has left.")
    if move.target == Status.ACTIVE:
        put_on_sale(seller=listing.seller, listings=[listing])
        return
    was, listing.status = listing.status, move.target
    listing.save(update_fields=["status", "updated_at"])
    if was != Status.ACTIVE:
        _announce(listing, was=was)
    left_sale.send(Listing, listing=listing)


def renew_listings(listings: QuerySet[Listing]) -> int:
    """Starts a new period for those that are for sale, and counts them."""
    return listings.filter(status=Status.ACTIVE).update(renewed_at=timezone.now(), reminded_at=None)


def put_on_sale(*, seller: User, listings: Sequence[Listing]) -> None:
    """Relists them for a new period. They must be locked, and screening may hold some."""
    earlier, now = {listing: listing.status for listing in listings}, timezone.now()
    values = {"status": Status.ACTIVE, "renewed_at": now, "reminded_at": None, "updated_at": now}
    Listing.objects.filter(pk__in=[listing.pk for listing in listings]).update(**values)
    for listing in listings:
        vars(listing).update(values)
    going_public.send(Listing, seller=seller, listings=earlier)


def count_view(*, listing: Listing, viewer: str) -> None:
    """Once a day for each viewer."""
    with suppress(TooFast), lossy_transaction():
        key = f"view {listing.pk} {viewer}"
        count_request(key=key, limit=1, window=timedelta(days=1), refusal="")
        ViewCount.objects.bulk_create([ViewCount(listing=listing)], ignore_conflicts=True)
        ViewCount.objects.filter(listing=listing).update(count=F("count") + 1)


def obstacle(listing: Listing) -> str:
    """Why a listing that is not for sale cannot be edited or moved as its seller asked."""
    return f"“{listing.title}” {_OBSTACLES[listing.status]}"


def _announce(listing: Listing, *, was: str) -> None:
    if listing.is_public or listing.is_held:
        going_public.send(Listing, seller=listing.seller, listings={listing: was})


def _lock(listing: Listing) -> None:
    locked_listing(listing.pk)
    listing.refresh_from_db()


def _count_publishing(seller: User) -> None:
    refusal = f"You can publish {MAX_PUBLISHED_PER_HOUR} listings an hour. Try again soon."
    count_request(
        key=f"publishing user {seller.pk}",
        limit=MAX_PUBLISHED_PER_HOUR,
        window=timedelta(hours=1),
        refusal=refusal,
    )

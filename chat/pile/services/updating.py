"""What an updated list would change in the listings that it names, and changing it."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction

from chat.pile.models import Item, Pile
from chat.pile.parsing.contact import without_contact
from chat.pile.parsing.pricing import repriced
from chat.pile.services.matching import fingerprint_of
from chat.pile.services.reviewing import amend
from market.core.permissions import check_actor
from market.listings.models import MAX_DESCRIPTION, Listing
from market.listings.queries import locked_listing
from market.listings.services import EDITABLE, MOVES, move_listing

State = Item.State


@dataclass(frozen=True)
class Update:
    """A field is None where it stays as it is."""

    item: Item
    listing: Listing
    sold: bool = False
    price: Decimal | None = None
    description: str | None = None


def updates_in(pile: Pile, items: list[Item]) -> list[Update]:
    known = [(i, i.listing) for i in items if i.listing and i.state in (State.SEEN, State.SOLD)]
    others: dict[int | None, list[Item]] = defaultdict(list)
    for other in Item.objects.filter(listing__in=[listing for _, listing in known]).exclude(
        pile=pile
    ):
        others[other.listing_id].append(other)
    updates = (_update(item, listing, others[listing.pk]) for item, listing in known)
    return [update for update in updates if update]


@transaction.atomic
def apply_update(*, actor: User, item: Item) -> None:
    """Works the change out again under the listing's lock."""
    check_actor(actor, owner=item.pile.seller_id)
    item.listing = listing = locked_listing(item.listing_id or 0)
    for update in updates_in(item.pile, [item]):
        if update.sold:
            move_listing(actor=actor, listing=listing, move=MOVES["mark_sold"])
        else:
            price = listing.price if update.price is None else update.price
            amend(
                actor, listing, price=price, description=update.description or listing.description
            )
        Item.objects.filter(pk=item.pk).update(state=State.APPLIED)


def _update(item: Item, listing: Listing, others: list[Item]) -> Update | None:
    if any(other.pile_id > item.pile_id for other in others):
        return None
    if item.state == State.SOLD:
        return Update(item, listing, sold=True) if listing.is_for_sale else None
    if listing.status not in EDITABLE:
        return None
    price = None if item.price == listing.price else item.price
    # A description that the seller wrote or changed here is worth more than a line in a list.
    now, description = _wording(listing.description), None
    if now != _wording(item.text) and any(now == _wording(other.text) for other in others):
        description = without_contact(item.text)[:MAX_DESCRIPTION]
        if item.price is None and listing.price is not None:
            description = repriced(description, None, listing.price)
    if price is None and description is None:
        return None
    return Update(item, listing, price=price, description=description)


def _wording(text: str) -> str:
    return fingerprint_of(without_contact(text), bare=True)

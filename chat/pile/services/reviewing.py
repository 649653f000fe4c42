"""The corrections that the review table allows."""

from dataclasses import fields
from decimal import Decimal
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from chat.pile.models import Item, Pile
from chat.pile.parsing.contact import without_contact
from chat.pile.parsing.leads import lead_of
from chat.pile.parsing.pricing import price_of, repriced
from chat.pile.parsing.splitting import split_at_rules
from chat.pile.services.pasting import check_room, item_of
from chat.pile.titles import by_rule
from market.core.database import locked_user
from market.core.errors import Refused
from market.core.permissions import check_actor
from market.core.text import paragraphs
from market.listings.models import MAX_DESCRIPTION, Listing, Photo
from market.listings.queries import locked_listing
from market.listings.services import Details, delete_draft, edit_listing


def amend(actor: User, listing: Listing, **changes: Any) -> None:
    """Leaves all else as it is now, photos included. The listing must be locked."""
    details = {field.name: getattr(listing, field.name) for field in fields(Details)} | changes
    edit_listing(
        actor=actor, listing=listing, details=Details(**details), photos=list(listing.photos.all())
    )


@transaction.atomic
def correct_draft(*, actor: User, listing: Listing, **changes: Any) -> None:
    amend(actor, _locked_draft(listing.pk), **changes)
    listing.refresh_from_db()


def restate_price(*, listing: Listing, old: Decimal | None, **kwargs: Any) -> None:
    """Receives `price_changed`, so that on whichever page a pasted listing's price is changed,
    its description does not go on asking the old one.
    """
    if not Item.objects.filter(listing=listing).exists():
        return
    listing.refresh_from_db()
    stated = price_of(listing.description)
    if listing.price is not None and not (stated and stated.value == listing.price):
        description = repriced(listing.description, old, listing.price)[:MAX_DESCRIPTION]
        Listing.objects.filter(pk=listing.pk).update(description=description)


@transaction.atomic
def merge_drafts(*, actor: User, pile: Pile, ids: list[int]) -> None:
    """The first keeps its title, and gains the others' text and photos."""
    check_actor(actor, owner=pile.seller_id)
    locked_user(pile.seller)
    items = list(pile.items.filter(pk__in=ids, state=Item.State.DRAFTED, listing__isnull=False))
    if len(items) < 2:
        raise Refused("Tick two or more drafts to merge.")
    locked = {pk: _locked_draft(pk) for pk in sorted(item.listing_id or 0 for item in items)}
    first, *rest = drafts = [locked[item.listing_id or 0] for item in items]
    description = "\n".join(draft.description or draft.title for draft in drafts)
    if len(description) > MAX_DESCRIPTION:
        raise Refused(f"Together they are over the {MAX_DESCRIPTION:,} characters that one holds.")
    for photo in [photo for draft in rest for photo in draft.photos.all()]:
        Photo.objects.filter(pk=photo.pk).update(listing=first, position=first.photos.count())
    price = next((draft.price for draft in drafts if draft.price is not None), None)
    amend(actor, first, description=description, price=price)
    pile.items.filter(pk__in=[item.pk for item in items[1:]]).update(state=Item.State.MERGED)
    for draft in rest:
        delete_draft(actor=actor, listing=draft)


@transaction.atomic
def split_draft(*, actor: User, item: Item, text: str, opened: str) -> None:
    """The first part stays in the draft, with its photos. `opened` is the text as it was shown."""
    check_actor(actor, owner=item.pile.seller_id)
    locked_user(item.pile.seller)
    draft = _locked_draft(item.listing_id or 0)
    if paragraphs(draft.description) != opened:
        raise Refused("This draft has changed since you opened the page. Reload it.")
    if len(pieces := split_at_rules(text)) < 2:
        raise Refused("Type --- on a line of its own, where each new draft begins.")
    first, *rest = pieces
    check_room(item.pile.seller, len(rest))
    kept = without_contact(first.text)[:MAX_DESCRIPTION]
    has_title = draft.title.casefold() in kept.casefold() or draft.title not in opened
    # A price that was read from a later part leaves with it.
    has_left = draft.price in (piece.price for piece in rest)
    amend(
        actor,
        draft,
        title=draft.title if has_title else by_rule(lead_of(kept)).text,
        description=kept,
        price=draft.price if first.price is None and not has_left else first.price,
    )
    for piece in rest:
        part = item_of(piece)
        part.pile = item.pile
        part.save()


def _locked_draft(pk: int) -> Listing:
    draft = locked_listing(pk)
    if not draft.is_draft:
        raise Refused(f"“{draft.title}” is no longer a draft.")
    return draft

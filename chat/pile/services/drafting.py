"""Turning the waiting items into drafts, one at a time and with nothing carried between them."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from chat.pile import titles
from chat.pile.models import Item, Pile
from chat.pile.parsing.contact import without_contact
from chat.tiers import TierUnavailable
from market.core.database import locked_user
from market.core.errors import Refused
from market.listings.models import MAX_DESCRIPTION
from market.listings.services import Details, save_draft
from market.selling.suggestions import suggestions_for

State = Item.State

CLAIM = timedelta(seconds=titles.SECONDS + 10)
"""After this, an item whose worker died is anyone's again."""
PATIENCE = {
    "down": timedelta(seconds=15),
    **dict.fromkeys(("busy", "loading", "timeout"), timedelta(minutes=3)),
}
"""How long a pile waits for the model, by the cause, before the rule writes its titles."""


def draft_next() -> bool:
    """False when there is nothing that can be done now."""
    item = _claim()
    if item is None:
        return False
    title = _title(item)
    if title is None:
        Item.objects.filter(pk=item.pk).update(claimed_until=None)
        return False
    details = Details(
        title=title.text,
        price=item.price,
        description=without_contact(item.text)[:MAX_DESCRIPTION],
        category=suggestions_for(title.text).category,
        pickup_place=item.pile.pickup_place,
    )
    _store(item, title, details)
    return True


def _unclaimed() -> QuerySet[Item]:
    free = Q(claimed_until=None) | Q(claimed_until__lt=timezone.now())
    return Item.objects.filter(free, state=State.WAITING)


def _claim() -> Item | None:
    """The first item of the seller whose last turn is longest ago, however many piles they have."""
    turns = Pile.objects.filter(seller=OuterRef("seller"), served_at__isnull=False)
    last_turn = Subquery(turns.order_by("-served_at").values("served_at")[:1])
    while True:
        piles = Pile.objects.filter(pk__in=_unclaimed().values("pile"), seller__is_active=True)
        pile = piles.alias(turn=last_turn).order_by(F("turn").asc(nulls_first=True), "pk").first()
        if pile is None:
            return None
        item, now = _unclaimed().filter(pile=pile).first(), timezone.now()
        if item and _unclaimed().filter(pk=item.pk).update(claimed_until=now + CLAIM):
            Pile.objects.filter(pk=pile.pk).update(served_at=now)
            item.pile = pile
            return item


def _title(item: Item) -> titles.Title | None:
    """None when the model is worth waiting for."""
    pile, stalled_at = Pile.objects.filter(pk=item.pile_id), item.pile.stalled_at
    try:
        title = titles.by_model(item.lead)
    except TierUnavailable as unavailable:
        now, patience = timezone.now(), PATIENCE.get(unavailable.cause)
        if patience is None or (stalled_at and now - stalled_at > patience):
            return titles.by_rule(item.lead)
        pile.filter(stalled_at=None).update(stalled_at=now)
        return None
    if stalled_at:
        pile.update(stalled_at=None)
    return title


@transaction.atomic
def _store(item: Item, title: titles.Title, details: Details) -> None:
    """The draft and the record of it commit together, so a second worker finds nothing to do."""
    seller = locked_user(item.pile.seller)
    waiting = Item.objects.filter(pk=item.pk, state=State.WAITING)
    if not (seller.is_active and waiting.exists()):
        return
    try:
        listing = save_draft(seller=seller, details=details)
    except Refused:
        listing = None
    waiting.update(
        state=State.DRAFTED if listing else State.REFUSED,
        listing=listing,
        by_model=title.by_model,
        prompt_tokens=title.usage.prompt_tokens,
        cached_tokens=title.usage.cached_tokens,
        written_tokens=title.usage.completion_tokens,
    )

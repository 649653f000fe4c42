"""Taking a paste in. The job runner makes its drafts."""

import re
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from chat.pile.models import Item, Pile
from chat.pile.parsing.leads import lead_of
from chat.pile.parsing.splitting import Piece, split_pile
from chat.pile.services.matching import Known, fingerprint_of
from market.core.database import locked_user
from market.core.errors import Refused
from market.core.permissions import check_actor
from market.listings.models import MAX_DESCRIPTION, Listing
from market.listings.services import MAX_DRAFTS
from market.rates.limits import check_allowance, count_request

State = Item.State

MAX_ITEMS = 200
MAX_CHARACTERS = 100_000
MAX_LINES = 3000
MAX_NUMBERS = 3000
MAX_PILES_PER_HOUR = 20
KEPT_DAYS = 90


def paste_pile(*, seller: User, text: str, pickup_place: str = "") -> Pile:
    key, limit = f"piles user {seller.pk}", MAX_PILES_PER_HOUR
    refusal = f"You can paste {limit} piles an hour. Try again soon."
    check_allowance(key=key, limit=limit, refusal=refusal)
    pieces = _checked_pieces(text)
    items = [item_of(piece) for piece in pieces]
    known = Known(seller, text, bare=pieces[0].bare)
    with transaction.atomic():
        locked_user(seller)
        count_request(key=key, limit=limit, window=timedelta(hours=1), refusal=refusal)
        known.match(items)
        check_room(seller, sum(item.state == State.WAITING for item in items))
        pile = Pile.objects.create(seller=seller, pickup_place=pickup_place)
        for item in items:
            item.pile = pile
        Item.objects.bulk_create(items)
    return pile


@transaction.atomic
def draft_anyway(*, actor: User, pile: Pile, ids: list[int]) -> None:
    """Queues what was skipped, set aside or discarded."""
    check_actor(actor, owner=pile.seller_id)
    locked_user(pile.seller)
    without_draft = Q(listing=None) | ~Q(state=State.DRAFTED)
    items = pile.items.filter(without_draft, pk__in=ids).exclude(state=State.WAITING)
    check_room(pile.seller, items.count())
    items.update(state=State.WAITING, listing=None, claimed_until=None)
    Pile.objects.filter(pk=pile.pk).update(stalled_at=None)


@transaction.atomic
def forget_pile(*, actor: User, pile: Pile) -> None:
    """Stops the work on it. The drafts that it has made stay."""
    check_actor(actor, owner=pile.seller_id)
    locked_user(pile.seller)
    pile.delete()


def forget_old_piles() -> None:
    Pile.objects.filter(created_at__lt=timezone.now() - timedelta(days=KEPT_DAYS)).delete()


def _checked_pieces(text: str) -> list[Piece]:
    if len(text) > MAX_CHARACTERS:
        raise Refused(_too_much(len(text), MAX_CHARACTERS, "characters"))
    if (lines := len(text.splitlines())) > MAX_LINES:
        raise Refused(_too_much(lines, MAX_LINES, "lines"))
    # Each is weighed as a price, which is most of the work.
    if (numbers := len(re.findall("[0-9]+", text))) > MAX_NUMBERS:
        raise Refused(_too_much(numbers, MAX_NUMBERS, "numbers"))
    pieces = split_pile(text)
    count = sum(piece.is_item or piece.is_sold for piece in pieces)
    if not count:
        raise Refused("No item was found. Put each on a line of its own, like “Oak desk $90”.")
    if count > MAX_ITEMS:
        raise Refused(_too_much(count, MAX_ITEMS, "items"))
    if len(pieces) - count > MAX_ITEMS:
        raise Refused(_too_much(len(pieces) - count, MAX_ITEMS, "headings and other lines"))
    for piece in pieces:
        if len(piece.text) > MAX_DESCRIPTION:
            raise Refused(
                f"The item that begins “{piece.text[:40]}” is longer than the "
                f"{MAX_DESCRIPTION:,} characters that a description holds. Shorten it."
            )
    return pieces


def _too_much(count: int, most: int, what: str) -> str:
    return f"That is {count:,} {what}, and a pile holds {most:,}. Paste it in parts."


def item_of(piece: Piece) -> Item:
    left_out = State.SOLD if piece.is_sold else State.ASIDE
    return Item(
        text=piece.text,
        lead=lead_of(piece.text, bare=piece.bare),
        fingerprint=fingerprint_of(piece.text, bare=piece.bare),
        price=piece.price,
        doubt=piece.doubt[:200],
        state=State.WAITING if piece.is_item else left_out,
    )


def check_room(seller: User, wanted: int) -> None:
    drafts = Listing.objects.filter(seller=seller, sku="", status=Listing.Status.DRAFT).count()
    drafts += Item.objects.filter(pile__seller=seller, state=State.WAITING).count()
    if wanted and drafts + wanted > MAX_DRAFTS:
        raise Refused(
            f"You can keep {MAX_DRAFTS} drafts. You have {drafts}, and this would add {wanted}. "
            "Publish or discard some first."
        )

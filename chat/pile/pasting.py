"""Taking a paste in. The job runner makes its drafts."""

import hashlib
import re
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from chat.language.words import words
from chat.pile.leads import lead_of
from chat.pile.models import Item, Pile
from chat.pile.pricing import without_prices
from chat.pile.splitting import Piece, split_pile
from chat.pile.titles import by_rule
from market.errors import Refused
from market.locks import locked_user
from market.models import MAX_DESCRIPTION, Listing
from market.pace import check_pace
from market.services.listings import MAX_DRAFTS

State = Item.State

MAX_ITEMS = 200
MAX_CHARACTERS = 100_000
MAX_LINES = 3000
MAX_NUMBERS = 3000
MAX_PILES_PER_HOUR = 20
KEPT_DAYS = 90


def paste_pile(*, seller: User, text: str, pickup_place: str = "") -> Pile:
    # Before the costly splitting, and again under the lock.
    _check_rate(seller)
    pieces = _checked_pieces(text)
    items = [_item(piece) for piece in pieces]
    listed = _listings_by_name(seller, {name for item in items for name in _names(item)})
    with transaction.atomic():
        locked_user(seller)
        _check_rate(seller)
        _skip_the_seen(seller, items, listed)
        _check_room(seller, sum(item.state == State.WAITING for item in items))
        pile = Pile.objects.create(seller=seller, pickup_place=pickup_place)
        for item in items:
            item.pile = pile
        Item.objects.bulk_create(items)
    return pile


@transaction.atomic
def draft_anyway(*, pile: Pile, ids: list[int]) -> None:
    """Queues what was skipped, set aside or discarded."""
    locked_user(pile.seller)
    without_draft = Q(listing=None) | ~Q(state=State.DRAFTED)
    items = pile.items.filter(without_draft, pk__in=ids).exclude(state=State.WAITING)
    _check_room(pile.seller, items.count())
    items.update(state=State.WAITING, listing=None, claimed_until=None)
    Pile.objects.filter(pk=pile.pk).update(stalled_at=None)


@transaction.atomic
def forget_pile(*, pile: Pile) -> None:
    """Stops the work on it. The drafts that it has made stay."""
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
    count = sum(piece.is_item for piece in pieces)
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


def _item(piece: Piece) -> Item:
    # Without its price, so that a list that has been marked down is known again.
    unpriced = " ".join(without_prices(line, bare=piece.bare) for line in piece.text.split("\n"))
    return Item(
        text=piece.text,
        lead=lead_of(piece.text, bare=piece.bare),
        fingerprint=hashlib.sha256(_key(unpriced).encode()).hexdigest()[:32],
        price=piece.price,
        doubt=piece.doubt[:200],
        state=State.WAITING if piece.is_item else State.ASIDE,
    )


def _key(text: str) -> str:
    return " ".join(words(text)) or text


def _names(item: Item) -> tuple[str, str]:
    return _key(item.lead), _key(by_rule(item.lead).text)


def _listings_by_name(seller: User, names: set[str]) -> dict[str, int]:
    """A sold "Lamp" is left out: the next one is most likely another."""
    unsold = Listing.objects.filter(seller=seller).exclude(status=Listing.Status.SOLD)
    rows = unsold.values_list("title", "pk").iterator()
    return {name: pk for title, pk in rows if (name := _key(title)) in names}


def _skip_the_seen(seller: User, items: list[Item], listed: dict[str, int]) -> None:
    earlier = dict(
        Item.objects.filter(
            pile__seller=seller,
            state__in=(State.WAITING, State.DRAFTED),
            fingerprint__in={item.fingerprint for item in items},
        )
        .order_by(F("listing").asc(nulls_first=True))
        .values_list("fingerprint", "listing")
    )
    # Within one list, the same words at another price are another thing.
    above = set()
    for item in items:
        if item.state != State.WAITING:
            continue
        same_name = next((listed[name] for name in _names(item) if name in listed), None)
        item.listing_id = earlier.get(item.fingerprint) or same_name
        if item.fingerprint in earlier or same_name or (item.fingerprint, item.price) in above:
            item.state = State.SEEN
        above.add((item.fingerprint, item.price))


def _check_rate(seller: User) -> None:
    refusal = f"You can paste {MAX_PILES_PER_HOUR} piles an hour. Try again soon."
    check_pace(Pile.objects.filter(seller=seller), MAX_PILES_PER_HOUR, timedelta(hours=1), refusal)


def _check_room(seller: User, wanted: int) -> None:
    drafts = Listing.objects.filter(seller=seller, sku="", status=Listing.Status.DRAFT).count()
    drafts += Item.objects.filter(pile__seller=seller, state=State.WAITING).count()
    if wanted and drafts + wanted > MAX_DRAFTS:
        raise Refused(
            f"You can keep {MAX_DRAFTS} drafts. You have {drafts}, and this would add {wanted}. "
            "Publish or discard some first."
        )

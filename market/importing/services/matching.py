"""Finds the listing that each item already has, so that importing twice adds nothing."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from datetime import datetime
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import QuerySet

from market.importing.parsing.items import Item
from market.importing.report import Report
from market.importing.services.batches import MOVES, POSITION
from market.listings.attributes.values import merged
from market.listings.models import Listing

GIVEN_SKU = re.compile(r"(auto-[0-9a-f]{12})-[0-9]+")
"""An item without a SKU gets one from its title, which finds its listing even once renamed."""
NAMESAKE = (
    "A listing that you made by hand has this title. It is left as it is, and the row is another. "
    "To change that one, edit a new export."
)


class Traits(NamedTuple):
    stem: str
    price: Decimal | None
    description: int


# Among namesakes the closest pair off first, so that the order of the rows does not matter.
LIKENESSES: tuple[Callable[[Traits], Hashable], ...] = (
    lambda traits: traits,
    lambda traits: (traits.stem, traits.description),
    lambda traits: (traits.stem, traits.price),
    lambda traits: traits.stem,
)


def exported_id(pk: int, created_at: datetime) -> str:
    """More than the id, which on another site is some other listing's."""
    return f"L{pk}-{hashlib.sha256(f'{pk} {int(created_at.timestamp())}'.encode()).hexdigest()[:8]}"


def match_items(items: list[Item], seller: User, report: Report) -> None:
    """Gives each item its listing's id, or else a SKU that no listing of the seller's has."""
    own = Listing.objects.filter(seller_id=seller.pk) if seller.pk else Listing.objects.none()
    identified = _match_by_id(items, own)
    by_sku = {item.sku: item for item in items if item.sku}
    taken = set(by_sku)
    unclaimed: list[tuple[int, bool, Traits]] = []
    imported = own.exclude(sku="").order_by("id")
    for pk, sku, title, price, description in imported.values_list(
        "id", "sku", "title", "price", "description"
    ).iterator():
        taken.add(sku)
        item = by_sku.get(sku)
        if item and not item.listing_id and pk not in identified:
            item.listing_id = pk
            continue
        if item and item.listing_id != pk:
            report.note("Another listing has this SKU, so the SKU was left out.", [item.row])
            del by_sku[item.sku]
            item.sku = ""
        if pk not in identified:
            given = GIVEN_SKU.fullmatch(sku)
            for stem in {_stem(title), *(given.groups() if given else ())}:
                unclaimed.append((pk, bool(given), Traits(stem, price, hash(description))))
    by_hand = own.filter(sku="")
    namesakes = _match_unchanged(
        [item for item in items if not item.listing_id], by_hand, identified
    )
    if unclaimed:
        _pair(
            [item for item in items if not item.sku and not item.listing_id], unclaimed, LIKENESSES
        )
        # A sheet that has gained a SKU column still means the same things.
        claimed = {item.listing_id for item in items}
        nameless = [each for each in unclaimed if each[1] and each[0] not in claimed]
        _pair([item for item in by_sku.values() if not item.listing_id], nameless, LIKENESSES[:1])
    if rows := [item.row for item in namesakes if not item.listing_id]:
        report.note(NAMESAKE, rows)
    numbers: dict[str, int] = {}
    for item in items:
        if not item.sku and not item.listing_id:
            stem = _stem(item.values["title"])
            free = (n for n in count(numbers.get(stem, 0) + 1) if f"{stem}-{n}" not in taken)
            numbers[stem] = next(free)
            item.sku = f"{stem}-{numbers[stem]}"


def _match_by_id(items: list[Item], own: QuerySet[Listing]) -> set[int]:
    by_id = {item.exported_id: item for item in items if item.exported_id}
    for pk, created_at in own.values_list("id", "created_at").iterator() if by_id else ():
        if item := by_id.get(exported_id(pk, created_at)):
            item.listing_id = pk
    return {item.listing_id for item in by_id.values() if item.listing_id}


def _match_unchanged(
    items: list[Item], by_hand: QuerySet[Listing], claimed: set[int]
) -> list[Item]:
    """A listing that was made by hand matches only a row that would change nothing in it.

    Gives the items that have such a listing's title, and differ from it.
    """
    by_title: defaultdict[str, list[Listing]] = defaultdict(list)
    for listing in by_hand.select_related("category").order_by("id").iterator():
        if listing.pk not in claimed:
            by_title[listing.title.casefold()].append(listing)
    namesakes = []
    for item in items if by_title else ():
        listings = by_title.get(item.values["title"].casefold(), [])
        if same := next((each for each in listings if _says_the_same(item, each)), None):
            item.listing_id = same.pk
            listings.remove(same)
        elif listings:
            namesakes.append(item)
    return namesakes


def _says_the_same(item: Item, listing: Listing) -> bool:
    category = (listing.category.name,) if listing.category else ()
    return (
        all(getattr(listing, name) == item.values[name] for name in item.values.keys() - POSITION)
        and item.category in (None, category)
        and merged(listing.attributes, item.attributes) == listing.attributes
        and (listing.status, item.status) not in MOVES
    )


def _pair(
    items: list[Item],
    listings: list[tuple[int, bool, Traits]],
    likenesses: tuple[Callable[[Traits], Hashable], ...],
) -> None:
    waiting = [(item, _traits(item)) for item in items]
    claimed: set[int] = set()
    for likeness in likenesses:
        alike: defaultdict[Hashable, list[int]] = defaultdict(list)
        for pk, _, traits in reversed(listings if waiting else []):
            alike[likeness(traits)].append(pk)
        for item, traits in waiting:
            candidates = alike.get(likeness(traits), [])
            while candidates and not item.listing_id:
                if (pk := candidates.pop()) not in claimed:
                    claimed.add(pk)
                    item.listing_id = pk
        waiting = [(item, traits) for item, traits in waiting if not item.listing_id]


def _traits(item: Item) -> Traits:
    values = item.values
    return Traits(_stem(values["title"]), values["price"], hash(values.get("description", "")))


def _stem(title: str) -> str:
    return f"auto-{hashlib.sha256(title.casefold().encode()).hexdigest()[:12]}"

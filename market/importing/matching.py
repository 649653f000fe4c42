"""Finds the listing that each item already has, so that importing twice adds nothing."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Hashable
from decimal import Decimal
from itertools import count
from typing import NamedTuple

from django.contrib.auth.models import User

from market.importing.items import Item
from market.models import Listing

GIVEN_SKU = re.compile(r"(auto-[0-9a-f]{12})-[0-9]+")
"""An item without a SKU gets one from its title, which finds its listing even once renamed."""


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


def match_items(items: list[Item], seller: User) -> None:
    """Gives each item its listing's id, or else a SKU that no listing of the seller's has."""
    by_sku = {item.sku: item for item in items if item.sku}
    taken = set(by_sku)
    unclaimed: list[tuple[int, bool, Traits]] = []
    own = Listing.objects.filter(seller_id=seller.pk) if seller.pk else Listing.objects.none()
    columns = own.order_by("id").values_list("id", "sku", "title", "price", "description")
    for pk, sku, title, price, description in columns.iterator():
        taken.add(sku)
        if sku in by_sku:
            by_sku[sku].listing_id = pk
            continue
        given = GIVEN_SKU.fullmatch(sku)
        for stem in {_stem(title), *(given.groups() if given else ())}:
            unclaimed.append((pk, bool(given or not sku), Traits(stem, price, hash(description))))
    if unclaimed:
        _pair([item for item in items if not item.sku], unclaimed, LIKENESSES)
        # A sheet that has gained a SKU column still means the same things.
        claimed = {item.listing_id for item in items}
        nameless = [each for each in unclaimed if each[1] and each[0] not in claimed]
        _pair([item for item in by_sku.values() if not item.listing_id], nameless, LIKENESSES[:1])
    numbers: dict[str, int] = {}
    for item in items:
        if not item.sku and not item.listing_id:
            stem = _stem(item.values["title"])
            free = (n for n in count(numbers.get(stem, 0) + 1) if f"{stem}-{n}" not in taken)
            numbers[stem] = next(free)
            item.sku = f"{stem}-{numbers[stem]}"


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

"""What is for sale as arrays with a row for each listing, so that no search loops over them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, Self

import numpy as np

from market.listings.models import Listing
from market.search.codes import (
    BROADER_KINDS,
    CATEGORIES,
    CONDITIONS,
    FOLDED_PLACES,
    KINDS,
    PLACES,
    SPOTS,
    Mask,
    Numbers,
    Scores,
    Zones,
    note_title_words,
)
from market.search.postings import TITLE, Postings, terms_of
from market.search.titles import checksum, read_title

ORDERS = {
    "price_asc": ("mils", 1),
    "price_desc": ("mils", -1),
    "newest": ("published", -1),
}
FIELDS = (
    "pk", "title", "description", "sku", "price", "published_at", "category", "condition",
    "pickup_place", "shipping_price", "town", "town_key", "latitude", "longitude",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Stock:
    """Any write makes a new one, so threads share it without a lock. Rows are in no order."""

    postings: Postings
    ids: Numbers
    mils: Numbers
    """Prices in thousandths, the smallest part of any currency."""
    published: Numbers
    category: Numbers
    condition: Numbers
    place: Numbers
    folded_place: Numbers
    """Both of its town, or of the seller's words where they name none."""
    typed_place: Numbers
    spot: Numbers
    ships: Mask
    checksum: Numbers
    kinds: Numbers
    belongs_to: Numbers
    mentions: Numbers
    length: Numbers
    """Of the title, in tokens."""
    _orders: dict[str, Numbers] = field(default_factory=dict, init=False)

    @classmethod
    def read(cls, rows: Sequence[Sequence[Any]]) -> Self:
        """From the `FIELDS` of some listings."""
        column = {name: [row[at] for row in rows] for at, name in enumerate(FIELDS)}
        titles = list(map(read_title, column["title"]))
        note_title_words({token for title in titles for token in title.tokens})
        typed, times = column["pickup_place"], column["published_at"]
        places = [town or words for town, words in zip(column["town"], typed, strict=True)]
        return cls(
            Postings.read(map(terms_of, titles, column["description"], column["sku"])),
            ids=np.array(column["pk"], np.int64),
            mils=np.array([int((price or 0) * 1000) for price in column["price"]], np.int64),
            published=np.array([round(time.timestamp() * 1e6) for time in times], np.int64),
            category=CATEGORIES.of(column["category"]),
            condition=CONDITIONS.of(column["condition"]),
            place=PLACES.of(places),
            folded_place=FOLDED_PLACES.of(place.casefold() for place in places),
            typed_place=FOLDED_PLACES.of(place.casefold() for place in typed),
            spot=SPOTS.of(
                zip(column["town_key"], column["latitude"], column["longitude"], strict=True)
            ),
            ships=np.array([price is not None for price in column["shipping_price"]], np.bool_),
            checksum=np.array(list(map(checksum, column["title"])), np.uint32),
            kinds=KINDS.of(title.kinds for title in titles),
            belongs_to=BROADER_KINDS.of(title.belongs_to for title in titles),
            mentions=BROADER_KINDS.of(title.mentions for title in titles),
            length=np.array([len(title.tokens) for title in titles], np.int32),
        )

    @classmethod
    def of(cls, listings: Sequence[Listing]) -> Self:
        """Whether they are for sale or not, with a row for each in turn."""
        return cls.read([[each.serializable_value(name) for name in FIELDS] for each in listings])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(
            Postings.joined([part.postings for part in parts], [len(part.ids) for part in parts]),
            *(np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS),
        )

    def only(self, rows: Mask) -> Self:
        postings = self.postings.moved(np.where(rows, np.cumsum(rows) - 1, -1))
        return type(self)(postings, *(getattr(self, name)[rows] for name in _ARRAYS))

    def every(self, value: bool = True) -> Mask:
        return np.full(len(self.ids), value)

    def among(self, ids: Numbers) -> Mask:
        return np.isin(self.ids, ids)

    def zones(self, term: str) -> Zones:
        zones = np.zeros(len(self.ids), np.int8)
        rows, found = self.postings.find(term)
        zones[rows] = found
        return zones

    def count(self, term: str, zone: int = TITLE) -> int:
        """How many listings have the term in this zone or a better one."""
        return int(np.count_nonzero(self.postings.find(term)[1] >= zone))

    def least_first(self, rows: Mask, keys: Scores) -> Numbers:
        """Those rows' numbers. In every order, a tie goes to the higher id."""
        wanted = self._newest_id_first[rows[self._newest_id_first]]
        return wanted[np.argsort(keys[wanted], kind="stable")]

    def in_order(self, rows: Mask, sort: str) -> Numbers:
        if sort not in self._orders:
            column, sign = ORDERS[sort]
            self._orders[sort] = self.least_first(self.every(), sign * getattr(self, column))
        order = self._orders[sort]
        return order[rows[order]]

    @cached_property
    def median_mils(self) -> int | None:
        """Of what is not free."""
        mils = self.mils[self.mils > 0]
        return int(np.partition(mils, len(mils) // 2)[len(mils) // 2]) if len(mils) else None

    @cached_property
    def _newest_id_first(self) -> Numbers:
        return np.argsort(self.ids, kind="stable")[::-1].copy()


_ARRAYS = [column.name for column in fields(Stock) if column.init and column.name != "postings"]

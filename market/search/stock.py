"""What is for sale as arrays with a row for each listing, so that no search loops over them.

A process starts from the saved one if there is one, and brings it up to date before every search.
"""

import secrets
import threading
from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from django.db import connection

from market.listings.attributes.schema import Schema
from market.listings.models import Listing
from market.listings.queries import for_sale
from market.search import changes, snapshot
from market.search.attributes import FieldValues, searchable
from market.search.goods import Kinds
from market.search.index import Codes, Index, Mask, Numbers, Zones
from market.search.models import Embedding
from market.search.terms import TITLE, terms_of
from market.search.titles import read_title

CHUNK = 500
WORTH_SAVING = 2000
FIELDS = (
    "pk", "title", "description", "sku", "price", "published_at", "category", "attributes",
    "condition", "shipping_price", "town", "pickup_place", "town_key", "latitude", "longitude",
    "status",
)  # fmt: skip

CATEGORIES = Codes[int | None]()
CONDITIONS = Codes[str]()
PLACES = Codes[tuple[str, str]]()
"""The town's name if there is one, and the seller's words."""
SPOTS = Codes[tuple[str, float | None, float | None]]()
"""A town's key, and the latitude and longitude of the town or postcode."""
KINDS = Codes[Kinds]()
TITLE_WORDS = Codes[str]()
"""Every word that a title has had: what a typo may have meant."""


@dataclass(frozen=True, eq=False)
class Stock:
    """Any write makes a new one, so threads share it without a lock. Rows are in no order."""

    index: Index
    fields: FieldValues
    ids: Numbers
    mils: Numbers
    """Prices in thousandths, the smallest part of any currency."""
    published: Numbers
    category: Numbers
    condition: Numbers
    place: Numbers
    spot: Numbers
    ships: Mask
    embedded: Mask
    kinds: Numbers
    length: Numbers
    """Of the title, in tokens."""

    @classmethod
    def read(cls, rows: Sequence[Sequence[Any]]) -> Self:
        """From the `FIELDS` of some listings, each followed by its vector."""
        column = {name: [row[at] for row in rows] for at, name in enumerate((*FIELDS, "vector"))}
        titles = list(map(read_title, column["title"]))
        TITLE_WORDS.of(filter(str.isalpha, {token for title in titles for token in title.tokens}))
        said = (column[name] for name in ("category", "attributes", "title", "description"))
        facts = list(map((Schema.read() if rows else Schema()).facts_in, *said))
        terms = map(terms_of, titles, map(searchable, facts, column["description"]), column["sku"])
        spots = zip(column["town_key"], column["latitude"], column["longitude"], strict=True)
        return cls(
            Index.read(terms, column["vector"]),
            FieldValues.read(facts),
            ids=np.array(column["pk"], np.int64),
            mils=np.array([int((price or 0) * 1000) for price in column["price"]], np.int64),
            published=np.array([t.timestamp() * 1e6 for t in column["published_at"]], np.int64),
            category=CATEGORIES.of(column["category"]),
            condition=CONDITIONS.of(column["condition"]),
            place=PLACES.of(zip(column["town"], column["pickup_place"], strict=True)),
            spot=SPOTS.of(spots),
            ships=np.array([price is not None for price in column["shipping_price"]], np.bool_),
            embedded=np.array(list(map(bool, column["vector"])), np.bool_),
            kinds=KINDS.of(title.kinds for title in titles),
            length=np.array([len(title.tokens) for title in titles], np.int32),
        )

    @classmethod
    def of(cls, listings: Sequence[Listing]) -> Self:
        """Whether they are for sale or not, with a row for each in turn."""
        vectors = dict(Embedding.objects.filter(listing__in=listings).values_list("pk", "vector"))
        return cls.read([[*map(x.serializable_value, FIELDS), vectors.get(x.pk)] for x in listings])

    def plus(self, ids: Sequence[int]) -> Self:
        """With those of these listings that are for sale."""
        parts = [self]
        for start in range(0, len(ids), CHUNK):
            # With the status in the WHERE clause, SQLite would walk that index instead of the ids.
            listings = Listing.objects.filter(pk__in=ids[start : start + CHUNK])
            rows = listings.order_by().values_list(*FIELDS, "embedding__vector")
            parts.append(self.read([row for row in rows if row[-2] == Listing.Status.ACTIVE]))
        arrays = (np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS)
        values = FieldValues.joined([part.fields for part in parts])
        return type(self)(Index.joined([part.index for part in parts]), values, *arrays)

    def only(self, rows: Mask) -> Self:
        arrays = (getattr(self, name)[rows] for name in _ARRAYS)
        return type(self)(self.index.only(rows), self.fields.only(rows), *arrays)

    def every(self, value: bool = True) -> Mask:
        return np.full(len(self.ids), value)

    def zones(self, *terms: str) -> Zones:
        return self.index.zones(*terms)

    def count(self, term: str, zone: int = TITLE) -> int:
        """How many listings have the term in this zone or a better one."""
        return int(np.count_nonzero(self.zones(term) >= zone))


_ARRAYS = [column.name for column in fields(Stock)[2:]]
NO_STOCK = Stock.read([])


class StockKeeper:
    def __init__(self) -> None:
        self._stock, self._mark, self._unsaved = NO_STOCK, None, 0
        self._lock = threading.RLock()

    def current(self) -> Stock:
        with self._lock:
            stock, (mark, changed) = self._stock, changes.changed_since(self._mark)
            if changed is None:
                everything = for_sale().order_by("pk").values_list("pk", flat=True)
                stock, changed = _saved() or (NO_STOCK, list(everything))
            if changed:
                stock = stock.only(~np.isin(stock.ids, changed)).plus(changed)
            # What a transaction sees may yet be rolled back, and is not for other threads.
            if not connection.in_atomic_block:
                self._stock, self._mark = stock, mark
                self._unsaved += len(changed)
            return stock

    def save(self) -> None:
        """Spares the processes that start later from reading what this one has read."""
        with self._lock:
            stock, mark, unsaved = self.current(), self._mark, self._unsaved
            values = [codes.values for codes in Codes.every]
        if min(unsaved, len(stock.ids)) >= WORTH_SAVING:
            changes.log(witness := -1 - secrets.randbits(62))
            snapshot.save((stock, mark, witness, values))
            self._unsaved -= unsaved


def _saved() -> tuple[Stock, list[int]] | None:
    """The saved stock, and what was written since."""
    if not (saved := snapshot.load()):
        return None
    stock, mark, witness, values = saved
    _, changed = changes.changed_since(mark)
    # A database that lacks the witness is another one, or was restored from an earlier backup.
    if not changed or witness not in changed:
        return None
    numbers = map(Codes.of, Codes.every, values)
    return (stock, changed) if all((n == np.arange(len(n))).all() for n in numbers) else None


_keeper = StockKeeper()
current_stock, save_stock = _keeper.current, _keeper.save

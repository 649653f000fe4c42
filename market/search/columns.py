"""What is for sale as arrays with a row for each listing, so that no search loops over them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from market.models import Listing
from market.search import fulltext
from market.search.codes import (
    CATEGORIES,
    CONDITIONS,
    FOLDED_PLACES,
    KINDS,
    PLACES,
    WORDS,
    Mask,
    Numbers,
    Scores,
)
from market.search.goods import Name
from market.search.titles import checksum, read_title
from market.search.words import spellings, words_of

REMEMBERED_PHRASES = 256
SORTS = {
    "price_asc": ("cents", 1),
    "price_desc": ("cents", -1),
    "newest": ("published", -1),
}
FIELDS = (
    "pk", "title", "price", "published_at", "category", "condition", "pickup_place",
    "shipping_price",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Stock:
    """Any write makes a new one, so threads share it without a lock. Rows are in no order."""

    ids: Numbers
    cents: Numbers
    published: Numbers
    category: Numbers
    condition: Numbers
    place: Numbers
    folded_place: Numbers
    ships: Mask
    checksum: Numbers
    kinds: Numbers
    belongs_to: Numbers
    length: Numbers
    """Of the title, in words."""
    words: Numbers
    """Not a column: every title's words, one title after another."""
    _orders: dict[str, Numbers] = field(default_factory=dict, init=False)
    _holding: dict[Name, NDArray[np.uint8]] = field(default_factory=dict, init=False)

    @classmethod
    def read(cls, rows: Sequence[Sequence[Any]]) -> Self:
        """From the `FIELDS` of some listings."""
        pks, texts, prices, times, categories, conditions, places, shipping = (
            [row[i] for row in rows] for i in range(len(FIELDS))
        )
        titles = [read_title(text) for text in texts]
        words = [words_of(text) for text in texts]
        return cls(
            ids=np.array(pks, np.int64),
            cents=np.array([int(price * 100) for price in prices], np.int64),
            published=np.array([round(time.timestamp() * 1e6) for time in times], np.int64),
            category=CATEGORIES.of(categories),
            condition=CONDITIONS.of(c if c in _CONDITIONS else "" for c in conditions),
            place=PLACES.of(places),
            folded_place=FOLDED_PLACES.of(place.casefold() for place in places),
            ships=np.array([price is not None for price in shipping], np.bool_),
            checksum=np.array([checksum(text) for text in texts], np.uint32),
            kinds=KINDS.of(title.kinds for title in titles),
            belongs_to=KINDS.of(title.belongs_to for title in titles),
            length=np.array([len(title) for title in words], np.int32),
            words=WORDS.of(word for title in words for word in title),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in _ARRAYS))

    def without(self, ids: Numbers) -> Self:
        kept = ~self.among(ids)
        masks = dict.fromkeys(_ARRAYS, kept) | {"words": np.repeat(kept, self.length)}
        return type(self)(*(getattr(self, name)[mask] for name, mask in masks.items()))

    def every(self, value: bool = True) -> Mask:
        return np.full(len(self.ids), value)

    def among(self, ids: Numbers) -> Mask:
        return np.isin(self.ids, ids)

    def titled(self, word: str) -> Mask:
        """The titles that hold the word, in the singular or the plural."""
        rows = self.every(False)
        for form in spellings(word):
            if (code := WORDS.known.get(form)) is not None:
                rows[self._row_of_word[np.flatnonzero(self.words == code)]] = True
        return rows

    def holding(self, phrase: Name) -> Mask:
        """Asks the word index. The commonest words cost it most, and are asked for most."""
        if (bits := self._holding.get(phrase)) is None:
            if len(self._holding) >= REMEMBERED_PHRASES:
                self._holding.clear()
            bits = self._holding[phrase] = np.packbits(self.among(fulltext.containing(phrase)))
        return np.unpackbits(bits, count=len(self.ids)).view(np.bool_)

    def has_title_word(self, word: str) -> bool:
        code = WORDS.known.get(word, len(self._word_is_used))
        return code < len(self._word_is_used) and self._word_is_used[code]

    def title_words_from(self, letter: str) -> list[str]:
        return [word for word in compress(WORDS.values, self._word_is_used) if word[0] == letter]

    def best_first(self, rows: Mask, scores: Scores) -> Numbers:
        """Their ids. In every order, a tie goes to the higher id."""
        wanted = self.by_id[::-1][rows[self.by_id[::-1]]]
        return self.ids[wanted[np.argsort(-scores[wanted], kind="stable")]]

    def in_order(self, rows: Mask, sort: str) -> Numbers:
        if sort not in self._orders:
            column, sign = SORTS[sort]
            keys = sign * getattr(self, column)[self.by_id[::-1]]
            self._orders[sort] = self.by_id[::-1][np.argsort(keys, kind="stable")]
        order = self._orders[sort]
        return self.ids[order[rows[order]]]

    @cached_property
    def by_id(self) -> Numbers:
        return np.argsort(self.ids, kind="stable")

    @cached_property
    def median_cents(self) -> int | None:
        """Of what is not free."""
        cents = self.cents[self.cents > 0]
        return int(np.partition(cents, len(cents) // 2)[len(cents) // 2]) if len(cents) else None

    @cached_property
    def _row_of_word(self) -> Numbers:
        return np.repeat(np.arange(len(self.ids), dtype=np.int32), self.length)

    @cached_property
    def _word_is_used(self) -> list[bool]:
        return list(map(bool, np.bincount(self.words).tolist()))


_ARRAYS = [column.name for column in fields(Stock) if column.init]
_CONDITIONS = frozenset(Listing.Condition.values)

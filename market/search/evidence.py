"""What the index knows about a search's words, for every listing at once."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from market.listings.models import Category
from market.search.embedder import get_embedder
from market.search.goods import Kinds, goods
from market.search.index import Mask, Scores, Zones
from market.search.query import Word
from market.search.stock import CATEGORIES, KINDS, Stock
from market.search.terms import DESCRIPTION, KIND, LEAD, TITLE, UNITLESS
from market.search.titles import Title, read_title
from market.search.words import UNITS

Categories = dict[int | None, Title]
NO_CATEGORY = read_title("")


def read_categories() -> Categories:
    rows = Category.objects.values_list("pk", "name", "parent__name")
    return {pk: read_title(f"{name}; {parent}" if parent else name) for pk, name, parent in rows}


class Evidence:
    def __init__(self, text: str, stock: Stock, categories: Categories) -> None:
        """`text` is what the listings' meanings are compared with."""
        self.stock, self._categories = stock, categories
        self._embedder, self._text = get_embedder() if text else None, text
        self._zones: dict[Word, Zones] = {}

    @cached_property
    def closeness(self) -> Scores:
        """The cosine, which is exactly 0 while a listing has no embedding."""
        if self._embedder is None:
            return np.zeros(len(self.stock.ids), np.float32)
        return self.stock.index.closeness(self._embedder.embed(self._text))

    @cached_property
    def kind_closeness(self) -> dict[str, float]:
        return self._embedder.kind_similarities(self._text) if self._embedder else {}

    def may_reach(self, threshold: float) -> Mask:
        """A listing that is not embedded yet gets the benefit of the doubt."""
        return ~self.stock.embedded | (self.closeness >= threshold) | (self._embedder is None)

    def kinds_are(self, test: Callable[[Kinds], object]) -> Mask:
        """Tests what each title says that its listing is."""
        return KINDS.where(self.stock.kinds, test)

    def category_is(self, test: Callable[[Title], object]) -> Mask:
        names = self._categories
        return CATEGORIES.where(self.stock.category, lambda pk: test(names.get(pk, NO_CATEGORY)))

    def belongs_to(self, kinds: Iterable[str]) -> Mask:
        by_title: Mask = self.stock.zones(*(KIND + kind for kind in kinds)) == LEAD
        return by_title | self.category_is(lambda category: category.belongs_to & {*kinds})

    def holding(self, words: Iterable[Word], zone: int = DESCRIPTION) -> Mask:
        """The listings that say every word, in this zone or a better one."""
        rows = self.stock.every()
        for word in words:
            rows &= self.zones(word) >= zone
        return rows

    def zones(self, word: Word) -> Zones:
        """Where each listing says the word, or one that implies it."""
        if word not in self._zones:
            self._zones[word] = self._number(word) if word.is_figure else self._word(word)
        return self._zones[word]

    def _word(self, word: Word) -> Zones:
        if word.root == "adult":
            return ~self.belongs_to(["kid"]) * np.int8(LEAD)
        implied = self.category_is(lambda category: word.root in category.tokens)
        implied |= self.stock.zones(*(KIND + kind for kind in goods().named((word.root,)))) > 0
        zones = self.stock.zones(*word.terms)
        # A "full size bed" is no queen and a Canon no Nikon, whatever the description mentions.
        rivals = {rival for group in goods().rivals if word.root in group for rival in group}
        zones[(zones < TITLE) & (self.stock.zones(*rivals) == LEAD)] = 0
        return np.maximum(zones, implied * np.int8(TITLE))

    def _number(self, word: Word) -> Zones:
        stock = self.stock
        if not word.bonds:
            # A description's 9 counts beside the same word, as in "9 drawers" or "size 9", and
            # the second only if the title gives no other size.
            zones = stock.zones(*word.terms)
            is_said = (zones >= TITLE) | (not word.before and not word.after)
            is_said |= stock.zones(*word.pairs) > stock.zones(word.before + UNITLESS)
            return zones * is_said
        zones = np.minimum.reduce([stock.zones(bond) for bond in word.bonds])
        if word.before and word.pairs[0] in word.bonds:  # A PS3 is no PS2 either.
            zones[(zones < TITLE) & (stock.zones(word.before + UNITLESS) > 0)] = 0
        number, unit = (word.before, word.root) if word.root in UNITS else (word.root, word.after)
        # "Dell 27 monitor" has 27 inches. A small number is more often a count.
        if unit in UNITS and number.isdigit() and len(number) > 1:
            zones = np.maximum(zones, stock.zones(UNITLESS + number))
        return zones

"""What the indexes know about a search's words, for every listing at once."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from market.listings.models import Category
from market.search.codes import BROADER_KINDS, CATEGORIES, KINDS, Mask, Scores, Zones
from market.search.columns import Stock
from market.search.embedder import Embedder, get_embedder
from market.search.goods import FOR_CHILDREN, Kinds, goods
from market.search.grammar import COLOURS, SIZES
from market.search.postings import DESCRIPTION, LEAD, TITLE, numbered, unitless
from market.search.query import Word
from market.search.titles import Title, read_title
from market.search.vectors import VectorStore, store
from market.search.words import UNITS, is_number, joined

NO_CATEGORY = read_title("")


class Lookups:
    """What is read from the database or the disk: once for a search, or for a batch of them."""

    @cached_property
    def embedder(self) -> Embedder | None:
        return get_embedder()

    @cached_property
    def vectors(self) -> VectorStore:
        store.top_up()
        return store

    @cached_property
    def categories(self) -> dict[int | None, Title]:
        return {pk: read_title(name) for pk, name in Category.objects.values_list("pk", "name")}


class Evidence:
    def __init__(self, text: str, stock: Stock, lookups: Lookups | None = None) -> None:
        """`text` is what the listings' meanings are compared with."""
        self.stock, self._text = stock, text
        self._lookups = lookups or Lookups()
        self._embedder = self._lookups.embedder if text else None
        self._zones: dict[Word, Zones] = {}

    @cached_property
    def closeness(self) -> Scores:
        """The cosine, which is exactly 0 while a listing has no embedding."""
        if self._embedder is None:
            return np.zeros(len(self.stock.ids), np.float32)
        return self._lookups.vectors.closeness(self.stock, self._embedder.embed(self._text))

    @cached_property
    def kind_closeness(self) -> dict[str, float]:
        if self._embedder is None:
            return {}
        return self._embedder.kind_similarities(self._embedder.embed(self._text))

    def may_reach(self, threshold: float) -> Mask:
        """A listing that is not embedded yet gets the benefit of the doubt."""
        is_unknown: Mask = self.closeness == 0
        return is_unknown | (self.closeness >= threshold)

    def kinds_are(self, test: Callable[[Kinds], object]) -> Mask:
        """Tests what each title says that its listing is."""
        return KINDS.where(self.stock.kinds, test)

    def category_is(self, test: Callable[[Title], object]) -> Mask:
        names = self._lookups.categories
        return CATEGORIES.where(self.stock.category, lambda pk: test(names.get(pk, NO_CATEGORY)))

    def belongs_to(self, kinds: Kinds) -> Mask:
        by_title = ~BROADER_KINDS.where(self.stock.belongs_to, kinds.isdisjoint)
        return by_title | self.category_is(lambda category: kinds & category.belongs_to)

    def holding(self, words: Iterable[Word], zone: int = DESCRIPTION) -> Mask:
        """The listings that say every word, in this zone or a better one."""
        rows = self.stock.every()
        for word in words:
            rows &= self.zones(word) >= zone
        return rows

    def zones(self, word: Word) -> Zones:
        """Where each listing says the word, or one that implies it."""
        if word not in self._zones:
            self._zones[word] = self._number(word) if _is_figure(word) else self._word(word)
        return self._zones[word]

    def literally(self, word: Word) -> Zones:
        """As it is, or as a half of one word: the "red" of "red bull" in "Redbull"."""
        zones = self.stock.zones(word.root)
        if word.unmended:
            zones = np.maximum(zones, self.stock.zones(word.unmended))
        for pair in ((word.before, word.root), (word.root, word.after)):
            if all(pair):
                zones = np.maximum(zones, self.stock.zones(joined(*pair)))
        return zones

    def _word(self, word: Word) -> Zones:
        if word.root == "adult":
            return np.where(self.belongs_to(FOR_CHILDREN), 0, LEAD).astype(np.int8)
        implied = self.category_is(lambda category: word.root in category.tokens)
        if kinds := goods().named((word.root,)):
            implied |= ~BROADER_KINDS.where(self.stock.mentions, kinds.isdisjoint)
        zones = self.literally(word)
        # A "full size bed" is no queen, whatever its description goes on to mention.
        for rivals in (COLOURS, SIZES):
            for rival in rivals if word.root in rivals else ():
                zones[(zones < TITLE) & (self.stock.zones(rival) >= TITLE)] = 0
        return np.maximum(zones, implied * np.int8(TITLE))

    def _number(self, word: Word) -> Zones:
        stock = self.stock
        if not word.bonds:
            # A description's 9 counts beside the same word, as in "9 drawers" or "size 9", and
            # the second only if the title gives no other size.
            zones = self.literally(word)
            is_said = (zones >= TITLE) | (not word.before and not word.after)
            if word.before:
                pair = joined(word.before, word.root)
                is_said |= stock.zones(pair) > stock.zones(numbered(word.before))
            if word.after:
                is_said |= stock.zones(joined(word.root, word.after)) > 0
            return zones * is_said
        zones = np.minimum.reduce([stock.zones(bond) for bond in word.bonds])
        number, unit = (word.before, word.root) if word.root in UNITS else (word.root, word.after)
        # "Dell 27 monitor" has 27 inches. A small number is more often a count.
        if unit in UNITS and number.isdigit() and len(number) > 1:
            zones = np.maximum(zones, stock.zones(unitless(number)))
        return zones


def _is_figure(word: Word) -> bool:
    return bool(word.bonds) or is_number(word.root)

"""What the indexes know about one query, for every listing at once."""

from collections.abc import Callable, Iterable
from functools import cached_property

import numpy as np

from market.models import Category, Listing
from market.search import fulltext
from market.search.ages import rules_out
from market.search.codes import CATEGORIES, KINDS, Mask, Scores
from market.search.columns import Stock
from market.search.embedder import get_embedder
from market.search.goods import NO_KINDS, Kinds, goods
from market.search.query import Query
from market.search.titles import Title, read_title
from market.search.vectors import store

NO_CATEGORY = Title((), NO_KINDS, NO_KINDS)


class Evidence:
    def __init__(self, query: Query, stock: Stock) -> None:
        self.stock = stock
        self._embedder = get_embedder() if query.text else None
        self._vector = self._embedder.embed(query.text) if self._embedder else None
        self._age = query.age
        self._titled: dict[str, Mask] = {}
        self._categories: dict[int | None, Title] = {
            pk: read_title(name) for pk, name in Category.objects.values_list("pk", "name")
        }

    @cached_property
    def closeness(self) -> Scores:
        """Exactly 0 while a listing has no embedding."""
        if self._vector is None:
            return np.zeros(len(self.stock.ids), np.float32)
        return store.closeness(self.stock, self._vector)

    @cached_property
    def kind_closeness(self) -> dict[str, float]:
        if self._embedder is None or self._vector is None:
            return {}
        return self._embedder.kind_similarities(self._vector)

    def wrong_age(self, rows: Mask) -> Mask:
        if self._age is None:
            return self.stock.every(False)
        ids = self.stock.ids[rows & self.holding("age")].tolist()
        stating = Listing.objects.filter(pk__in=fulltext.id_list(ids))
        texts = stating.values_list("pk", "title", "description")
        wrong = [pk for pk, title, text in texts if rules_out(f"{title} {text}", self._age)]
        return self.stock.among(np.array(wrong, np.int64))

    def may_reach(self, threshold: float) -> Mask:
        """A listing that is not embedded yet gets the benefit of the doubt."""
        is_unknown: Mask = self.closeness == 0
        return is_unknown | (self.closeness >= threshold)

    def kinds_are(self, test: Callable[[Kinds], object]) -> Mask:
        """Tests what each title says that its listing is."""
        return KINDS.where(self.stock.kinds, test)

    def is_one_of(self, kinds: Kinds) -> Mask:
        return ~self.kinds_are(kinds.isdisjoint)

    def title_belongs_to(self, kinds: Kinds) -> Mask:
        return ~KINDS.where(self.stock.belongs_to, kinds.isdisjoint)

    def category_is(self, test: Callable[[Title], object]) -> Mask:
        names = self._categories
        return CATEGORIES.where(self.stock.category, lambda pk: test(names.get(pk, NO_CATEGORY)))

    def belongs_to(self, kinds: Kinds) -> Mask:
        if not kinds:
            return self.stock.every(False)
        return self.title_belongs_to(kinds) | self.category_is(lambda c: kinds & c.belongs_to)

    def is_titled(self, word: str) -> Mask:
        """Whether the title or category says so, in this word or in one that implies it."""
        if word not in self._titled:
            self._titled[word] = (
                self.stock.titled(word)
                | self.category_is(lambda category: word in category.words)
                | self.belongs_to(goods().named((word,)))
            )
        return self._titled[word]

    def holding(self, *phrase: str) -> Mask:
        """The listings with the phrase in their title or description."""
        return self.stock.holding(phrase)

    def says(self, word: str) -> Mask:
        return self.holding(word) | self.is_titled(word)

    def each(self, test: Callable[[str], Mask], words: Iterable[str], rows: Mask) -> Mask:
        """Those of the rows that pass for every word. Stops asking once none is left."""
        for word in words:
            if rows.any():
                rows = rows & test(word)
        return rows

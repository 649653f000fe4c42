"""The listings that might answer a query, with the evidence for each."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q

from market.models import Category, Listing
from market.search import fulltext
from market.search.ages import rules_out
from market.search.embedder import get_embedder
from market.search.goods import NO_KINDS, Kinds, goods
from market.search.query import Query
from market.search.titles import Title, read_title
from market.search.vectors import store

NO_CATEGORY = Title((), NO_KINDS, NO_KINDS)
MOST_NEIGHBOURS = 300


@dataclass(slots=True)
class Candidate:
    pk: int
    title: Title
    category: Title
    closeness: float
    """Exactly 0 while it has no embedding."""

    def is_below(self, threshold: float) -> bool:
        """A listing that is not embedded yet gets the benefit of the doubt."""
        return self.closeness != 0 and self.closeness < threshold

    def belongs_to(self, kinds: Kinds) -> bool:
        return not (
            kinds.isdisjoint(self.title.belongs_to) and kinds.isdisjoint(self.category.belongs_to)
        )

    def is_titled(self, word: str) -> bool:
        """Whether the title or category says so, in this word or in one that implies it."""
        return (
            word in self.title.words
            or word in self.category.words
            or self.belongs_to(goods().named((word,)))
        )


class Evidence:
    """What the indexes know about one query."""

    def __init__(self, query: Query) -> None:
        self._embedder = get_embedder() if query.text else None
        self._vector = self._embedder.embed(query.text) if self._embedder else None
        self._closeness = None if self._vector is None else store.closeness(self._vector)
        self._age = query.age
        self._holders: dict[str, set[int]] = {}
        self.categories = {
            pk: read_title(name) for pk, name in Category.objects.values_list("pk", "name")
        }

    @cached_property
    def kind_closeness(self) -> dict[str, float]:
        if self._embedder is None or self._vector is None:
            return {}
        return self._embedder.kind_similarities(self._vector)

    @cached_property
    def wrong_age(self) -> set[int]:
        if self._age is None:
            return set()
        stating = Listing.objects.filter(pk__in=fulltext.id_list(self.holding("age")))
        rows = stating.values_list("pk", "title", "description")
        return {pk for pk, title, text in rows if rules_out(f"{title} {text}", self._age)}

    def holding(self, word: str) -> set[int]:
        """The listings with the word in their title or description."""
        if word not in self._holders:
            self._holders[word] = fulltext.containing([(word,)])
        return self._holders[word]

    def says(self, candidate: Candidate, word: str) -> bool:
        return candidate.pk in self.holding(word) or candidate.is_titled(word)

    def neighbours(self, at_least: float) -> set[int]:
        if self._closeness is None:
            return set()
        return self._closeness.nearest(at_least=at_least, limit=MOST_NEIGHBOURS)

    def titled_as(self, kinds: Iterable[str]) -> set[int]:
        names = goods().names_of(goods().with_narrower(kinds))
        return fulltext.containing(names, titles_only=True)

    def candidates(self, ids: Iterable[int], categories: Iterable[int] = ()) -> list[Candidate]:
        wanted = Q(pk__in=fulltext.id_list(ids)) | Q(category__in=list(categories))
        # With the status in the WHERE clause, SQLite would walk that index instead of the ids.
        rows = Listing.objects.filter(wanted).values_list("pk", "title", "category", "status")
        active = Listing.Status.ACTIVE.value
        return [
            Candidate(
                pk,
                read_title(title),
                self.categories.get(category, NO_CATEGORY),
                self._closeness.of(pk, title) if self._closeness else 0.0,
            )
            for pk, title, category, status in rows
            if status == active
        ]

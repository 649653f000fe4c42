"""What is for sale, as segments whose rows are numbered in turn, so that no search loops over it.

A listing that is written loses its row, which stays in its segment as a dead one, and gets another
in the newest segment. No mask that a stock gives out holds a dead row.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, compress, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from market.listings.models import Listing
from market.search.attributes import NO_ENTRIES, Entries
from market.search.embedder import Vector
from market.search.index import Codes, Mask, Numbers, Runs, Scores, Zones, bounds_of
from market.search.models import Embedding
from market.search.segment import FIELDS, SORTED_BY, Coded, Column, Segment
from market.search.terms import DESCRIPTION, TITLE
from market.search.vectors import Compact, cosines

CHUNK = 2000
FULL = 250_000
"""The most rows of a saved segment, which bounds the time and memory of making one."""
MEASURED = 5000
"""For so many listings a cosine is measured. A store of no more has nothing estimated."""


@dataclass(frozen=True, eq=False)
class Stock:
    """Any write makes a new one, so threads share it without a lock."""

    segments: Sequence[Segment]
    live: Mask
    codes: Mapping[str, Codes]

    @classmethod
    def of(cls, listings: Sequence[Listing] = ()) -> Self:
        """Whether they are for sale or not, with a row for each in turn."""
        vectors = dict(Embedding.objects.filter(listing__in=listings).values_list("pk", "vector"))
        rows = [[*map(x.serializable_value, FIELDS), vectors.get(x.pk)] for x in listings]
        codes = defaultdict[str, Codes](Codes)
        return cls([Segment.read(rows, codes)], np.full(len(rows), True), codes)

    def updated(self, ids: Sequence[int]) -> Self:
        """With these listings as they are now, in one segment with any small one not yet saved."""
        if not ids:
            return self
        live, segments = self.live.copy(), list(self.segments)
        live[self.rows_of(ids)] = False
        for start in range(0, len(ids), CHUNK):
            # With the status in the WHERE clause, SQLite would walk that index instead of the ids.
            listings = Listing.objects.filter(pk__in=ids[start : start + CHUNK])
            rows = listings.order_by().values_list(*FIELDS, "embedding__vector")
            on_sale = [row for row in rows if row[-2] == Listing.Status.ACTIVE]
            segments.append(Segment.read(on_sale, self.codes))
        live = np.append(live, np.full(sum(each.size for each in segments) - len(live), True))
        return replace(self, segments=segments, live=live)._merging(
            [not each.name and each.size <= CHUNK for each in segments]
        )

    def compacted(self) -> Self:
        """Merges the newest segment with those not much larger, and any with many dead rows."""
        counts = [int(np.count_nonzero(self.live[span])) for _, span in self._spans]
        chosen, total = [not each.name for each in self.segments], 0
        for at in sorted(range(len(counts)), key=lambda at: (not chosen[at], counts[at])):
            is_due = counts[at] <= 3 * total or 8 * counts[at] < 7 * self.segments[at].size
            chosen[at] |= is_due and total + counts[at] <= FULL
            total += chosen[at] * counts[at]
        return self._merging(chosen) if sum(chosen) > 1 else self

    def _merging(self, chosen: Sequence[bool]) -> Self:
        lives = [self.live[span] for _, span in self._spans]
        merged = Segment.merged([*compress(self.segments, chosen)], [*compress(lives, chosen)])
        others = [not each for each in chosen]
        live = np.concatenate([*compress(lives, others), np.full(merged.size, True)])
        return replace(self, segments=[*compress(self.segments, others), merged], live=live)

    @cached_property
    def size(self) -> int:
        return int(np.count_nonzero(self.live))

    @property
    def is_small(self) -> bool:
        return self.size <= MEASURED

    @cached_property
    def mean_length(self) -> float:
        tokens = sum(int(each.columns["length"].sum(dtype=np.int32)) for each in self.segments)
        return max(tokens - int(self.at("length", self._dead).sum()), 1) / max(self.size, 1)

    def none(self) -> Mask:
        return np.zeros(len(self.live), np.bool_)

    def only(self, rows: Numbers) -> Mask:
        mask = self.none()
        mask[rows] = True
        return mask

    def rows_of(self, ids: Sequence[int]) -> Numbers:
        wanted = np.array(ids, np.int64)
        found = [each.rows_of(wanted) + span.start for each, span in self._spans if each.size]
        return self._alive(found)

    def at(self, name: Column, rows: Numbers) -> NDArray[Any]:
        """The rows must be in ascending order, here and for `vectors`."""
        return self._taken([each.columns[name] for each in self.segments], rows)

    def vectors(self, rows: Numbers) -> Compact:
        return self._taken([each.vectors for each in self.segments], rows)

    def where(self, name: Column, test: Callable[[NDArray[Any]], Mask] = np.asarray) -> Mask:
        """Tests a whole column at once."""
        return np.concatenate([test(each.columns[name]) for each in self.segments]) & self.live

    def having(self, name: Coded, test: Callable[[Any], object]) -> Mask:
        """Tests each value once, however many rows have it."""
        passes = np.fromiter(map(test, self.codes[name].values), np.bool_)
        if not passes.any():
            return self.none()
        if name not in self._runs:
            return self.where(name, passes.take)
        rows: Mask = self._runs[name].spread(passes)
        rows &= self.live
        return rows

    def counts(self, name: Coded, rows: Numbers) -> dict[Any, int]:
        counts = np.bincount(self.at(name, rows)).tolist()
        return {value: n for value, n in zip(self.codes[name].values, counts, strict=False) if n}

    def entries(self, key: str) -> Entries:
        """The known values of a category's field, with those of dead rows."""
        parts = [each.fields.get(key, NO_ENTRIES) for each in self.segments]
        entries = np.concatenate(parts)
        entries["row"] += np.repeat([span.start for _, span in self._spans], list(map(len, parts)))
        return entries

    def zones(self, *terms: str) -> Zones:
        """The best zone in which each row has any of the terms."""
        zones = np.zeros(len(self.live), np.int8)
        for span, zone, rows in self._find(terms, DESCRIPTION):
            zones[span][rows] = zone
        zones[self._dead] = 0
        return zones

    def saying(self, *terms: str, zone: int = DESCRIPTION) -> Mask:
        """The listings that have any of the terms in this zone or a better one."""
        said = self.none()
        for span, _, rows in self._find(terms, zone):
            said[span][rows] = True
        said[self._dead] = False
        return said

    def rows_saying(self, term: str, zone: int) -> Numbers:
        return self._alive([rows + span.start for span, _, rows in self._find([term], zone)])

    def count(self, term: str, zone: int = TITLE) -> int:
        """How many listings have the term in this zone or a better one."""
        return len(self.rows_saying(term, zone))

    def words_from(self, letter: str) -> Iterator[str]:
        """Those that a title has, or once had."""
        for each in self.segments:
            start, end = each.words.searchsorted([letter, chr(ord(letter) + 1)])
            yield from each.words[start:end].tolist()

    def closeness(self, vector: Vector) -> Scores:
        """The cosine for each row, which is exactly 0 for a listing that is not embedded.

        It is measured in the nearest clusters. Any other listing gets the mean of its cluster.
        """
        means = np.concatenate([cosines(each.clusters.means, vector) for each in self.segments])
        sizes = np.concatenate([each.clusters.sizes for each in self.segments])
        order, is_near = means.argsort()[::-1], sizes > 0
        if not self.is_small:
            is_near[order[sizes[order].cumsum() >= MEASURED][1:]] = False
        closeness: Scores = self._runs["cluster"].spread(means)
        rows = np.flatnonzero(self._runs["cluster"].spread(is_near))
        closeness[rows] = cosines(self.vectors(rows), vector)
        closeness[self._dead] = 0
        return closeness

    @cached_property
    def _dead(self) -> Numbers:
        return np.flatnonzero(~self.live)

    @cached_property
    def _runs(self) -> dict[str, Runs]:
        clusters = [each.clusters for each in self.segments]
        firsts = accumulate((len(each.sizes) for each in clusters), initial=0)
        moved = [replace(c.numbers, codes=c.numbers.codes + next(firsts)) for c in clusters]
        runs = {"cluster": Runs.joined(moved)}
        for name in SORTED_BY:
            runs[name] = Runs.joined([each.runs[name] for each in self.segments])
        return runs

    @cached_property
    def _spans(self) -> list[tuple[Segment, slice]]:
        edges = pairwise(accumulate((each.size for each in self.segments), initial=0))
        return [(each, slice(*pair)) for each, pair in zip(self.segments, edges, strict=True)]

    def _alive(self, found: Sequence[Numbers]) -> Numbers:
        rows: Numbers = np.concatenate([np.arange(0), *found])
        return rows.compress(self.live.take(rows))

    def _taken(self, parts: Sequence[NDArray[Any]], rows: Numbers) -> NDArray[Any]:
        taken = np.empty((len(rows), *parts[0].shape[1:]), parts[0].dtype)
        for part, (_, span) in zip(parts, self._spans, strict=True):
            own = slice(*rows.searchsorted([span.start, span.stop]))
            # In the default mode it would write to a buffer first.
            part.take(rows[own] - span.start, axis=0, out=taken[own], mode="clip")
        return taken

    def _find(self, terms: Sequence[str], worst: int) -> Iterator[tuple[slice, int, Numbers]]:
        bounds = bounds_of(terms, worst)
        return ((span, *found) for each, span in self._spans for found in each.index.find(bounds))

"""The listings' terms and vectors, in flat arrays that are never written to once they are made."""

import threading
from array import array
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from market.search.embedder import DIMENSIONS, Vector

Mask = NDArray[np.bool_]
"""True for some rows, of which each listing has one."""
Numbers = NDArray[np.integer[Any]]
Scores = NDArray[np.floating[Any]]
Zones = NDArray[np.int8]
"""For each row, the best zone in which it has a term, or 0."""
Value = TypeVar("Value", bound=Hashable)

# An entry is 40 bits of the term's hash, 22 of the row and 2 of the zone.
_TERM_SHIFT, _ROW_SHIFT, _ZONE_BITS = 24, 2, 3
_ROW_BITS = (2**22 - 1) << _ROW_SHIFT
_SCALE = 400
"""Fits a dimension into a byte, which moves a cosine by less than 0.003."""
_NO_VECTOR = bytes(2 * DIMENSIONS)


def hashed(text: str) -> int:
    """The same in every process, as a snapshot needs."""
    return xxh3_64_intdigest(text.encode(errors="replace"))


class Codes(Generic[Value]):
    """Small numbers for values that many rows share. A value keeps its number for good."""

    every: ClassVar[list["Codes[Any]"]] = []

    def __init__(self) -> None:
        self.every.append(self)
        self._known: dict[Value, int] = {}
        self._lock = threading.Lock()

    @property
    def values(self) -> list[Value]:
        return list(self._known)

    def of(self, values: Iterable[Value]) -> Numbers:
        with self._lock:
            return np.array([self._known.setdefault(v, len(self._known)) for v in values], np.int32)

    def where(self, column: Numbers, test: Callable[[Value], object]) -> Mask:
        """Tests each value once, however many rows have it."""
        return np.fromiter(map(test, self.values), np.bool_).take(column)

    def counts(self, column: Numbers) -> dict[Value, int]:
        counts = np.bincount(column).tolist()
        return {value: count for value, count in zip(self.values, counts, strict=False) if count}


@dataclass(frozen=True, eq=False)
class Segment:
    entries: NDArray[np.int64]
    """Sorted, so that a term's stand together."""
    vectors: NDArray[np.int8]
    live: Mask

    @classmethod
    def merged(cls, segments: Sequence[Self]) -> Self:
        pieces, start = [], 0
        for each in segments:
            moved = (start + np.cumsum(each.live) - 1) << _ROW_SHIFT
            # In pieces, or the steps between would take several times the index's memory.
            for piece in np.array_split(each.entries, len(each.entries) // 2**18 + 1):
                rows = (piece & _ROW_BITS) >> _ROW_SHIFT
                pieces.append((piece & ~_ROW_BITS | moved[rows])[each.live[rows]])
            start += int(each.live.sum())
        (entries := np.concatenate(pieces)).sort()
        return cls(entries, _live_vectors(segments), np.full(start, True))


@dataclass(frozen=True, eq=False)
class Index:
    """A large segment and a small one, so that a write does not copy the whole index."""

    segments: Sequence[Segment]

    @classmethod
    def read(cls, listings: Iterable[dict[str, int]], vectors: Sequence[bytes | None]) -> Self:
        hashes, zones, counts = array("Q"), array("b"), []
        for terms in listings:
            hashes.extend(map(xxh3_64_intdigest, map(str.encode, terms)))
            zones.extend(terms.values())
            counts.append(len(terms))
        entries = np.array(hashes).view(np.int64) << _TERM_SHIFT | np.array(zones, np.int8)
        entries |= np.repeat(np.arange(len(counts)) << _ROW_SHIFT, counts)
        stored = np.frombuffer(b"".join(vector or _NO_VECTOR for vector in vectors), np.float16)
        compact = np.rint(stored.astype(np.float32) * _SCALE).clip(-127, 127).astype(np.int8)
        live = np.full(len(counts), True)
        return cls([Segment(np.sort(entries), compact.reshape(-1, DIMENSIONS), live)])

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        first, *rest = (segment for part in parts for segment in part.segments)
        if 8 * (sum(len(each.live) for each in rest) + np.sum(~first.live)) > len(first.live):
            return cls([Segment.merged([first, *rest])])
        return cls([first, Segment.merged(rest)] if rest else [first])

    def only(self, rows: Mask) -> Self:
        segments = [replace(each, live=each.live.copy()) for each in self.segments]
        for each in segments:
            each.live[each.live], rows = np.split(rows, [np.count_nonzero(each.live)])
        return type(self)(segments)

    def zones(self, *terms: str) -> Zones:
        """The best zone in which each row has any of the terms."""
        least = np.array(list(map(hashed, terms)), np.uint64).view(np.int64) << _TERM_SHIFT
        found = []
        for each in self.segments:
            zones = np.zeros(len(each.live), np.int8)
            for start, end in each.entries.searchsorted([least, least | _ROW_BITS]).T:
                rows = (each.entries[start:end] & _ROW_BITS) >> _ROW_SHIFT
                np.maximum.at(zones, rows, each.entries[start:end].astype(np.int8) & _ZONE_BITS)
            found.append(zones[each.live])
        return np.concatenate(found)

    def closeness(self, vector: Vector) -> Scores:
        """The cosine for each row, which is exactly 0 for a listing that is not embedded."""
        # Not @: BLAS would want a copy of them all as floats, and a spinning thread on every core.
        return np.concatenate(
            [np.einsum("ij,j->i", s.vectors, vector / _SCALE)[s.live] for s in self.segments]
        )

    def vectors(self, rows: Mask) -> Scores:
        return _live_vectors(self.only(rows).segments) / _SCALE


def _live_vectors(segments: Sequence[Segment]) -> NDArray[np.int8]:
    return np.concatenate([each.vectors[each.live] for each in segments])

"""The word index of some listings, and small numbers for the values that many of them share."""

import threading
from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from market.search.terms import LEAD

Mask = NDArray[np.bool_]
"""True for some rows, of which each listing has one."""
Numbers = NDArray[np.integer[Any]]
Scores = NDArray[np.floating[Any]]
Zones = NDArray[np.int8]
"""For each row, the best zone in which it has a term, or 0."""

# A key is 40 bits of a term's hash and 2 of the zone. An entry is a key and a row.
_ZONE_BITS, _ROW_BITS = 2, 22
_coding = threading.Lock()


def hashed(text: str) -> int:
    """The same in every process, as a snapshot needs."""
    return xxh3_64_intdigest(text.encode(errors="replace"))


class Codes:
    """A value keeps its number for good."""

    def __init__(self, values: Iterable[Hashable] = ()) -> None:
        self._known = {value: at for at, value in enumerate(values)}

    def __reduce__(self) -> tuple[Any, ...]:
        return Codes, (self.values,)

    @property
    def values(self) -> list[Any]:
        return list(self._known)

    def of(self, values: Iterable[Hashable]) -> Numbers:
        with _coding:
            return np.array([self._known.setdefault(v, len(self._known)) for v in values], np.int32)


@dataclass(frozen=True, eq=False)
class Runs:
    """A column of codes in which equal ones mostly stand together."""

    codes: Numbers
    lengths: Numbers

    @classmethod
    def of(cls, column: Numbers) -> Self:
        starts = _starts(column)
        return cls(column[starts[:-1]], np.diff(starts))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        codes, lengths = zip(*((part.codes, part.lengths) for part in parts), strict=True)
        return cls(np.concatenate(codes), np.concatenate(lengths))

    def spread(self, by_code: NDArray[Any]) -> NDArray[Any]:
        """For each row, its code's entry. Thirty times as fast as looking each up."""
        return by_code.take(self.codes).repeat(self.lengths)


@dataclass(frozen=True, eq=False)
class Index:
    keys: Numbers
    starts: Numbers
    """Where each key's rows begin, and where the last one's end."""
    rows: Numbers

    @classmethod
    def read(cls, listings: Iterable[dict[str, int]]) -> Self:
        hashes, zones, counts = array("Q"), array("b"), []
        for terms in listings:
            hashes.extend(map(xxh3_64_intdigest, map(str.encode, terms)))
            zones.extend(terms.values())
            counts.append(len(terms))
        keys = _keys(hashes) | np.array(zones, np.int8)
        return cls._of(keys << _ROW_BITS | np.repeat(np.arange(len(counts)), counts))

    @classmethod
    def merged(cls, parts: Sequence[Self], places: Sequence[Numbers]) -> Self:
        """`places` has the new row for each row of each part, or -1 to leave it out."""

        def entries(part: Self, place: Numbers) -> Numbers:
            rows = place.take(part.rows)
            moved: Numbers = np.repeat(part.keys << _ROW_BITS, np.diff(part.starts)) | rows
            return moved[rows >= 0]

        return cls._of(np.concatenate(list(map(entries, parts, places))))

    @classmethod
    def _of(cls, entries: Numbers) -> Self:
        entries.sort()
        rows = entries.astype(np.int32) & (2**_ROW_BITS - 1)
        entries >>= _ROW_BITS
        starts = _starts(entries).astype(np.int32)
        return cls(entries[starts[:-1]], starts, rows)

    def find(self, bounds: Numbers) -> Iterator[tuple[int, Numbers]]:
        """Zones, the worst first, with the rows that have one of the `bounds_of` terms there."""
        edges = self.starts.take(self.keys.searchsorted(bounds)).tolist()
        for at in range(len(edges) - 1):
            for start, end in zip(edges[at], edges[at + 1], strict=True):
                if start < end:
                    yield LEAD + 2 - len(edges) + at, self.rows[start:end]


def bounds_of(terms: Iterable[str], worst_zone: int) -> Numbers:
    return _keys(list(map(hashed, terms))) + np.arange(worst_zone, LEAD + 2)[:, None]


def _keys(hashes: Sequence[int]) -> Numbers:
    return np.array(hashes, np.uint64).view(np.int64) >> (_ROW_BITS + _ZONE_BITS) << _ZONE_BITS


def _starts(column: Numbers) -> Numbers:
    """Of each run of equal numbers, and then the end."""
    is_start = np.full(len(column) + 1, True)
    is_start[1:-1] = column[1:] != column[:-1]
    return np.flatnonzero(is_start)

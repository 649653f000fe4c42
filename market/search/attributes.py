"""The values of the categories' fields, as arrays with an entry for each value that is known."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from market.listings.attributes.filters import Filter
from market.listings.attributes.schema import Fact, Schema
from market.listings.attributes.values import Value
from market.search.index import Codes, Mask, Numbers, hashed

Column = NDArray[np.float64]
"""A number for each listing, or NaN. A text is a number that stands for it."""

_BOUNDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TEXTS = Codes[str]()


@dataclass(frozen=True, eq=False)
class FieldValues:
    size: int
    rows: NDArray[np.int64]
    keys: Column
    values: Column
    texts: Numbers

    @classmethod
    def read(cls, listings: Sequence[Sequence[Fact]]) -> Self:
        known = [(row, fact) for row, facts in enumerate(listings) for fact in facts]
        return cls(
            len(listings),
            np.array([row for row, _ in known], np.int64),
            np.array([_code(fact.attribute.key) for _, fact in known], np.float64),
            np.array([_code(fact.value) for _, fact in known], np.float64),
            _TEXTS.of(fact.value if isinstance(fact.value, str) else "" for _, fact in known),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(part.size for part in parts)]).tolist()
        moved = [(p.rows + starts[at], p.keys, p.values, p.texts) for at, p in enumerate(parts)]
        return cls(starts[-1], *map(np.concatenate, zip(*moved, strict=True)))

    def only(self, rows: Mask) -> Self:
        kept = rows[self.rows]
        arrays: list[Any] = [(np.cumsum(rows) - 1)[self.rows], self.keys, self.values, self.texts]
        return type(self)(int(rows.sum()), *(array[kept] for array in arrays))

    def column(self, key: str) -> Column:
        column, own = np.full(self.size, np.nan), self.keys == _code(key)
        column[self.rows[own]] = self.values[own]
        return column

    def counts(self, key: str, rows: Mask, most: int) -> dict[str, int]:
        """The commonest choices or texts of these rows."""
        own = (self.keys == _code(key)) & rows[self.rows]
        _, first, counts = np.unique(self.values[own], return_index=True, return_counts=True)
        texts, numbers = _TEXTS.values, self.texts[own][first]
        best = np.argsort(-counts)[:most]
        return {texts[numbers[at]]: int(counts[at]) for at in best if texts[numbers[at]]}


def meeting(column: Column, filters: Iterable[Filter], schema: Schema) -> Mask:
    """For one field. A filter that the site no longer offers is met by nothing."""
    rows, options = ~np.isnan(column), []
    for each in filters:
        wanted = np.nan if (value := each.value(schema)) is None else _code(value)
        if each.operator == "=":
            options.append(wanted)
        else:
            rows &= _BOUNDS[each.operator](column, wanted)
    return rows & np.isin(column, options) if options else rows


def searchable(facts: Iterable[Fact], description: str) -> str:
    """So that "Nike" finds a listing that says it only as its brand."""
    given = (f"{fact.attribute.name} {fact.text}" for fact in facts if fact.is_given)
    return "; ".join([*given, description])


def _code(value: Value) -> float:
    return float(hashed(value.casefold()) % 2**53 if isinstance(value, str) else value)

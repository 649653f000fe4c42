"""The values of the categories' fields, as arrays with an entry for each value that is known."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from market.listings.attributes.filters import Filter
from market.listings.attributes.schema import Fact, Schema
from market.listings.attributes.values import Value
from market.search.index import Mask

Column = NDArray[np.float64]
"""A number for each listing, or NaN. A text is a number that stands for it."""

_BOUNDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TEXTS: dict[float, str] = {}


@dataclass(frozen=True, eq=False)
class FieldValues:
    size: int
    rows: NDArray[np.int64]
    keys: Column
    values: Column

    @classmethod
    def read(cls, listings: Sequence[Sequence[Fact]]) -> Self:
        known = [(row, fact) for row, facts in enumerate(listings) for fact in facts]
        _TEXTS.update({_code(it.value): it.value for _, it in known if isinstance(it.value, str)})
        return cls(
            len(listings),
            np.array([row for row, _ in known], np.int64),
            np.array([_code(fact.attribute.key) for _, fact in known], np.float64),
            np.array([_code(fact.value) for _, fact in known], np.float64),
        )

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        starts = np.cumsum([0, *(part.size for part in parts)]).tolist()
        return cls(
            starts[-1],
            np.concatenate([part.rows + start for part, start in zip(parts, starts, strict=False)]),
            np.concatenate([part.keys for part in parts]),
            np.concatenate([part.values for part in parts]),
        )

    def only(self, rows: Mask) -> Self:
        kept = rows[self.rows]
        renumbered = (np.cumsum(rows) - 1)[self.rows[kept]]
        return type(self)(int(rows.sum()), renumbered, self.keys[kept], self.values[kept])

    def column(self, key: str) -> Column:
        column, own = np.full(self.size, np.nan), self.keys == _code(key)
        column[self.rows[own]] = self.values[own]
        return column

    def counts(self, key: str, rows: Mask, most: int) -> dict[str, int]:
        """The commonest choices or texts of these rows."""
        own = (self.keys == _code(key)) & rows[self.rows]
        codes, counts = np.unique(self.values[own], return_counts=True)
        best = np.argsort(-counts)[:most]
        return {_TEXTS[codes[at]]: int(counts[at]) for at in best if codes[at] in _TEXTS}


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
    return float(hash(value.casefold()) % 2**53 if isinstance(value, str) else value)

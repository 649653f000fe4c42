"""The values of the categories' fields, as arrays with an entry for each value that is known."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from market.listings.attributes.filters import Filter
from market.listings.attributes.schema import Fact, Schema
from market.listings.attributes.values import Value
from market.search.index import Codes, Mask, Numbers, hashed

Entries = NDArray[np.void]
"""Of one field: a `row`, its `value` as a number, and the code of its `text`, or -1."""

NO_ENTRIES: Entries = np.empty(0, [("row", np.int32), ("text", np.int32), ("value", np.float64)])
_BOUNDS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def read_fields(listings: Sequence[Sequence[Fact]], texts: Codes) -> dict[str, Entries]:
    entries = defaultdict(list)
    for row, facts in enumerate(listings):
        for fact in facts:
            text = texts.of([fact.value])[0] if isinstance(fact.value, str) else -1
            entries[fact.attribute.key].append((row, text, _number(fact.value)))
    return {key: np.array(each, NO_ENTRIES.dtype) for key, each in entries.items()}


def moved(entries: Entries, places: Numbers) -> Entries:
    """`places` has the new row for each row, or -1 to leave it out."""
    entries = entries.copy()
    entries["row"] = places.take(entries["row"])
    return entries[entries["row"] >= 0]


def commonest(entries: Entries, rows: Mask, texts: Codes, most: int) -> dict[str, int]:
    """The choices or texts of these rows, with their counts."""
    own = entries.compress((entries["text"] >= 0) & rows.take(entries["row"]))
    _, first, counts = np.unique(own["value"], return_index=True, return_counts=True)
    names = texts.values
    return {names[own["text"][first[at]]]: int(counts[at]) for at in np.argsort(-counts)[:most]}


def meeting(entries: Entries, filters: Iterable[Filter], schema: Schema) -> Numbers:
    """The rows, for one field. A filter that the site no longer offers is met by nothing."""
    is_met, options = np.full(len(entries), True), []
    for each in filters:
        wanted = np.nan if (value := each.value(schema)) is None else _number(value)
        if each.operator == "=":
            options.append(wanted)
        else:
            is_met &= _BOUNDS[each.operator](entries["value"], wanted)
    if options:
        is_met &= np.isin(entries["value"], options)
    return np.compress(is_met, entries["row"])


def searchable(facts: Iterable[Fact], description: str) -> str:
    """So that "Nike" finds a listing that says it only as its brand."""
    given = (f"{fact.attribute.name} {fact.text}" for fact in facts if fact.is_given)
    return "; ".join([*given, description])


def _number(value: Value) -> float:
    return float(hashed(value.casefold()) % 2**53 if isinstance(value, str) else value)

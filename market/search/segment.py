"""Some listings as flat arrays, with a row for each. They are never written to once made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from market.listings.attributes.schema import Schema
from market.search.attributes import NO_ENTRIES, Entries, moved, read_fields, searchable
from market.search.index import Codes, Index, Mask, Numbers, Runs
from market.search.terms import terms_of
from market.search.titles import read_title
from market.search.vectors import Clusters, Compact, cluster, compact

FIELDS = (
    "pk", "title", "description", "sku", "price", "published_at", "category", "attributes",
    "condition", "shipping_price", "town", "pickup_place", "town_key", "latitude", "longitude",
    "status",
)  # fmt: skip
LONGEST_WORD = 24

Coded = Literal["category", "kinds", "condition", "place", "spot"]
"""A place is the town's name, if any, and the seller's words. A spot is a town's key, and the
latitude and longitude of the town or postcode."""
Column = Coded | Literal["id", "mils", "published", "ships", "embedded", "length"]
"""A mil is a thousandth, the smallest part of any currency. The length is the title's tokens."""
SORTED_BY: tuple[Coded, ...] = ("kinds", "category")


@dataclass(frozen=True, eq=False)
class Segment:
    columns: Mapping[Column, NDArray[Any]]
    runs: Mapping[Column, Runs]
    by_id: Numbers
    index: Index
    vectors: Compact
    clusters: Clusters
    fields: Mapping[str, Entries]
    words: NDArray[np.str_]
    """Of the titles, in order: what a typo may have meant."""
    name: str = ""
    """Of its file, once it is saved."""

    @classmethod
    def read(cls, rows: Sequence[Sequence[Any]], codes: Mapping[str, Codes]) -> Self:
        """From the `FIELDS` of some listings, each followed by its vector."""
        given = {name: [row[at] for row in rows] for at, name in enumerate((*FIELDS, "vector"))}
        titles = list(map(read_title, given["title"]))
        words = {token for title in titles for token in title.tokens if token.isalpha()}
        said = (given[name] for name in ("category", "attributes", "title", "description"))
        facts = list(map((Schema.read() if rows else Schema()).facts_in, *said))
        terms = map(terms_of, titles, map(searchable, facts, given["description"]), given["sku"])
        spots = zip(given["town_key"], given["latitude"], given["longitude"], strict=True)
        columns: dict[Column, NDArray[Any]] = {
            "id": np.array(given["pk"], np.int64),
            "mils": np.array([int((price or 0) * 1000) for price in given["price"]], np.int64),
            "published": np.array([t.timestamp() * 1e6 for t in given["published_at"]], np.int64),
            "category": codes["category"].of(given["category"]),
            "kinds": codes["kinds"].of(title.kinds for title in titles),
            "condition": codes["condition"].of(given["condition"]),
            "place": codes["place"].of(zip(given["town"], given["pickup_place"], strict=True)),
            "spot": codes["spot"].of(spots),
            "ships": np.array([price is not None for price in given["shipping_price"]], np.bool_),
            "embedded": np.array(list(map(bool, given["vector"])), np.bool_),
            "length": np.array([len(title.tokens) for title in titles], np.int16),
        }
        return cls._of(
            columns,
            Index.read(terms),
            compact(given["vector"]),
            columns["embedded"].astype(np.int32),
            read_fields(facts, codes["text"]),
            np.array(sorted(word for word in words if len(word) <= LONGEST_WORD), np.str_),
        )

    @classmethod
    def merged(cls, parts: Sequence[Self], live: Sequence[Mask]) -> Self:
        """Of the live rows, sorted so that listings of one kind and meaning stand together."""
        kept = np.flatnonzero(np.concatenate(live))
        whole = {n: np.concatenate([part.columns[n] for part in parts]) for n in parts[0].columns}
        vectors = np.concatenate([part.vectors for part in parts])
        numbers = cluster(vectors, whole["embedded"] & np.concatenate(live))
        kept = kept[np.lexsort([numbers[kept], *(whole[name][kept] for name in SORTED_BY)])]
        vectors, new_rows = vectors[kept], np.full(len(numbers), -1, np.int32)
        new_rows[kept] = np.arange(len(kept))
        places = np.split(new_rows, np.cumsum(list(map(len, live)))[:-1])

        def field(key: str) -> Entries:
            entries = (part.fields.get(key, NO_ENTRIES) for part in parts)
            return np.concatenate(list(map(moved, entries, places)))

        return cls._of(
            {name: column[kept] for name, column in whole.items()},
            Index.merged([part.index for part in parts], places),
            vectors,
            numbers[kept],
            {key: field(key) for key in {key for part in parts for key in part.fields}},
            np.unique(np.concatenate([part.words for part in parts])),
        )

    @classmethod
    def _of(
        cls,
        columns: Mapping[Column, NDArray[Any]],
        index: Index,
        vectors: Compact,
        numbers: Numbers,
        fields: Mapping[str, Entries],
        words: NDArray[np.str_],
    ) -> Self:
        runs: dict[Column, Runs] = {name: Runs.of(columns[name]) for name in SORTED_BY}
        clusters = Clusters.of(vectors, numbers)
        return cls(columns, runs, columns["id"].argsort(), index, vectors, clusters, fields, words)

    @property
    def size(self) -> int:
        return len(self.by_id)

    def rows_of(self, ids: Numbers) -> Numbers:
        own = self.columns["id"]
        rows = self.by_id.take(own.searchsorted(ids, sorter=self.by_id), mode="clip")
        return rows.compress(own[rows] == ids)

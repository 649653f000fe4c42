"""This process's copy of the listings' embeddings, topped up before each search."""

import threading

import numpy as np

from market.search.embedder import DIMENSIONS, Vector, cosines
from market.search.indexing import checksum
from market.search.models import Embedding


class Closeness:
    """How close every embedded listing is to one query."""

    def __init__(self, store: "VectorStore", vector: Vector) -> None:
        self._store = store
        self._cosines = cosines(store.vectors[: len(store.ids)], vector)

    def of(self, pk: int, title: str) -> float:
        """0 for a listing that is not embedded, or was retitled since."""
        row = self._store.rows.get(pk, len(self._cosines))
        if row >= len(self._cosines) or self._store.checksums[row] != checksum(title):
            return 0.0
        return self._cosines.item(row)

    def nearest(self, *, at_least: float, limit: int) -> set[int]:
        rows = np.flatnonzero(self._cosines >= at_least)
        rows = rows[np.argsort(-self._cosines[rows], kind="stable")[:limit]]
        return {self._store.ids[row] for row in rows.tolist()}


class VectorStore:
    def __init__(self) -> None:
        self.ids: list[int] = []
        self.checksums: list[int] = []
        self.rows: dict[int, int] = {}
        self.vectors: Vector = np.empty((0, DIMENSIONS), np.float32)
        self._stamp = 0
        self._lock = threading.Lock()

    def closeness(self, vector: Vector) -> Closeness:
        with self._lock:
            self._top_up()
            return Closeness(self, vector)

    def _top_up(self) -> None:
        fresh = Embedding.objects.filter(stamp__gt=self._stamp)
        newest = self._stamp
        for pk, title_checksum, vector, stamp in fresh.values_list(
            "pk", "title_checksum", "vector", "stamp"
        ).iterator(500):
            row = self.rows[pk] if pk in self.rows else self._add_row(pk)
            self.vectors[row] = np.frombuffer(vector, np.float16)
            self.checksums[row] = title_checksum
            newest = max(newest, stamp)
        self._stamp = newest

    def _add_row(self, pk: int) -> int:
        row = len(self.ids)
        if row == len(self.vectors):
            grown = np.empty((2 * row + 64, DIMENSIONS), np.float32)
            grown[:row] = self.vectors
            self.vectors = grown
        self.ids.append(pk)
        self.checksums.append(0)
        self.rows[pk] = row
        return row


store = VectorStore()

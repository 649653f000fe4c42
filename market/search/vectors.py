"""This process's copy of the listings' embeddings, to be topped up before each search."""

import threading
from itertools import islice
from weakref import WeakKeyDictionary

import numpy as np

from market.search.codes import Numbers, Scores
from market.search.columns import Stock
from market.search.embedder import DIMENSIONS, Vector
from market.search.models import Embedding

CHUNK = 1000
FIRST_ROOM = 2**17
FEW = 10
"""A stock this many times smaller than the store is compared row by row."""


class VectorStore:
    """A byte for each dimension, which moves a cosine by less than 0.003."""

    def __init__(self) -> None:
        self._ids: Numbers = np.empty(0, np.int64)
        self._rows = np.empty(0, [("vector", np.int8, DIMENSIONS), ("norm", "f4"), ("title", "u4")])
        self._stamp = 0
        self._aligned: WeakKeyDictionary[Stock, Numbers] = WeakKeyDictionary()
        self._order: Numbers | None = None
        self._lock = threading.Lock()

    def closeness(self, stock: Stock, vector: Vector) -> Scores:
        """The cosine for each row: 0 for a listing that is not embedded, or was retitled since."""
        with self._lock:
            rows, places = self._rows[: len(self._ids)], self._places(stock)
        if FEW * len(places) < len(rows):
            return np.einsum("ij,j->i", self.vectors(stock, np.arange(len(places))), vector)
        # Not @: BLAS would want a copy of them all as floats.
        stored = np.einsum("ij,j->i", rows["vector"], vector) / rows["norm"]
        return np.append(stored, np.float32(0)).take(places)

    def vectors(self, stock: Stock, wanted: Numbers) -> Vector:
        """The unit vectors of some rows, or zeros as in `closeness`."""
        with self._lock:
            places = self._places(stock)[wanted]
            rows = self._rows[places[places >= 0]]
        vectors = np.zeros((len(wanted), DIMENSIONS), np.float32)
        vectors[places >= 0] = rows["vector"] / rows["norm"][:, None]
        return vectors

    def top_up(self) -> None:
        with self._lock:
            fresh = Embedding.objects.filter(stamp__gt=self._stamp)
            rows = fresh.values_list("pk", "title_checksum", "vector", "stamp").iterator(CHUNK)
            newest = self._stamp
            while chunk := list(islice(rows, CHUNK)):
                ids, titles, blobs, stamps = zip(*chunk, strict=True)
                vectors = np.frombuffer(b"".join(blobs), np.float16).astype(np.float32)
                vectors = vectors.reshape(-1, DIMENSIONS)
                vectors = np.rint(vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True)))
                places = self._make_room(np.array(ids))
                self._rows["vector"][places] = vectors
                self._rows["norm"][places] = np.linalg.norm(vectors, axis=1)
                self._rows["title"][places] = titles
                self._aligned.clear()
                newest = max(newest, *stamps)
            self._stamp = newest

    def _places(self, stock: Stock) -> Numbers:
        """Where each listing's vector is, or -1."""
        if stock not in self._aligned:
            places = self._find(stock.ids)
            found = np.flatnonzero(places >= 0)
            places[found[self._rows["title"][places[found]] != stock.checksum[found]]] = -1
            self._aligned[stock] = places
        return self._aligned[stock]

    def _find(self, ids: Numbers) -> Numbers:
        if not len(self._ids):
            return np.full(len(ids), -1)
        if self._order is None:
            self._order = np.argsort(self._ids, kind="stable")
        places = self._order.take(self._ids.searchsorted(ids, sorter=self._order), mode="clip")
        return np.where(self._ids[places] == ids, places, -1)

    def _make_room(self, ids: Numbers) -> Numbers:
        places, used = self._find(ids), len(self._ids)
        is_new = places < 0
        self._ids, self._order = np.append(self._ids, ids[is_new]), None
        places[is_new] = np.arange(used, len(self._ids))
        if len(self._ids) > len(self._rows):
            # The system gives the spare rows no memory until it is written.
            grown = np.empty(max(2 * len(self._ids), FIRST_ROOM), self._rows.dtype)
            grown[:used] = self._rows[:used]
            self._rows = grown
        return places


store = VectorStore()

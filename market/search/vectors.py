"""Embeddings at a byte for each dimension, in clusters, so that a search need not read them all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from market.search.embedder import DIMENSIONS, Vector
from market.search.index import Mask, Numbers, Runs, Scores

Compact = NDArray[np.int8]

SCALE = 400
"""Fits a dimension into a byte, which moves a cosine by less than 0.003."""
_NO_VECTOR = bytes(2 * DIMENSIONS)
_SAMPLED, _ROUNDS, _PIECE = 24, 3, 4096


def compact(stored: Sequence[bytes | None]) -> Compact:
    halves = np.frombuffer(b"".join(vector or _NO_VECTOR for vector in stored), np.float16)
    scaled = np.rint(halves.astype(np.float32) * SCALE).clip(-127, 127)
    return scaled.astype(np.int8).reshape(-1, DIMENSIONS)


def cosines(vectors: Compact | Scores, vector: Vector) -> Scores:
    # Not @: BLAS would want a copy of them all as floats, and a spinning thread on every core.
    products: Scores = np.einsum("ij,j->i", vectors, vector / SCALE)
    return products


def cluster(vectors: Compact, embedded: Mask) -> Numbers:
    """A cluster's number for each row, by k-means on a sample. 0 is for those with no vector."""
    rows, numbers = np.flatnonzero(embedded), np.zeros(len(vectors), np.int32)
    count = math.isqrt(len(rows))
    sample = vectors[np.random.default_rng(0).permutation(rows)[: _SAMPLED * count]]
    centres = sample[:count].astype(np.float32)
    for _ in range(_ROUNDS if count else 0):
        centres = _means(sample, _nearest(sample, centres))
    for start in range(0, len(rows), _PIECE):
        piece = rows[start : start + _PIECE]
        numbers[piece] = 1 + _nearest(vectors[piece], centres)
    return numbers


@dataclass(frozen=True, eq=False)
class Clusters:
    numbers: Runs
    means: Scores
    """A query's product with one is its mean cosine with that cluster's listings."""
    sizes: Numbers

    @classmethod
    def of(cls, vectors: Compact, numbers: Numbers) -> Self:
        sizes = np.bincount(numbers, minlength=1)
        sizes[0] = 0
        return cls(Runs.of(numbers), _means(vectors, numbers), sizes)


def _nearest(vectors: Compact, centres: Scores) -> Numbers:
    lengths = np.maximum(np.linalg.norm(centres, axis=1), 1)
    nearest: Numbers = (vectors.astype(np.float32) @ centres.T / lengths).argmax(axis=1)
    return nearest


def _means(vectors: Compact, numbers: Numbers) -> Scores:
    groups = np.split(numbers.argsort(), np.bincount(numbers).cumsum()[:-1])
    sums = (vectors[rows].sum(axis=0, dtype=np.int32) / max(len(rows), 1) for rows in groups)
    return np.array(list(sums), np.float32)

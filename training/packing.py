"""Packing a batch into sequences, each a tree in which examples share their common beginning."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

EXAMPLES_IN_A_PACK = 14
"""Attention costs the square of a pack's length, and each pack repeats the common beginnings."""


@dataclass(frozen=True)
class Example:
    question: list[int]
    answer: list[int]
    """The command and the token that ends it. The loss is on these alone."""


@dataclass(frozen=True)
class Packs:
    tokens: NDArray[np.int64]
    """A pack to a row, padded to one length."""
    depths: NDArray[np.int64]
    sees: NDArray[np.bool_]
    """`sees[pack, i, j]` says whether token i attends to token j."""
    outputs: NDArray[np.int64]
    """Where each of `targets` is predicted, counted through all packs."""
    targets: list[int]
    lengths: list[int]
    """How many of the targets are each example's."""


def pack(examples: list[Example]) -> Packs:
    # Each tree numbers its nodes by their parent's number and their token.
    trees: list[dict[tuple[int, int], int]] = [
        {} for _ in range(math.ceil(len(examples) / EXAMPLES_IN_A_PACK))
    ]
    predicted: list[list[tuple[int, int]]] = [[] for _ in examples]
    # The longest first, each into the smallest tree, leaves little to pad.
    for number, example in sorted(enumerate(examples), key=lambda pair: -len(pair[1].question)):
        row, node = min(range(len(trees)), key=lambda row: len(trees[row])), -1
        for depth, token in enumerate(example.question + example.answer[:-1]):
            node = trees[row].setdefault((node, token), len(trees[row]))
            if depth >= len(example.question) - 1:
                predicted[number].append((row, node))
    count = max(map(len, trees))
    tokens, depths = np.zeros((2, len(trees), count), dtype=np.int64)
    sees = np.tile(np.eye(count, dtype=bool), (len(trees), 1, 1))
    for row, tree in enumerate(trees):
        for (parent, token), node in tree.items():
            tokens[row, node] = token
            if parent >= 0:
                depths[row, node] = depths[row, parent] + 1
                sees[row, node] |= sees[row, parent]
    outputs = np.array([row * count + node for nodes in predicted for row, node in nodes])
    targets = [token for example in examples for token in example.answer]
    return Packs(tokens, depths, sees, outputs, targets, [len(e.answer) for e in examples])

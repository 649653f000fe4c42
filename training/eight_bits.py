"""A frozen weight in 8 bits, for x86 processors that lack bfloat16."""

from functools import reduce
from typing import Any

import torch
from torch import Tensor

BLOCK = 64
"""Both sides of a weight must be multiples of it."""
_ROTATION = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5] * 6)
"""Both factors are turned alike, which keeps their product and spreads an outlier over 64 bytes."""
_LARGEST_WEIGHT = 100
"""Without VNNI, two products are added in 16 bits, which larger weights would often overflow."""
_ZERO = 128


class EightBits:
    """Stands for the weight in `x @ weight`."""

    def __init__(self, weight: Tensor) -> None:
        self.columns, self.rows = _packed(weight.t()), _packed(weight)

    def __rmatmul__(self, x: Tensor) -> Tensor:
        product: Tensor = _Product.apply(x, self)
        return product


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, weight: EightBits) -> Tensor:
        context.weight = weight
        return _times(x, *weight.columns)

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return _times(gradients[0], *context.weight.rows), None


def _scaled(rows: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    turned = (rows.reshape(-1, BLOCK) @ _ROTATION).view(rows.shape)
    largest = torch.maximum(turned.amax(1, keepdim=True), -turned.amin(1, keepdim=True))
    scales = largest.clamp_(min=1e-20) / limit
    return turned.mul_(1 / scales), scales


def _packed(rows: Tensor) -> tuple[Tensor, Tensor]:
    values, scales = _scaled(rows, _LARGEST_WEIGHT)
    return torch.ops.onednn.qlinear_prepack(values.round_().to(torch.int8), None), scales.flatten()


def _times(x: Tensor, packed: Tensor, scales: Tensor) -> Tensor:
    values, own_scales = _scaled(x, _ZERO - 1)
    unsigned = values.add_(_ZERO + 0.5).to(torch.uint8)
    zeros = torch.zeros(len(scales), dtype=torch.long)
    product: Tensor = torch.ops.onednn.qlinear_pointwise(
        unsigned, 1.0, _ZERO, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
    )
    return product.mul_(own_scales)

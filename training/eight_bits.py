"""A frozen weight in 8 bits, for processors that multiply bytes fast and lack bfloat16."""

from functools import reduce
from typing import Any

import torch
from torch import Tensor

BLOCK = 64
"""Both sides of a weight must be multiples of it."""
_ROTATION = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5] * 6)
"""Both factors are turned alike, which keeps their product and spreads an outlier over 64 bytes."""


class EightBits:
    """Stands for the weight in `x @ weight`."""

    def __init__(self, weight: Tensor) -> None:
        self.columns, self.rows = _rounded(weight.t()), _rounded(weight)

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


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    turned = (rows.reshape(-1, BLOCK) @ _ROTATION).view(rows.shape)
    largest = torch.maximum(turned.amax(1, keepdim=True), -turned.amin(1, keepdim=True))
    scales = largest.clamp_(min=1e-20) / 127
    return turned.mul_(1 / scales).round_().to(torch.int8), scales


def _times(x: Tensor, values: Tensor, scales: Tensor) -> Tensor:
    ours, our_scales = _rounded(x)
    return torch._int_mm(ours, values.t()).float().mul_(scales.t()).mul_(our_scales)

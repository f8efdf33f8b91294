"""A frozen matrix plus its adapter. The frozen product runs in 8 bits, twice as fast as in 32.

Activations have a few huge columns, and a huge first row, which 8 bits would spoil. Those are
multiplied in full precision.
"""

import warnings
from typing import Any

import torch
from torch import Tensor

SCALE = 2.0  # of the adapter's output; folded into `up` when it is saved
EXACT_COLUMNS = 32


def _pack(matrix: Tensor) -> object:
    if "onednn" in torch.backends.quantized.supported_engines:
        torch.backends.quantized.engine = "onednn"
    scales = (matrix.abs().amax(1) / 127).double()
    zeros = torch.zeros(len(matrix), dtype=torch.long)
    with warnings.catch_warnings(action="ignore"):  # deprecated, hence the pin on torch
        quantised = torch.quantize_per_channel(matrix.contiguous(), scales, zeros, 0, torch.qint8)
    return torch.ops.quantized.linear_prepack(quantised, None)


def _product(x: Tensor, packed: object) -> Tensor:
    scales = x.abs().amax(1, keepdim=True) + 1e-20
    product: Tensor = torch.ops.quantized.linear_dynamic(x / scales, packed, True)
    return product.mul_(scales)


class Frozen:
    def __init__(self, matrix: Tensor) -> None:
        self.transposed = matrix.T.contiguous()
        self.forward = _pack(matrix)
        self.backward = _pack(self.transposed)


class _Adapted(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, x: Tensor, frozen: Frozen, down: Tensor, up: Tensor) -> Tensor:
        narrow = (x @ down.T) * SCALE
        context.frozen = frozen
        context.save_for_backward(x, down, up, narrow)
        exact = x.abs().mean(0).topk(EXACT_COLUMNS).indices
        y = _product(x.index_fill(1, exact, 0), frozen.forward)
        y.addmm_(torch.cat([narrow, x[:, exact]], 1), torch.cat([up.T, frozen.transposed[exact]]))
        y[0] = x[0] @ frozen.transposed + narrow[0] @ up.T
        return y

    @staticmethod
    def backward(context: Any, *outputs: Tensor) -> tuple[Tensor, None, Tensor, Tensor]:
        (of_y,) = outputs
        x, down, up, narrow = context.saved_tensors
        of_narrow = (of_y @ up) * SCALE
        of_x = _product(of_y, context.frozen.backward).addmm_(of_narrow, down)
        return of_x, None, of_narrow.T @ x, (narrow.T @ of_y).T


Linear = tuple[Frozen, Tensor, Tensor]  # and the adapter's down and up


def apply(x: Tensor, linear: Linear) -> Tensor:
    y: Tensor = _Adapted.apply(x, *linear)
    return y

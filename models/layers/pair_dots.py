"""The pair kernels as a differentiable function."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from runner.datasets.dataset import Pairs
from runner.models.kernels import pairs as kernel


def pair_dots(first: Tensor, second: Tensor, pairs: Pairs) -> Tensor:
    """`(first[pairs[0]] * second[pairs[1]]).sum(1)`."""
    pairs = np.ascontiguousarray(pairs, np.int64)
    # The kernels check no bounds.
    inside = not pairs.size or (pairs.min() >= 0 and all(pairs.max(1) < (len(first), len(second))))
    if not inside or first.shape[1] != second.shape[1]:
        raise IndexError(f"pairs do not fit rows of shapes {first.shape} and {second.shape}")
    return _PairDots.apply(first.contiguous(), second.contiguous(), *pairs)


class _PairDots(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, first: Tensor, second: Tensor, rows: np.ndarray, columns: np.ndarray
    ) -> Tensor:
        ctx.save_for_backward(first, second)
        ctx.ends = rows, columns
        tables = first.detach().numpy(), second.detach().numpy()
        return torch.from_numpy(kernel.dots(*tables, rows, columns))

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        tables, scales = [x.detach() for x in ctx.saved_tensors], grad.contiguous().numpy()
        grads, threads = list(map(torch.zeros_like, tables)), torch.get_num_threads()
        for own, other in (0, 1), (1, 0):
            out, values = grads[own].numpy(), tables[other].numpy()
            kernel.add_scaled(out, ctx.ends[own], values, ctx.ends[other], scales, threads)
        return *grads, None, None

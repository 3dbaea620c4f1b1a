"""Dot products of listed pairs of rows as a differentiable function, storing no row for a pair."""

from typing import Any

import torch
from torch import Tensor

from runner.datasets.dataset import Pairs
from runner.models.kernels import pairs as kernel

_VALUES_PER_BLOCK = 2**25  # off the CPU, rows are copied a block of pairs at a time


def pair_dots(first: Tensor, second: Tensor, pairs: Pairs | Tensor) -> Tensor:
    """`(first[pairs[0]] * second[pairs[1]]).sum(1)`."""
    ends = torch.as_tensor(pairs).to(first.device, torch.int64).contiguous()
    if first.is_cpu and ends.numel():  # the kernels check no bounds
        inside = ends.numpy().min() >= 0 and all(ends.numpy().max(1) < (len(first), len(second)))
        if not inside or first.shape[1] != second.shape[1]:
            raise IndexError(f"pairs do not fit rows of shapes {first.shape} and {second.shape}")
    return _PairDots.apply(first.contiguous(), second.contiguous(), ends)


class _PairDots(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, first: Tensor, second: Tensor, ends: Tensor) -> Tensor:
        ctx.save_for_backward(first, second, ends)
        if first.is_cpu:
            tables = first.detach().numpy(), second.detach().numpy()
            return torch.from_numpy(kernel.dots(*tables, *ends.numpy()))
        blocks = ends.split(_block_size(first), dim=1)
        return torch.cat([(first[rows] * second[columns]).sum(1) for rows, columns in blocks])

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        *tables, ends = (x.detach() for x in ctx.saved_tensors)
        grads, scales = list(map(torch.zeros_like, tables)), grad.contiguous()
        for own, other in (0, 1), (1, 0):
            _add_scaled(grads[own], ends[own], tables[other], ends[other], scales)
        return *grads, None


def _add_scaled(out: Tensor, rows: Tensor, values: Tensor, columns: Tensor, scales: Tensor) -> None:
    if out.is_cpu:
        arrays = (x.numpy() for x in (out, rows, values, columns, scales))
        kernel.add_scaled(*arrays, torch.get_num_threads())
        return
    blocks = (x.split(_block_size(out)) for x in (rows, columns, scales))
    for into, taken, factors in zip(*blocks, strict=True):
        out.index_add_(0, into, values[taken] * factors[:, None])


def _block_size(rows: Tensor) -> int:
    return _VALUES_PER_BLOCK // max(1, rows.shape[1])

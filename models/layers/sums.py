"""Sums over neighbours and over a graph's nodes. Small ones take a kernel, and the rest DGL."""

from typing import Any

import dgl
import numpy as np
import torch
from torch import Tensor

from runner.models.features import Features, Pattern, SparseRows, TakenRows
from runner.models.graphs import in_edges, is_block, once_per_graph, whole_degrees
from runner.models.kernels import small_batches as kernel
from runner.models.layers.linear import Linear

_MOST_VALUES, _MOST_EDGES = 2**20, 2**16


def is_small(x: Tensor) -> bool:
    fits_kernels = x.is_cpu and x.dtype == torch.float32 and x.shape[1] % kernel.BLOCK == 0
    return fits_kernels and x.numel() <= _MOST_VALUES


def neighbour_sum(graph: dgl.DGLGraph, x: Tensor, *, with_self: bool = False) -> Tensor:
    """In a block of sampled neighbours, an estimate of the whole sum without bias."""
    if is_block(graph):
        return _estimator(graph, with_self) @ x
    if is_small(x) and (lists := _in_edges(graph, len(x))):
        return _MemberSum.apply(x, *lists, with_self)
    summed = dgl.ops.copy_u_sum(graph, x)
    return summed + x if with_self else summed


def neighbour_mean(graph: dgl.DGLGraph, h: Tensor) -> Tensor:
    """Zero without neighbours."""
    return neighbour_sum(graph, h) * inverse_degrees(graph)


def projected_sum(
    graph: dgl.DGLGraph,
    x: Features,
    linear: Linear,
    *,
    with_self: bool = False,
    scales: Tensor | None = None,
) -> Tensor:
    """`neighbour_sum(linear(x) * scales)`, for a map without a bias.

    A block has far fewer receivers than senders, so it is often cheaper to map the sums.
    """
    in_dim, out_dim = linear.weight.shape
    receivers, senders = graph.num_dst_nodes(), graph.num_src_nodes()
    if isinstance(x, SparseRows) or not is_block(graph) or receivers * in_dim > senders * out_dim:
        z = linear(x)
        return neighbour_sum(graph, z if scales is None else z * scales, with_self=with_self)
    matrix = _estimator(graph, with_self)
    if scales is not None:
        matrix = matrix.with_values(
            matrix.values * scales[:, 0].index_select(0, matrix.pattern.indices)
        )
    return linear(x.summed_by(matrix) if isinstance(x, TakenRows) else matrix @ x)


@once_per_graph
def inverse_degrees(graph: dgl.DGLGraph) -> Tensor:
    return 1 / whole_degrees(graph)[1].clamp(min=1)[:, None]


@once_per_graph
def _estimator(block: dgl.DGLGraph, with_self: bool) -> SparseRows:
    (bounds, senders), whole = in_edges(block), whole_degrees(block)[1].numpy(force=True)
    counts, own = np.diff(bounds), np.arange(len(bounds), dtype=bounds.dtype)
    weights = (whole / counts.clip(min=1)).astype(np.float32).repeat(counts)
    if with_self:
        senders = np.insert(senders, bounds[1:], own[:-1])
        weights = np.insert(weights, bounds[1:], 1)
        bounds = bounds + own
    pattern = Pattern(torch.from_numpy(bounds), torch.from_numpy(senders), block.num_src_nodes())
    return SparseRows(pattern, torch.from_numpy(weights))


def segment_sum(sizes: Tensor, x: Tensor) -> Tensor:
    if not is_small(x):
        return dgl.ops.segment_reduce(sizes, x, "sum")
    return _MemberSum.apply(x, *_consecutive(sizes, len(x)), False)


@once_per_graph
def _in_edges(graph: dgl.DGLGraph, rows: int) -> list[np.ndarray]:
    """None of a dense graph, whose sums are worth threads."""
    if rows != graph.num_nodes():
        raise ValueError(f"{rows} rows do not fit {graph.num_nodes()} nodes")  # kernels never check
    if graph.num_edges() > _MOST_EDGES:
        return []
    return [part.astype(np.int32, copy=False) for part in in_edges(graph)]


def _consecutive(sizes: Tensor, rows: int) -> tuple[np.ndarray, np.ndarray]:
    bounds = np.zeros(len(sizes) + 1, np.int32)
    if sizes.numpy().cumsum(out=bounds[1:])[-1] != rows:
        raise ValueError(f"{rows} rows do not fit segments of {bounds[-1]}")
    return bounds, np.arange(rows, dtype=np.int32)


class _MemberSum(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, x: Tensor, bounds: np.ndarray, members: np.ndarray, with_self: bool
    ) -> Tensor:
        ctx.pattern = bounds, members, with_self, len(x)
        rows = np.ascontiguousarray(x.numpy(force=True))
        return torch.from_numpy(kernel.gather(rows, bounds, members, with_self))

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None, None]:
        by_x = kernel.scatter(np.ascontiguousarray(grad.numpy()), *ctx.pattern)
        return torch.from_numpy(by_x), None, None, None

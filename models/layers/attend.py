"""Attention over in-neighbours: a fused kernel on the CPU, and torch's operations elsewhere."""

from typing import Any

import dgl
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from runner.models.graphs import once_per_graph, to_adjacency
from runner.models.kernels import attention as kernel
from runner.models.kernels.attention import CHANNELS, SLOTS
from runner.models.kernels.sampling import draw_seed

_DENSE_ABOVE = 0.1


def attend(
    graph: dgl.DGLGraph, values: Tensor, source: Tensor, target: Tensor, dropout: float = 0.0
) -> Tensor:
    """Average each node's in-neighbours' `values` by softmax(LeakyReLU(source + target)).

    `values` is [sources, heads, width], `source` is [sources, heads] and `target` is
    [targets, heads]. The result is [targets, heads, width], and zero for a node with no in-edges.
    """
    _, heads, width = values.shape
    expected = (graph.num_src_nodes(), heads), (graph.num_dst_nodes(), heads)
    if (source.shape, target.shape) != expected or len(values) != len(source):
        raise ValueError(f"attention logits must have shapes {expected}, with a value per source")

    if not values.is_cpu:
        is_dense = graph.num_edges() > _DENSE_ABOVE * len(source) * len(target)
        return (_masked if is_dense else _by_edge)(graph, values, source, target, dropout)
    # A head wider than a slot takes several slots, which share its logits.
    slots_per_head = -(-width // CHANNELS)
    used = heads * slots_per_head
    slot_heads = np.arange(used + -used % SLOTS) // slots_per_head
    source, target = (
        _spread(logits, slots_per_head, len(slot_heads)) for logits in (source, target)
    )
    values = _pad(_pad(values, slots_per_head * CHANNELS).flatten(1), len(slot_heads) * CHANNELS)

    tiled: Tensor = _FusedAttention.apply(
        graph, values.unflatten(1, (-1, CHANNELS)), source, target, slot_heads, float(dropout)
    )
    return tiled[:, :used].unflatten(1, (heads, -1)).flatten(2)[..., :width]


def _by_edge(
    graph: dgl.DGLGraph, values: Tensor, source: Tensor, target: Tensor, dropout: float
) -> Tensor:
    logits = functional.leaky_relu(dgl.ops.u_add_v(graph, source, target), kernel.NEGATIVE_SLOPE)
    alpha = functional.dropout(dgl.ops.edge_softmax(graph, logits), dropout)
    return dgl.ops.u_mul_e_sum(graph, values, alpha[..., None])


def _masked(
    graph: dgl.DGLGraph, values: Tensor, source: Tensor, target: Tensor, dropout: float
) -> Tensor:
    """With [heads, targets, sources] logits, as a metapath may join a third of all pairs."""
    absent, has_any = _mask(graph)
    logits = functional.leaky_relu(target.T[..., None] + source.T[:, None], kernel.NEGATIVE_SLOPE)
    alpha = logits.masked_fill_(absent, torch.finfo(logits.dtype).min).softmax(2)
    return (functional.dropout(alpha, dropout) @ values.transpose(0, 1)).transpose(0, 1) * has_any


@once_per_graph
def _mask(graph: dgl.DGLGraph) -> tuple[Tensor, Tensor]:
    present = torch.from_numpy(to_adjacency(graph).T.toarray())
    return ~present, present.any(1)[:, None, None]


def _spread(logits: Tensor, slots_per_head: int, slots: int) -> Tensor:
    return _pad(logits[..., None].expand(-1, -1, slots_per_head).flatten(1), slots)


def _pad(x: Tensor, width: int) -> Tensor:
    return x if x.shape[-1] == width else functional.pad(x, (0, width - x.shape[-1]))


def _array(x: Tensor) -> np.ndarray:
    return x.detach().contiguous().numpy()


@once_per_graph
def _edges_by_row(graph: dgl.DGLGraph, layout: str, threads: int) -> tuple[np.ndarray, ...]:
    indptr, indices = map(_array, graph.adj_tensors(layout)[:2])
    return kernel.row_ranges(indptr, threads), indptr, indices


class _FusedAttention(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        graph: dgl.DGLGraph,
        values: Tensor,
        source: Tensor,
        target: Tensor,
        slot_heads: np.ndarray,
        dropout: float,
    ) -> Tensor:
        softmax = kernel.Softmax(
            source=_array(source),
            target=_array(target),
            peak=np.empty(target.shape, np.float32),
            scale=np.empty(target.shape, np.float32),
            heads=slot_heads.astype(np.float32),
            dropout=dropout,
            seed=draw_seed() if dropout else 0,
        )
        out = values.new_empty(*target.shape, CHANNELS)
        by_target = torch.empty_like(out if any(ctx.needs_input_grad) else out[:0])
        edges = _edges_by_row(graph, "csc", torch.get_num_threads())
        kernel.forward(*edges, softmax, _array(values), _array(out), _array(by_target))
        ctx.graph, ctx.softmax = graph, softmax
        ctx.save_for_backward(values, out, by_target)
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        saved, softmax = [_array(x) for x in ctx.saved_tensors], ctx.softmax
        result = kernel.Gradients(*map(np.empty_like, (saved[0], softmax.source, softmax.target)))
        edges = _edges_by_row(ctx.graph, "csr", torch.get_num_threads())
        kernel.backward(*edges, softmax, *saved, _array(grad), result)
        return None, *map(torch.from_numpy, result), None, None

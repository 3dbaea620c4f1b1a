"""Conversions between DGL graphs and sparse matrices, and things derived once per graph."""

import functools
from collections.abc import Callable, Hashable
from typing import Any
from weakref import WeakKeyDictionary

import dgl
import numpy as np
import scipy.sparse as sp
import torch

from runner.errors import IncompatibleError
from runner.models.devices.graph import on_host
from runner.models.devices.moving import moved

WHOLE_DEGREE = "whole_degree"  # in a block: a sender's out-edges and a receiver's in-edges in all


def once_per_graph[Derived](derive: Callable[..., Derived]) -> Callable[..., Derived]:
    """Remember `derive(graph, *arguments)` for as long as the graph or view lives.

    What it derives on the CPU is moved to the graph's device.
    """
    memory: WeakKeyDictionary[Any, dict[Any, Derived]] = WeakKeyDictionary()

    @functools.wraps(derive)
    def remembered(graph: Any, *arguments: Hashable) -> Derived:
        known = memory.setdefault(graph, {})
        if arguments not in known:
            known[arguments] = moved(derive(graph, *arguments), graph.device)
        return known[arguments]

    return remembered


def require_edges(count: int) -> None:
    if not count:
        raise IncompatibleError("This model learns from edges, and the graph has none.")


def to_graph(adjacency: sp.sparray, *, bipartite: bool = False) -> dgl.DGLGraph:
    """The graph with an edge u -> v for each stored entry [u, v]."""
    by_target = adjacency.tocsc()
    sources = adjacency.shape[0] if bipartite else None
    return from_in_edges(np.diff(by_target.indptr), by_target.indices, sources)


def from_in_edges(
    degrees: np.ndarray, senders: np.ndarray, sources: int | None = None
) -> dgl.DGLGraph:
    """`senders` lists those of the first node, then those of the second, and so on.

    With `sources`, they are a set of nodes of that size, apart from the receivers.
    """
    # DGL's backward pass crashes on a compressed graph without explicit edge ids.
    parts = np.append(0, degrees.cumsum()), senders, np.arange(len(senders), dtype=np.int32)
    edges = "csc", tuple(torch.from_numpy(part).int() for part in parts)
    if sources is None:
        return dgl.graph(edges, num_nodes=len(degrees))
    sizes = {"source": sources, "target": len(degrees)}
    return dgl.heterograph({("source", "to", "target"): edges}, sizes)


def in_edges(graph: dgl.DGLGraph) -> tuple[np.ndarray, np.ndarray]:
    """The bounds of each node's senders, and the senders."""
    bounds, senders = on_host(graph).adj_tensors("csc")[:2]
    return bounds.numpy(), senders.numpy()


def to_adjacency(graph: dgl.DGLGraph) -> sp.csc_array:
    (bounds, senders), shape = in_edges(graph), (graph.num_src_nodes(), graph.num_dst_nodes())
    return sp.csc_array((np.ones(len(senders), bool), senders, bounds), shape)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """These ranges, one after another."""
    return np.arange(lengths.sum()) + (starts - np.cumsum(lengths) + lengths).repeat(lengths)


def is_block(graph: dgl.DGLGraph) -> bool:
    return graph.is_unibipartite and WHOLE_DEGREE in graph.dstdata


def whole_degrees(graph: dgl.DGLGraph) -> tuple[torch.Tensor, torch.Tensor]:
    """Out and in; for a block, those in the graph that it was cut from."""
    if is_block(graph):
        return graph.srcdata[WHOLE_DEGREE], graph.dstdata[WHOLE_DEGREE]
    return graph.out_degrees(), graph.in_degrees()


def set_self_loops(adjacency: sp.sparray, present: bool) -> sp.sparray:
    """Give every node of a boolean matrix exactly one self-loop, or those of any matrix none."""
    identity = sp.eye_array(*adjacency.shape, dtype=bool, format=adjacency.format)
    if present:
        return adjacency + identity
    if not adjacency.diagonal().any():
        return adjacency
    return adjacency > identity if adjacency.dtype == bool else adjacency - adjacency * identity


@once_per_graph
def with_self_loops(graph: dgl.DGLGraph) -> dgl.DGLGraph:
    """The same graph, with exactly one self-loop on every node."""
    return to_graph(set_self_loops(to_adjacency(graph), True), bipartite=graph.is_unibipartite)

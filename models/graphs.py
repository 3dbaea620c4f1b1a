"""Conversions between DGL graphs and sparse matrices, and things derived once per graph."""

import functools
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import dgl
import numpy as np
import scipy.sparse as sp
import torch

from runner.errors import IncompatibleError

_Derived = TypeVar("_Derived")


def once_per_graph(derive: Callable[..., _Derived]) -> Callable[..., _Derived]:
    """Remember `derive(graph, *arguments)` for as long as the graph lives."""
    memory: WeakKeyDictionary[Any, dict[Any, _Derived]] = WeakKeyDictionary()

    @functools.wraps(derive)
    def remembered(graph: object, *arguments: Hashable) -> _Derived:
        known = memory.setdefault(graph, {})
        if arguments not in known:
            known[arguments] = derive(graph, *arguments)
        return known[arguments]

    return remembered


def require_edges(count: int) -> None:
    if not count:
        raise IncompatibleError("This model learns from edges, and the graph has none.")


def to_graph(adjacency: sp.sparray, *, bipartite: bool = False) -> dgl.DGLGraph:
    """The graph with an edge u -> v for each stored entry [u, v]."""
    by_target = adjacency.tocsc()
    edges = _compressed(by_target.indptr, by_target.indices)
    sources, targets = adjacency.shape
    if bipartite:
        sizes = {"source": sources, "target": targets}
        return dgl.heterograph({("source", "to", "target"): edges}, sizes)
    return dgl.graph(edges, num_nodes=targets)


def from_in_edges(degrees: np.ndarray, senders: np.ndarray) -> dgl.DGLGraph:
    """`senders` lists those of the first node, then those of the second, and so on."""
    return dgl.graph(_compressed(np.append(0, degrees.cumsum()), senders), num_nodes=len(degrees))


def _compressed(bounds: np.ndarray, senders: np.ndarray) -> tuple[str, tuple[torch.Tensor, ...]]:
    # DGL's backward pass crashes on a compressed graph without explicit edge ids.
    parts = bounds, senders, np.arange(len(senders), dtype=np.int32)
    return "csc", tuple(torch.from_numpy(part).int() for part in parts)


def to_adjacency(graph: dgl.DGLGraph) -> sp.csc_array:
    indptr, sources = (part.numpy() for part in graph.adj_tensors("csc")[:2])
    return sp.csc_array((np.ones(len(sources), bool), sources, indptr), (graph.num_nodes(),) * 2)


def set_self_loops(adjacency: sp.sparray, present: bool) -> sp.sparray:
    """Give every node of a boolean matrix exactly one self-loop, or those of any matrix none."""
    identity = sp.eye_array(adjacency.shape[0], dtype=bool, format=adjacency.format)
    if present:
        return adjacency + identity
    if not adjacency.diagonal().any():
        return adjacency
    return adjacency > identity if adjacency.dtype == bool else adjacency - adjacency * identity


@once_per_graph
def with_self_loops(graph: dgl.DGLGraph) -> dgl.DGLGraph:
    """The same graph, with exactly one self-loop on every node."""
    return to_graph(set_self_loops(to_adjacency(graph), True))

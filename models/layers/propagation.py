"""The fixed matrices that spread rows along edges. Row i of `matrix @ h` is what i receives."""

import dgl
import numpy as np
import scipy.sparse as sp
from torch import Tensor

from runner.models.features import SparseRows
from runner.models.graphs import once_per_graph, set_self_loops, to_adjacency
from runner.models.layers.linear import Linear
from runner.models.views import GraphView, LinkView


def normalised(links: sp.sparray) -> sp.csr_array:
    """D^-1/2 A D^-1/2. A sender's factor is from its out-degree, and a receiver's from its in."""
    received = sp.csr_array(links.T, dtype=np.float32, copy=True)
    receivers, senders = (received.sum(axis).clip(min=1e-30) ** -0.5 for axis in (1, 0))
    received.data *= receivers.repeat(np.diff(received.indptr)) * senders[received.indices]
    return received


@once_per_graph
def smoothing(graph: dgl.DGLGraph, loops: bool = True) -> SparseRows:
    """GCN's matrix, or the same without self-loops."""
    return SparseRows.of(normalised(set_self_loops(to_adjacency(graph), loops)))


@once_per_graph
def weighted_smoothing(view: LinkView, loops: bool) -> SparseRows:
    """The same from weights. A self-loop weighs as much as the heaviest edge."""
    links = view.links.astype(np.float32)
    own = sp.eye_array(view.nodes) * (loops * (links.max() or 1))
    return SparseRows.of(normalised(links + own))


def smoothed_product(view: GraphView, hops: int, linear: Linear) -> Tensor:
    """linear(S^hops X), with S GCN's matrix.

    For dense features, S^hops X is computed once. Sparse ones would fill in, and reading them all
    would cost more than spreading X W anew.
    """
    if isinstance(view.features, Tensor):
        return linear(_smoothed_features(view, hops))
    assert linear.bias is not None
    return _smoothed(view.graph, view.features @ linear.weight, hops) + linear.bias


@once_per_graph
def _smoothed_features(view: GraphView, hops: int) -> Tensor:
    assert isinstance(view.features, Tensor)
    return _smoothed(view.graph, view.features, hops)


def _smoothed(graph: dgl.DGLGraph, h: Tensor, hops: int) -> Tensor:
    for _ in range(hops):
        h = smoothing(graph) @ h
    return h

"""Messages through a matrix that differs by edge, without a matrix being stored for any edge."""

import dgl
import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn
from torch.nn import functional

from runner.models.features import Features, SparseRows
from runner.models.graphs import in_edges, once_per_graph
from runner.models.layers.linear import Linear
from runner.models.layers.standardise import Standardise
from runner.models.views import EdgeView


class Mixture(nn.Module):
    """For each node, the sum over its in-edges e = (j, i) of h_j (sum over k of w_ek W_k)."""

    def __init__(self, in_dim: int, out_dim: int, parts: int) -> None:
        super().__init__()
        self.project, self.parts = Linear(in_dim, parts * out_dim, bias=False), parts

    def forward(self, graph: dgl.DGLGraph, h: Features, weights: Tensor) -> Tensor:
        each = self.project(h).unflatten(1, (self.parts, -1)).flatten(0, 1)
        return _spread_out(graph, self.parts).with_values(weights.flatten()) @ each


@once_per_graph
def _spread_out(graph: dgl.DGLGraph, parts: int) -> SparseRows:
    """The graph's matrix, with `parts` columns for each sender."""
    bounds, senders = (part.astype(np.int64) for part in in_edges(graph))
    columns = (senders[:, None] * parts + np.arange(parts)).ravel()
    shape = graph.num_nodes(), graph.num_nodes() * parts
    return SparseRows.of(sp.csr_array((np.ones(len(columns)), columns, bounds * parts), shape))


class EdgeInputs(nn.Module):
    """The edges' standardised features and a constant, which is all that a bare edge has."""

    def __init__(self, view: EdgeView) -> None:
        super().__init__()
        self.standardise = Standardise(view.edge_features)
        self.width = view.edge_features.shape[1] + 1

    def forward(self, view: EdgeView) -> Tensor:
        return functional.pad(self.standardise(view.edge_features), (0, 1), value=1)


class EdgeNetwork(nn.Module):
    """A perceptron from an edge to a matrix. Its last layer is a `Mixture`'s matrices."""

    def __init__(self, edge_dim: int, hidden: int, in_dim: int, out_dim: int) -> None:
        super().__init__()
        self.hidden = Linear(edge_dim, hidden, bias=False)
        self.mixture = Mixture(in_dim, out_dim, hidden + 1)

    def weights(self, edges: Tensor) -> Tensor:
        return torch.cat([self.hidden(edges).relu(), edges[:, -1:]], dim=1)

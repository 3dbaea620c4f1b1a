"""Neural fingerprints. Duvenaud et al., "Convolutional Networks on Graphs for Learning Molecular
Fingerprints", NeurIPS 2015, Algorithm 2.

    h_i' = ReLU((h_i + sum over j in N(i) of h_j) H_degree(i) + b)
    f    = sum over layers and nodes of softmax(h_i' W)

A perceptron reads the fingerprint f of a graph, or a node's own share of it, standardised. Degrees
past `most_degree` share its weights. Bonds' features, which the authors' code adds, are not used.
"""

from collections.abc import Iterator
from functools import reduce

import dgl
import numpy as np
import torch
from pydantic import NonNegativeInt, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.models.contracts import Encoder, GraphModel
from runner.models.features import Features
from runner.models.graphs import in_edges, once_per_graph
from runner.models.layers.linear import Linear
from runner.models.layers.readout import perceptron
from runner.models.layers.sums import neighbour_sum
from runner.models.views import GraphView


class NeuralFingerprints(Encoder, GraphModel):
    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        bits: PositiveInt,
        most_degree: NonNegativeInt,
    ) -> None:
        super().__init__(out_dim or dim)
        widths = [view.features.shape[1]] + [dim] * (layers - 1)
        self.layers = nn.ModuleList(DegreeLayer(width, dim, most_degree) for width in widths)
        self.hashes = nn.ModuleList(Linear(dim, bits) for _ in widths)
        self.output = perceptron(bits, dim, self.out_dim)

    def forward(self, view: GraphView) -> Tensor:
        shares = reduce(torch.add, self._shares(view))
        return self.output(functional.layer_norm(shares, shares.shape[1:]))

    def of_graphs(self, view: GraphView) -> Tensor:
        return self.output(sum(map(view.segments.sum, self._shares(view))))

    def _shares(self, view: GraphView) -> Iterator[Tensor]:
        h = view.features
        for layer, to_bits in zip(self.layers, self.hashes, strict=True):
            h = layer(view.graph, h)
            yield to_bits(h).softmax(1)


class DegreeLayer(nn.Module):
    def __init__(self, in_dim: int, dim: int, most_degree: int) -> None:
        super().__init__()
        self.degrees = most_degree + 1
        self.project = Linear(in_dim, self.degrees * dim, bias=False)
        self.bias = nn.Parameter(torch.zeros(dim))

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        if isinstance(x, Tensor):
            order, counts, places = _by_degree(graph, self.degrees)
            groups = neighbour_sum(graph, x, with_self=True).index_select(0, order).split(counts)
            weights = self.project.weight.chunk(self.degrees, dim=1)
            products = map(torch.addmm, [self.bias] * self.degrees, groups, weights, strict=True)
            return torch.cat(list(products)).index_select(0, places).relu()
        # Sums of sparse rows would fill in, so these are projected first, for every degree.
        for_each = neighbour_sum(graph, self.project(x), with_self=True).view(-1, len(self.bias))
        own = graph.nodes().long() * self.degrees + graph.in_degrees().clamp(max=self.degrees - 1)
        return (for_each.index_select(0, own) + self.bias).relu()


@once_per_graph
def _by_degree(graph: dgl.DGLGraph, degrees: int) -> tuple[Tensor, list[int], Tensor]:
    """The nodes in order of degree, how many have each, and each node's place in that order."""
    own = np.diff(in_edges(graph)[0]).clip(max=degrees - 1)
    order, counts = np.argsort(own, kind="stable"), np.bincount(own, minlength=degrees)
    return torch.from_numpy(order), counts.tolist(), torch.from_numpy(np.argsort(order))

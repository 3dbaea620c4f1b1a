"""Neural fingerprints. Duvenaud et al., "Convolutional Networks on Graphs for Learning Molecular
Fingerprints", NeurIPS 2015, Algorithm 2.

    h_i' = ReLU((h_i + sum over j in N(i) of h_j) H_degree(i) + b)
    f    = sum over layers and nodes of softmax(h_i' W)

A perceptron reads the fingerprint f of a graph, or a node's own share of it, standardised. Degrees
past `most_degree` share its weights. Bonds' features, which the authors' code adds, are not used.
"""

import dgl
import torch
from pydantic import NonNegativeInt, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.models.contracts import Encoder, GraphModel
from runner.models.features import Features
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
        shares = self._shares(view)
        return self.output(functional.layer_norm(shares, shares.shape[1:]))

    def of_graphs(self, view: GraphView) -> Tensor:
        return self.output(view.segments.sum(self._shares(view)))

    def _shares(self, view: GraphView) -> Tensor:
        h, shares = view.features, []
        for layer, to_bits in zip(self.layers, self.hashes, strict=True):
            h = layer(view.graph, h)
            shares.append(to_bits(h).softmax(1))
        return torch.stack(shares).sum(0)


class DegreeLayer(nn.Module):
    def __init__(self, in_dim: int, dim: int, most_degree: int) -> None:
        super().__init__()
        self.degrees = most_degree + 1
        self.project = Linear(in_dim, self.degrees * dim, bias=False)
        self.bias = nn.Parameter(torch.zeros(dim))

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        z = self.project(x)
        for_each_degree = neighbour_sum(graph, z, with_self=True).view(-1, len(self.bias))
        own = graph.nodes().long() * self.degrees + graph.in_degrees().clamp(max=self.degrees - 1)
        return (for_each_degree.index_select(0, own) + self.bias).relu()

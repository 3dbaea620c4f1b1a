"""ECC. Simonovsky and Komodakis, "Dynamic Edge-Conditioned Filters in Convolutional Neural Networks
on Graphs", CVPR 2017.

    h_i' = ReLU(BatchNorm(h_i W + mean over j in N(i) of h_j F(e_ji)))

F is each layer's perceptron from an edge's features to a matrix, with `edge_dim` hidden units. A
graph's output is a perceptron of its nodes' mean.

Differences from the paper: a node's own term has a matrix W, in place of a self-loop with a label
of zero, and the graph is not coarsened.
"""

import dgl
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.contracts import Encoder, GraphModel
from runner.models.features import Features
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.layers.mixture import EdgeInputs, EdgeNetwork
from runner.models.layers.norm_relu import NormReLU
from runner.models.layers.readout import Readout
from runner.models.layers.sums import inverse_degrees
from runner.models.views import EdgeView


class ECC(Encoder, GraphModel):
    def __init__(
        self,
        view: EdgeView,
        out_dim: int | None,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        dropout: DropoutRate,
        edge_dim: PositiveInt,
    ) -> None:
        super().__init__(out_dim or dim)
        self.edge_inputs, self.dropout = EdgeInputs(view), Dropout(dropout)
        widths = [view.features.shape[1]] + [dim] * (layers - 1)
        self.layers = nn.ModuleList(
            ECCLayer(self.edge_inputs.width, edge_dim, w, dim) for w in widths
        )
        self.output, self.readout = Linear(dim, self.out_dim), Readout("mean", dim, self.out_dim)

    def forward(self, view: EdgeView) -> Tensor:
        return self.output(self._states(view))

    def of_graphs(self, view: EdgeView) -> Tensor:
        return self.readout(view.segments, self._states(view))

    def _states(self, view: EdgeView) -> Features:
        h, edges = view.features, self.edge_inputs(view)
        for layer in self.layers:
            h = self.dropout(layer(view.graph, h, edges))
        return h


class ECCLayer(nn.Module):
    def __init__(self, edge_dim: int, hidden: int, in_dim: int, dim: int) -> None:
        super().__init__()
        self.filters = EdgeNetwork(edge_dim, hidden, in_dim, dim)
        self.own, self.norm = Linear(in_dim, dim, bias=False), NormReLU(dim)

    def forward(self, graph: dgl.DGLGraph, h: Features, edges: Tensor) -> Tensor:
        summed = self.filters.mixture(graph, h, self.filters.weights(edges))
        return self.norm(self.own(h) + summed * inverse_degrees(graph))

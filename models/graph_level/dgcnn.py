"""DGCNN. Zhang, Cui, Neumann and Chen, "An End-to-End Deep Learning Architecture for Graph
Classification", AAAI 2018.

    Z' = tanh(D^-1 (A + I) Z W + b),  `layers` times, and then once more with one channel

SortPooling orders a graph's nodes by that last channel, and keeps all the layers' states of the
first k, padded with zeros. Two one-dimensional convolutions and a perceptron read them. k is the
`kept` quantile of the training graphs' sizes, and at least 10.

Difference from the paper: as in the authors' code, earlier channels do not break ties.
"""

import math
from itertools import pairwise
from typing import Annotated

import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from runner.models.contracts import GraphModel
from runner.models.layers.dropout import DropoutRate
from runner.models.layers.linear import Linear
from runner.models.layers.readout import perceptron
from runner.models.layers.sums import neighbour_sum
from runner.models.segments import Segments
from runner.models.views import GraphView

_CHANNELS, _WINDOW, _DENSE, _LEAST_KEPT = (16, 32), 5, 128, 10


class DGCNN(GraphModel):
    def __init__(
        self,
        view: GraphView,
        out_dim: int,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        dropout: DropoutRate,
        kept: Annotated[float, Field(gt=0, le=1)],
    ) -> None:
        super().__init__()
        sizes = view.segments.sizes.sort().values
        self.k = max(_LEAST_KEPT, int(sizes[math.ceil(kept * len(sizes)) - 1]))
        widths = [view.features.shape[1], *[dim] * layers, 1]
        self.layers = nn.ModuleList(Linear(*size, bias=False) for size in pairwise(widths))
        self.biases = nn.ParameterList(torch.zeros(width) for width in widths[1:])
        self.per_node = Linear(sum(widths[1:]), _CHANNELS[0])  # the first convolution
        self.along = nn.Sequential(nn.MaxPool1d(2), nn.Conv1d(*_CHANNELS, _WINDOW), nn.ReLU())
        self.output = perceptron(
            (self.k // 2 - _WINDOW + 1) * _CHANNELS[1], _DENSE, out_dim, dropout
        )

    def of_graphs(self, view: GraphView) -> Tensor:
        shares, states = 1 / (1 + view.graph.in_degrees()[:, None]), []
        h = view.features
        for layer, bias in zip(self.layers, self.biases, strict=True):
            summed = neighbour_sum(view.graph, layer(h), with_self=True)
            states.append(h := torch.addcmul(bias, summed, shares).tanh())
        rows = sort_pool(view.segments, torch.cat(states, dim=1), self.k)
        return self.output(self.along(self.per_node(rows).relu().mT).flatten(1))


def sort_pool(segments: Segments, h: Tensor, k: int) -> Tensor:
    falling = h[:, -1].argsort(descending=True, stable=True)
    order = falling[segments.owners[falling].argsort(stable=True)]
    return segments.padded(h.index_select(0, order), k)

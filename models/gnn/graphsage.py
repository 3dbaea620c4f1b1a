"""GraphSAGE. Hamilton, Ying and Leskovec, "Inductive Representation Learning on Large Graphs",
NeurIPS 2017.

    mean:  h_i' = h_i W_self + mean(h_j) W + b
    gcn:   h_i' = mean(h_i and every h_j) W + b
    pool:  h_i' = h_i W_self + max(ReLU(h_j W_pool + b_pool)) W + b
    lstm:  h_i' = h_i W_self + LSTM(the h_j in random order) W + b

with j over the in-neighbours of i, and ReLU between layers. No neighbours aggregate to zero.

Differences from the paper:
- The two terms are added, as in its Algorithm 1. The authors' code concatenates them.
- Rows are not scaled to unit length; `norm=layer` is the nearest option.
- Without `train.batch_size`, mean, gcn and pool use every neighbour. The LSTM reads a sample of at
  most `lstm_neighbours`, drawn anew at each training step and fixed for evaluation.
- The pooling and LSTM states are `dim` wide.
"""

from functools import partial
from typing import Literal, Unpack

import dgl
import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.features import Features, first_rows
from runner.models.graphs import whole_degrees
from runner.models.layers.linear import Linear
from runner.models.layers.neighbour_lstm import NeighbourLSTM
from runner.models.layers.stack import Stack, StackOptions
from runner.models.layers.sums import inverse_degrees, projected_sum
from runner.models.views import GraphView

Aggregator = Literal["mean", "gcn", "pool", "lstm"]


class GraphSAGE(Stack):
    takes_blocks = True

    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        aggregator: Aggregator,
        lstm_neighbours: PositiveInt,
        **stack: Unpack[StackOptions],
    ) -> None:
        layer = partial(SAGELayer, aggregator=aggregator, dim=stack["dim"], limit=lstm_neighbours)
        super().__init__(view, out_dim, stack, layer)


class SAGELayer(nn.Module):
    def __init__(
        self, in_dim: int, out_dim: int, aggregator: Aggregator, dim: int, limit: int
    ) -> None:
        super().__init__()
        self.own = None if aggregator == "gcn" else Linear(in_dim, out_dim, bias=False)
        self.summarise: nn.Module | None = None
        if aggregator == "pool":
            self.summarise = _MaxPool(in_dim, dim)
        elif aggregator == "lstm":
            self.summarise = NeighbourLSTM(in_dim, dim, limit)
        self.project = Linear(dim if self.summarise else in_dim, out_dim, bias=False)
        self.bias = nn.Parameter(torch.zeros(out_dim))

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        if self.own is None:
            summed = projected_sum(graph, x, self.project, with_self=True)
            return summed / (whole_degrees(graph)[1][:, None] + 1) + self.bias
        if self.summarise is None:
            neighbours = projected_sum(graph, x, self.project) * inverse_degrees(graph)
        else:
            neighbours = self.project(self.summarise(graph, x))
        return self.own(first_rows(x, len(neighbours))) + neighbours + self.bias


class _MaxPool(nn.Module):
    def __init__(self, in_dim: int, dim: int) -> None:
        super().__init__()
        self.linear = Linear(in_dim, dim)

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        # ReLU commutes with max, and afterwards it also clears the -inf of an empty neighbourhood.
        return dgl.ops.copy_u_max(graph, self.linear(x)).relu()

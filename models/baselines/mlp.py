"""A multilayer perceptron on node features. It shows how much the edges are worth."""

from typing import Unpack

import dgl
from torch import Tensor, nn

from runner.models.features import Features, first_rows
from runner.models.layers.linear import Linear
from runner.models.layers.stack import Stack, StackOptions
from runner.models.views import GraphView


class MLP(Stack):
    takes_blocks = True

    def __init__(self, view: GraphView, out_dim: int | None, **stack: Unpack[StackOptions]) -> None:
        super().__init__(view, out_dim, stack, _NodeLayer)


class _NodeLayer(nn.Module):
    def __init__(self, in_dim: int, out_dim: int) -> None:
        super().__init__()
        self.linear = Linear(in_dim, out_dim)

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        return self.linear(first_rows(x, graph.num_dst_nodes()))

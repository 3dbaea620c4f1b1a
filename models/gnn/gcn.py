"""GCN. Kipf and Welling, "Semi-Supervised Classification with Graph Convolutional Networks",
ICLR 2017.

    H' = ReLU(D^-1/2 (A + I) D^-1/2 H W + b),  D the degrees of A + I

Differences from the paper:
- Layers have a bias, and weight decay covers every layer, not the first alone.
- On a directed graph, messages follow the edges; the sender's factor is its out-degree and the
  receiver's its in-degree.
"""

from typing import Unpack

import dgl
import torch
from torch import Tensor, nn

from runner.models.features import Features
from runner.models.graphs import once_per_graph, whole_degrees
from runner.models.layers.linear import Linear
from runner.models.layers.stack import Stack, StackOptions
from runner.models.layers.sums import projected_sum
from runner.models.views import GraphView


class GCN(Stack):
    takes_blocks = True

    def __init__(self, view: GraphView, out_dim: int | None, **stack: Unpack[StackOptions]) -> None:
        super().__init__(view, out_dim, stack, GCNLayer)


class GCNLayer(nn.Module):
    """`dgl.nn.GraphConv`, but for sparse input too, and without recounting degrees at each call."""

    def __init__(self, in_dim: int, out_dim: int) -> None:
        super().__init__()
        self.project = Linear(in_dim, out_dim, bias=False)
        self.bias = nn.Parameter(torch.zeros(out_dim))

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        sender, receiver = _degree_factors(graph)
        summed = projected_sum(graph, x, self.project, with_self=True, scales=sender)
        return torch.addcmul(self.bias, summed, receiver)


@once_per_graph
def _degree_factors(graph: dgl.DGLGraph) -> list[Tensor]:
    return [(degrees + 1).rsqrt()[:, None] for degrees in whole_degrees(graph)]

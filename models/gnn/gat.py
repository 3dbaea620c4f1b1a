"""GAT. Velickovic, Cucurull, Casanova, Romero, Lio and Bengio, "Graph Attention Networks",
ICLR 2018.

    alpha_ij = softmax over j in N(i) + {i} of LeakyReLU(a . [W h_i, W h_j])
    h_i'     = ELU(concatenation over heads of the sum over j of alpha_ij W h_j)

The last layer averages its `out_heads` heads and has no ELU. As in the authors' code, dropout
applies to the inputs, to W h and to alpha. Unlike it, the heads share one input mask and the
attention logits have no bias.
"""

from functools import partial
from typing import Unpack

import dgl
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.features import Features
from runner.models.graphs import with_self_loops
from runner.models.layers.attention import GraphAttention
from runner.models.layers.stack import Stack, StackOptions
from runner.models.views import GraphView


class GAT(Stack):
    takes_blocks = True

    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        heads: PositiveInt,
        out_heads: PositiveInt,
        **stack: Unpack[StackOptions],
    ) -> None:
        hidden = partial(GATLayer, heads=heads, dropout=stack["dropout"])
        last = partial(hidden, heads=out_heads, average=True)
        super().__init__(view, out_dim, stack, hidden, last_layer=last, activation=nn.ELU)


class GATLayer(GraphAttention):
    def forward(self, graph: dgl.DGLGraph, x: Features, targets: Features | None = None) -> Tensor:
        return super().forward(with_self_loops(graph), x, targets)

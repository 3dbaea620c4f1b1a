"""GaAN. Zhang et al., "GaAN: Gated Attention Networks for Learning on Large and Spatiotemporal
Graphs", UAI 2018.

With j over the neighbours of i, and for each head:

    a_i  = sum over j of softmax_j(h_i Q . h_j K) LeakyReLU(h_j V)
    g_i  = sigmoid([h_i, max(h_j M), mean(h_j)] G)
    h_i' = LeakyReLU([h_i, each head's g_i a_i] O)

Queries, keys and values are each `dim` wide over all the heads, as is M. Every neighbour is used,
where the paper samples.
"""

from functools import partial
from typing import Unpack

import dgl
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.models.features import Features
from runner.models.layers.attention import head_width
from runner.models.layers.linear import Linear
from runner.models.layers.stack import Stack, StackOptions
from runner.models.layers.sums import neighbour_mean
from runner.models.views import GraphView

_SLOPE = 0.1


class GaAN(Stack):
    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        heads: PositiveInt,
        **stack: Unpack[StackOptions],
    ) -> None:
        layer = partial(GaANLayer, dim=stack["dim"], heads=heads)
        super().__init__(view, out_dim, stack, layer, activation=partial(nn.LeakyReLU, _SLOPE))


class GaANLayer(nn.Module):
    def __init__(self, in_dim: int, out_dim: int, dim: int, heads: int) -> None:
        super().__init__()
        self.shape = heads, head_width(dim, heads)
        # Every product with the input at once: Q, K, V, M, and its parts of G and O.
        self.widths = [dim] * 4 + [heads] * 2 + [out_dim]
        self.project = Linear(in_dim, sum(self.widths))
        self.gate, self.output = Linear(dim, heads, bias=False), Linear(dim, out_dim, bias=False)

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        *parts, pooled, own_gate, mean_gate, own = self.project(x).split(self.widths, dim=1)
        query, key, value = (part.unflatten(1, self.shape).contiguous() for part in parts)
        attention = dgl.ops.edge_softmax(graph, dgl.ops.u_dot_v(graph, key, query))
        heads = dgl.ops.u_mul_e_sum(graph, functional.leaky_relu(value, _SLOPE), attention)
        largest = dgl.ops.copy_u_max(graph, pooled.contiguous()).nan_to_num(neginf=0)
        gates = own_gate + self.gate(largest) + neighbour_mean(graph, mean_gate.contiguous())
        return own + self.output((gates.sigmoid()[..., None] * heads).flatten(1))

"""MoNet. Monti et al., "Geometric Deep Learning on Graphs and Manifolds Using Mixture Model CNNs",
CVPR 2017.

    u_ij = tanh([degree(j)^-1/2, degree(i)^-1/2] U + c)
    w_k  = exp(-|(u_ij - mu_k) / sigma_k|^2 / 2)
    h_i' = ReLU(mean over j in N(i) + {i} of the sum over kernels k of w_k h_j W_k, + b)

Degrees count the self-loop. Difference from the paper: it sums over j, which lets a hub's state
grow with its degree.
"""

from functools import partial
from typing import Unpack

import dgl
import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.features import Features
from runner.models.graphs import once_per_graph, with_self_loops
from runner.models.layers.mixture import Mixture
from runner.models.layers.stack import Stack, StackOptions
from runner.models.layers.sums import inverse_degrees
from runner.models.views import GraphView


class MoNet(Stack):
    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        kernels: PositiveInt,
        **stack: Unpack[StackOptions],
    ) -> None:
        super().__init__(view, out_dim, stack, partial(MoNetLayer, kernels=kernels))


class MoNetLayer(nn.Module):
    def __init__(self, in_dim: int, out_dim: int, kernels: int) -> None:
        super().__init__()
        self.coordinates = nn.Linear(2, 2)
        self.means = nn.Parameter(0.1 * torch.randn(kernels, 2))
        self.inverse_sds = nn.Parameter(torch.ones(kernels, 2))
        self.mixture = Mixture(in_dim, out_dim, kernels)
        self.bias = nn.Parameter(torch.zeros(out_dim))

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        looped = with_self_loops(graph)
        distinct, of_edges = _degree_pairs(looped)
        gaps = (self.coordinates(distinct).tanh()[:, None] - self.means) * self.inverse_sds
        weights = (-0.5 * gaps.square().sum(2)).exp()
        summed = self.mixture(looped, x, weights.index_select(0, of_edges))
        return torch.addcmul(self.bias, summed, inverse_degrees(looped))


@once_per_graph
def _degree_pairs(graph: dgl.DGLGraph) -> tuple[Tensor, Tensor]:
    """The pairs that occur, which are far fewer than the edges, and each edge's."""
    sender, receiver = (graph.in_degrees().long()[end] for end in graph.edges())
    keys, of_edges = (sender << 32 | receiver).unique(return_inverse=True)
    return torch.stack([keys >> 32, keys % 2**32], dim=1).rsqrt(), of_edges

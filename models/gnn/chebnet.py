"""ChebNet. Defferrard, Bresson and Vandergheynst, "Convolutional Neural Networks on Graphs with
Fast Localized Spectral Filtering", NeurIPS 2016.

    H' = ReLU(sum over k <= order of T_k(L) H W_k + b),  L = -D^-1/2 A D^-1/2

T_k are the Chebyshev polynomials, and L is the Laplacian scaled to [-1, 1].

Differences from the paper: the scaling takes the Laplacian's largest eigenvalue to be its bound of
2, and the graph is not coarsened.
"""

from functools import partial
from typing import Unpack

import dgl
import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.features import Features, SparseRows
from runner.models.layers.linear import Linear
from runner.models.layers.propagation import smoothing
from runner.models.layers.stack import Stack, StackOptions
from runner.models.views import GraphView


class ChebNet(Stack):
    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        order: PositiveInt,
        **stack: Unpack[StackOptions],
    ) -> None:
        super().__init__(view, out_dim, stack, partial(ChebLayer, order=order))


class ChebLayer(nn.Module):
    def __init__(self, in_dim: int, out_dim: int, order: int) -> None:
        super().__init__()
        self.project, self.order = Linear(in_dim, (order + 1) * out_dim, bias=False), order
        self.bias = nn.Parameter(torch.zeros(out_dim))

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        return self.filter(smoothing(graph, False), x)

    def filter(self, adjacency: SparseRows, x: Features) -> Tensor:
        """By Clenshaw's recurrence, which spreads the outputs and not the wider inputs."""
        first, *middle, ahead = self.project(x).chunk(self.order + 1, dim=-1)
        further: Tensor | None = None
        for term, factor in [*((term, 2) for term in reversed(middle)), (first, 1)]:
            spread = (adjacency @ ahead.flatten(1)).view(ahead.shape)
            total = term.sub(spread, alpha=factor)
            further, ahead = ahead, total if further is None else total - further
        return ahead + self.bias

"""DiffPool. Ying et al., "Hierarchical Graph Representation Learning with Differentiable Pooling",
NeurIPS 2018.

At each of `pools` levels, two GraphSAGE blocks embed the nodes and assign them to clusters:

    Z = block(A, X),  S = softmax(block(A, X) W),  X' = S^T Z,  A' = S^T A S

A level has `ratio` times as many clusters as the one before, starting from the largest training
graph. A perceptron reads the largest value of each channel of every level's Z. Training adds

    link_weight * |A - S S^T|_F / nodes  +  entropy_weight * the mean entropy of S's rows

The norm comes from |A|^2 - 2 tr(A') + |S^T S|^2, so no graph's matrix is ever dense.

Differences from the paper: the norm is divided by the number of nodes, the losses have weights, and
states are batch-normalised but not scaled to unit length.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Annotated

import torch
from pydantic import Field, NonNegativeFloat, PositiveInt
from torch import Tensor, nn

from runner.models.contracts import GraphModel
from runner.models.layers.linear import Linear
from runner.models.layers.norm_relu import BatchNorm
from runner.models.layers.readout import perceptron
from runner.models.layers.sums import neighbour_mean, neighbour_sum
from runner.models.segments import Segments
from runner.models.views import GraphView

Spread = Callable[[Tensor], Tensor]

_MOST_CLUSTERS = 256
_TINY = 1e-6


class DiffPool(GraphModel):
    def __init__(
        self,
        view: GraphView,
        out_dim: int,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        pools: PositiveInt,
        ratio: Annotated[float, Field(gt=0, lt=1)],
        link_weight: NonNegativeFloat,
        entropy_weight: NonNegativeFloat,
    ) -> None:
        super().__init__()
        largest, self.weights = int(view.segments.sizes.max()), (link_weight, entropy_weight)
        clusters = [
            min(_MOST_CLUSTERS, max(2, math.ceil(largest * ratio ** (1 + p)))) for p in range(pools)
        ]
        widths = [view.features.shape[1]] + [layers * dim] * pools
        self.embed = nn.ModuleList(Block(width, dim, layers) for width in widths)
        self.assign = nn.ModuleList(Block(width, dim, layers) for width in widths[:-1])
        self.to_clusters = nn.ModuleList(Linear(layers * dim, count) for count in clusters)
        self.output = perceptron(sum(widths[1:]) + layers * dim, dim, out_dim)

    def of_graphs(self, view: GraphView) -> Tensor:
        x, segments, self.penalty = view.features, view.segments, 0.0
        times: Spread = partial(neighbour_sum, view.graph)
        mean: Spread = partial(neighbour_mean, view.graph)
        squares = segments.sum(view.graph.in_degrees()[:, None].float())[:, 0]  # |A|^2
        summaries = []
        for embed, assign, to_clusters in zip(
            self.embed, self.assign, self.to_clusters, strict=False
        ):
            z, logs = embed(mean, x), to_clusters(assign(mean, x)).log_softmax(1)
            summaries.append(segments.max(z))
            s = logs.exp()
            pooled = segments.padded(s).mT @ segments.padded(torch.cat([z, times(s), s], dim=1))
            x, links, overlaps = pooled.split([z.shape[1], s.shape[1], s.shape[1]], dim=2)
            misfit = (
                squares - 2 * links.diagonal(dim1=1, dim2=2).sum(1) + overlaps.square().sum((1, 2))
            )
            link_loss = (misfit.clamp(min=_TINY).sqrt() / segments.sizes).mean()
            entropy = segments.mean(-(s * logs).sum(1, keepdim=True)).mean()
            self.penalty += self.weights[0] * link_loss + self.weights[1] * entropy

            x, squares = x.flatten(0, 1), links.square().sum((1, 2))
            segments = Segments(torch.full_like(segments.sizes, s.shape[1]))
            times = partial(_dense_product, links)
            mean = partial(_dense_product, links / (links.sum(2, keepdim=True) + _TINY))
        return self.output(torch.cat([*summaries, segments.max(self.embed[-1](mean, x))], dim=1))


def _dense_product(matrices: Tensor, h: Tensor) -> Tensor:
    return (matrices @ h.unflatten(0, matrices.shape[:2])).flatten(0, 1)


class Block(nn.Module):
    """h' = BatchNorm(ReLU(h W_self + mean(h) W + b)). It gives every layer's h, side by side."""

    def __init__(self, in_dim: int, dim: int, layers: int) -> None:
        super().__init__()
        widths = [in_dim] + [dim] * (layers - 1)
        self.own = nn.ModuleList(Linear(width, dim) for width in widths)
        self.neighbours = nn.ModuleList(Linear(width, dim, bias=False) for width in widths)
        self.norms = nn.ModuleList(BatchNorm(dim) for _ in widths)

    def forward(self, mean: Spread, h: Tensor) -> Tensor:
        states = []
        for own, neighbours, norm in zip(self.own, self.neighbours, self.norms, strict=True):
            states.append(h := norm((own(h) + mean(neighbours(h))).relu()))
        return torch.cat(states, dim=1)

"""LASE. Li, Zhang and Song, "GCN-LASE: Towards Adequately Incorporating Link Attributes in Graph
Convolutional Networks", IJCAI 2019.

With e an edge's features, f a node's, and v over the in-neighbours of u:

    gate:       g_uv = sigmoid(a . h_u + b . h_v + c . e_uv)
    amplifier:  m_uv = h_v * sigmoid(e_uv U)
    sage:       h_u' = ReLU([h_u W_1, mean(g_uv m_uv) W_2] + bias)
    concat:     the same, with m_uv = [h_v, e_uv]
    rw:         h_u' = ReLU(mean(g_uv m_uv) * f_u W + bias)

The last h is scaled to unit length. With `samples`, training estimates each mean without bias from
that many edges, drawn uniformly, by gate, or by g |m|, which has the least variance.

Differences from the paper:
- Neighbours are averaged, as in effect the authors' code does. The paper sums them.
- In every variant a linear layer first brings f to `dim`, and edge features are standardised.
- The chances of the edges are recomputed at every step, and a node with no more edges than
  `samples` uses them all.
"""

from functools import partial
from typing import Literal

import numpy as np
import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.errors import UserError
from runner.models.contracts import Layered
from runner.models.devices.moving import take
from runner.models.features import Features, first_rows
from runner.models.graphs import once_per_graph
from runner.models.kernels.sampling import draw_seed
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.layers.pair_dots import pair_dots
from runner.models.layers.product_sum import product_sum
from runner.models.layers.standardise import Standardise
from runner.models.views import AttributedView

Variant = Literal["sage", "concat", "rw"]
Sampler = Literal["uniform", "gate", "variance"]
_LEAST_WEIGHT = 1e-6  # an edge that is never drawn would bias the estimate


class LASE(Layered):
    def __init__(
        self,
        view: AttributedView,
        out_dim: int | None,
        *,
        variant: Variant,
        dim: PositiveInt,
        layers: PositiveInt,
        dropout: DropoutRate,
        samples: PositiveInt | None,
        sampler: Sampler,
    ) -> None:
        super().__init__(out_dim or dim, layers)
        self.variant = variant
        if dim % 2 and variant != "rw":
            raise UserError(f"model.dim={dim} must be even: half is for a node's neighbours.")
        widths = view.features.shape[1], view.edge_features.shape[1], dim
        self.standardise, self.dropout = Standardise(view.edge_features), Dropout(dropout)
        self.embed = Linear(widths[0], dim)
        self.layers = nn.ModuleList(
            LASELayer(variant, *widths, samples, sampler) for _ in range(layers)
        )
        self.output = Linear(dim, out_dim) if out_dim else nn.Identity()

    def layer(self, depth: int, view: AttributedView, h: Tensor | None) -> Tensor:
        f = self.dropout(view.features) if h is None or self.variant == "rw" else view.features
        h = self.embed(f) if h is None else self.dropout(h)
        e = _standardised(view, self.standardise)
        h = self.layers[depth](view.edges, h, first_rows(f, view.nodes), e)
        return self.output(functional.normalize(h)) if depth == self.depth - 1 else h


@once_per_graph
def _standardised(view: AttributedView, standardise: Standardise) -> Tensor:
    return standardise(view.edge_features)


class LASELayer(nn.Module):
    def __init__(
        self,
        variant: Variant,
        node_dim: int,
        edge_dim: int,
        dim: int,
        samples: int | None,
        sampler: Sampler,
    ) -> None:
        super().__init__()
        self.variant, self.samples, self.sampler = variant, samples, sampler
        self.node_gate, self.edge_gate = Linear(dim, 2, bias=False), Linear(edge_dim, 1, bias=False)
        width = dim if variant == "rw" else dim // 2
        self.own = Linear(node_dim if variant == "rw" else dim, width, bias=False)
        self.neighbours = nn.Identity() if variant == "rw" else Linear(dim, width, bias=False)
        # U; or for concat, the rows of W_2 that meet e.
        self.link = Linear(edge_dim, width if variant == "concat" else dim, bias=False)
        self.bias = nn.Parameter(torch.zeros(dim))

    def forward(self, edges: np.ndarray, h: Tensor, f: Features, e: Tensor) -> Tensor:
        mean = self.aggregate(edges, h, e, receivers=f.shape[0])
        if self.variant == "rw":
            return (mean * self.own(f) + self.bias).relu()
        return (torch.cat([self.own(h[: len(mean)]), mean], dim=1) + self.bias).relu()

    def aggregate(self, edges: np.ndarray, h: Tensor, e: Tensor, receivers: int) -> Tensor:
        """mean(g m) W_2, or an estimate of it."""
        ends, links = [*self.node_gate(h).T.contiguous(), self.edge_gate(e)[:, 0]], self.link(e)
        links = links if self.variant == "concat" else links.sigmoid()
        degrees, times = np.bincount(edges[0], minlength=receivers), np.ones(1)
        if self.training and self.samples:
            weights = self._sampling_weights(edges, ends, h, e, links)
            drawn, times = sample_edges(degrees, weights.clip(min=_LEAST_WEIGHT), self.samples)
            edges = edges[:, drawn]
        scales = _gates(ends, edges) * torch.from_numpy(times / degrees[edges[0]]).to(h)
        summed = partial(product_sum, scales=scales, edges=edges, receivers=receivers)
        if self.variant != "concat":
            return self.neighbours(summed(h, links))
        z = self.neighbours(h)
        return summed(z, torch.ones_like(links)) + summed(torch.ones_like(z), links)

    @torch.no_grad()
    def _sampling_weights(
        self, edges: np.ndarray, ends: list[Tensor], h: Tensor, e: Tensor, links: Tensor
    ) -> np.ndarray:
        if self.sampler == "uniform":
            return np.ones(edges.shape[1])
        weights = _gates(ends, edges)
        if self.sampler == "variance" and self.variant == "concat":
            weights *= (
                take(h.square().sum(1), edges[1]) + take(e.square().sum(1), edges[2])
            ).sqrt()
        elif self.sampler == "variance":
            weights *= pair_dots(h.square(), links.square(), edges[1:]).sqrt()
        return weights.cpu().double().numpy()


def _gates(ends: list[Tensor], edges: np.ndarray) -> Tensor:
    a, b, c = map(take, ends, edges, strict=True)
    return (a + b + c).sigmoid()


def sample_edges(
    degrees: np.ndarray, weights: np.ndarray, samples: int
) -> tuple[np.ndarray, np.ndarray]:
    """Of edges in order of receiver: those drawn, and how many times each counts in a sum."""
    stops, totals = np.cumsum(degrees), np.concatenate([[0], np.cumsum(weights)])
    first, last = (bounds[degrees > samples, None] for bounds in (stops - degrees, stops))
    spans = totals[last] - totals[first]
    points = np.random.default_rng(draw_seed()).random((len(first), samples)) * spans
    drawn = (totals.searchsorted(totals[first] + points, "right") - 1).clip(first, last - 1)
    times = np.bincount(drawn.ravel(), (spans / samples / weights[drawn]).ravel(), len(weights))
    times = times + np.repeat(degrees <= samples, degrees)
    return np.flatnonzero(times), times[times > 0]

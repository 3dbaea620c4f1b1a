"""SDGNN. Huang, Shen, Hou and Cheng, "SDGNN: Learning Node Representation for Signed Directed
Networks", AAAI 2021.

`MotifLayer`s over learned inputs and four relations: each sign, out and in. The loss is that of the
authors' code, as a mean over the nodes u. For each sign s, with v over u's neighbours of that sign:

    sign:       mean of -log sigmoid(s z_u . z_v), in either direction
    direction:  sum over u -> v of max(0, 1/2 + s (status(z_u) - status'(z_v))) ** 2
    triangle:   mean over u -> v of c_uv * the cross-entropy of a linear classifier on [z_u, z_v]

A status is the sigmoid of a linear map, and c_uv counts the edge's triangles that agree with both
balance theory and status theory.

Difference from the paper: an epoch is one step on all nodes, not batches of 500.
"""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import torch
from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.models.contracts import SelfSupervised
from runner.models.graphs import require_edges
from runner.models.layers.linear import Linear
from runner.models.signed.motif_layer import MotifLayer, Neighbourhoods
from runner.models.signed.sigat import SignLoss
from runner.models.signed.triads import Triads, ways
from runner.models.views import SignedView


class SDGNN(SelfSupervised):
    def __init__(
        self,
        view: SignedView,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        aggregator: Literal["attention", "mean"],
        direction_weight: NonNegativeFloat,
        triangle_weight: NonNegativeFloat,
    ) -> None:
        super().__init__()
        require_edges(view.edges)
        sets, triads = ways(view), Triads.of(view)
        self.inputs, self._sets = nn.Parameter(torch.randn(view.nodes, dim)), Neighbourhoods(sets)
        self.layers = nn.ModuleList(
            MotifLayer(len(sets), dim, attention=aggregator == "attention") for _ in range(layers)
        )
        self.status, self.classifier = Linear(dim, 2), Linear(dim, 2)  # as a source; as a target

        friends, foes = view.undirected_degrees()
        self._sign_loss = SignLoss(view, 1 / friends.clip(min=1), 1 / foes.clip(min=1))
        self._direction_weight, self._edges = direction_weight, torch.tensor(triads.edges).long()
        self._signs = torch.tensor(triads.signs).float()
        alike = 2 * triads.edges[0] + (triads.signs > 0)
        shares = triads.consistent() / np.bincount(alike)[alike]
        self._triangle_weights = triangle_weight * torch.tensor(shares).float()

    def forward(self, view: SignedView) -> Tensor:
        z: Tensor = self.inputs
        for layer in self.layers:
            z = layer(self._sets, z)
        return z

    def losses(self, view: SignedView) -> Iterator[Tensor]:
        z = self(view)
        source, target = map(_take, self.status(z).sigmoid().T, self._edges, strict=True)
        direction = (0.5 + self._signs * (source - target)).relu().square().sum()
        logits = torch.add(*map(_take, self.classifier(z).T, self._edges, strict=True))
        triangle = functional.softplus(-self._signs * logits) @ self._triangle_weights
        yield (self._sign_loss(z) + self._direction_weight * direction + triangle) / view.nodes


def _take(values: Tensor, nodes: Tensor) -> Tensor:
    return values.contiguous().index_select(0, nodes)

"""GAE and VGAE. Kipf and Welling, "Variational Graph Auto-Encoders", NeurIPS workshops 2016.

A GCN gives each node a vector z, and sigmoid(z_i . z_j) is the chance of an edge. VGAE's GCN gives
the mean and log standard deviation of a Gaussian, trains on a draw from it, and adds the mean over
nodes of its KL divergence from N(0, I), divided by the number of nodes as in the authors' code.
Its embedding is the mean.

Difference from the paper: its loss covers all N x N entries of A + I, weighted so that edges and
non-edges count equally. Here each step draws as many non-edges as edges, to the same effect.
"""

from collections.abc import Iterator
from typing import Unpack

import torch
from pydantic import PositiveInt
from torch import Tensor
from torch.nn import functional

from runner.models.contracts import SelfSupervised
from runner.models.gnn.gcn import GCN
from runner.models.graphs import require_edges, to_adjacency
from runner.models.layers.pair_dots import pair_dots
from runner.models.layers.stack import StackOptions
from runner.models.pairs import PairSpace, link_loss
from runner.models.views import GraphView

_MOST_LOG_SD = 10


class GAE(SelfSupervised):
    outputs_per_dim = 1

    def __init__(
        self, view: GraphView, *, hidden: PositiveInt, **stack: Unpack[StackOptions]
    ) -> None:
        super().__init__()
        self._pairs = PairSpace(to_adjacency(view.graph), same_nodes=True)
        require_edges(self._pairs.linked_count)
        self.dim, stack["dim"] = stack["dim"], hidden
        self.gcn = GCN(view, self.dim * self.outputs_per_dim, **stack)

    def forward(self, view: GraphView) -> Tensor:
        return self.gcn(view)[:, : self.dim]

    def losses(self, view: GraphView) -> Iterator[Tensor]:
        yield self.reconstruction_loss(self(view))

    def reconstruction_loss(self, z: Tensor) -> Tensor:
        drawn = link_loss(*(pair_dots(z, z, pairs) for pairs in self._pairs.draw()))
        # The 2 * linked_count entries of the links make half of the loss.
        loops = -functional.logsigmoid(z.square().sum(1)).sum() / (4 * self._pairs.linked_count)
        return drawn + loops


class VGAE(GAE):
    outputs_per_dim = 2

    def losses(self, view: GraphView) -> Iterator[Tensor]:
        mean, log_sd = self.gcn(view).chunk(2, dim=1)
        log_sd = log_sd.clamp(max=_MOST_LOG_SD)
        sd = log_sd.exp()
        divergence = ((mean.square() + sd.square() - 1) / 2 - log_sd).sum(1).mean()
        yield self.reconstruction_loss(mean + sd * torch.randn_like(sd)) + divergence / len(mean)

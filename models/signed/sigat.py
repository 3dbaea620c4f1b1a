"""SiGAT. Huang, Shen, Hou and Cheng, "Signed Graph Attention Networks", ICANN 2019.

One `MotifLayer` over learned inputs and 38 neighbourhoods of each node u. For each sign, these are
its out-neighbours, its in-neighbours and both; and the v with u -> v of that sign which close a
triangle of one of 16 kinds. With v over u's neighbours in either direction, the loss is the mean
over u of

    - sum over positive v of log sigmoid(z_u . z_v)
    - C_u sum over negative v of log sigmoid(-z_u . z_v)

where C_u is u's positive degree over its negative degree, rounded down, and at least 1.

Difference from the paper: an epoch is one step on all nodes, not batches of 500.
"""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp
import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.datasets.dataset import adjacency
from runner.models.contracts import SelfSupervised
from runner.models.graphs import require_edges
from runner.models.layers.pair_dots import pair_dots
from runner.models.signed.motif_layer import MotifLayer, Neighbourhoods
from runner.models.signed.triads import Triads, ways
from runner.models.views import SignedView


class SiGAT(SelfSupervised):
    def __init__(self, view: SignedView, *, dim: PositiveInt) -> None:
        super().__init__()
        require_edges(view.edges)
        sets = motifs(view)
        self.inputs = nn.Parameter(torch.randn(view.nodes, dim))
        self.layer, self._sets = MotifLayer(len(sets), dim, attention=True), Neighbourhoods(sets)
        friends, foes = view.undirected_degrees()
        self._loss = SignLoss(view, np.ones(view.nodes), (friends // foes.clip(min=1)).clip(min=1))

    def forward(self, view: SignedView) -> Tensor:
        return self.layer(self._sets, self.inputs)

    def losses(self, view: SignedView) -> Iterator[Tensor]:
        yield self._loss(self(view)) / view.nodes


def motifs(view: SignedView) -> list[sp.csr_array]:
    simple, (edges, signs, counts) = ways(view), Triads.of(view)
    sets = [*simple, simple[0] + simple[2], simple[1] + simple[3]]
    for closed in counts.reshape(-1, 16).T > 0:
        for sign in 1, -1:
            sources, targets = edges[:, closed & (signs == sign)]
            sets.append(adjacency(sources, targets, view.positive.shape))
    return sets


class SignLoss(nn.Module):
    """The sum over u, and its neighbours v of sign s, of -weight_us log sigmoid(s z_u . z_v)."""

    def __init__(self, view: SignedView, positive: np.ndarray, negative: np.ndarray) -> None:
        super().__init__()
        friends, foes = (
            np.array(sp.triu(m + m.T).nonzero()) for m in (view.positive, view.negative)
        )
        self._pairs = torch.from_numpy(np.hstack([friends, foes])).long()
        self._opposites = torch.tensor(
            np.repeat([-1.0, 1.0], [friends.shape[1], foes.shape[1]])
        ).float()
        self._weights = torch.tensor(np.hstack([positive[friends], negative[foes]]).sum(0)).float()

    def forward(self, z: Tensor) -> Tensor:
        return functional.softplus(self._opposites * pair_dots(z, z, self._pairs)) @ self._weights

"""Graph2Gauss. Bojchevski and Guennemann, "Deep Gaussian Embedding of Graphs", ICLR 2018.

A perceptron maps a node's features to a Gaussian with a diagonal covariance, and E_ij is the KL
divergence of j's from i's. For each node i, a step draws a node at each distance up to `hops` and
one beyond, and for each nearer j and farther k among them lowers

    E_ij ** 2 + exp(-E_ik)

The embedding is the mean, and with `variances` they follow it. `task.probe=gaussian` then ranks
links by -E, as the paper does.
"""

from collections.abc import Iterator
from itertools import combinations
from typing import Annotated

import numpy as np
import scipy.sparse as sp
import torch
from pydantic import Field, PositiveInt
from torch import Tensor
from torch.nn import functional

from runner.datasets.metapaths import MOST_EDGES, most_partners
from runner.errors import IncompatibleError
from runner.models.contracts import SelfSupervised
from runner.models.graphs import require_edges, set_self_loops, to_adjacency
from runner.models.kernels.sampling import draw_seed
from runner.models.layers.readout import perceptron
from runner.models.pairs import PairSpace
from runner.models.views import GraphView

_LEAST_VARIANCE = 1e-6


class Graph2Gauss(SelfSupervised):
    def __init__(
        self,
        view: GraphView,
        *,
        dim: PositiveInt,
        hidden: PositiveInt,
        hops: Annotated[int, Field(ge=1, le=10)],
        variances: bool,
    ) -> None:
        super().__init__()
        require_edges(view.graph.num_edges())
        step = sp.csr_array(set_self_loops(to_adjacency(view.graph), True))
        within, self._rings = sp.eye_array(view.nodes, dtype=bool, format="csr"), []
        for hop in range(hops):
            if hop and (pairs := most_partners([within, step]).sum()) > MOST_EDGES:
                raise IncompatibleError(
                    f"Up to {pairs:.1e} pairs lie within {hop + 1} hops, and the limit is "
                    f"{MOST_EDGES:.0e}. Lower model.hops."
                )
            reached = within @ step
            self._rings.append(reached > within)
            within = reached
        self._beyond = PairSpace(within, same_nodes=False)
        self.variances = variances
        self.encoder = perceptron(view.features.shape[1], hidden, 2 * dim)

    def forward(self, view: GraphView) -> Tensor:
        return torch.cat(self.gaussians(view)[: 1 + self.variances], dim=1)

    def gaussians(self, view: GraphView) -> tuple[Tensor, Tensor]:
        mean, raw = self.encoder(view.features).chunk(2, dim=1)
        return mean, functional.elu(raw) + (1 + _LEAST_VARIANCE)

    def losses(self, view: GraphView) -> Iterator[Tensor]:
        partners = self.draw_partners()
        anchors = np.tile(np.arange(view.nodes), len(partners))
        pairs = np.stack([anchors, partners.clip(min=0).ravel()])
        energies = divergences(*self.gaussians(view), pairs).view(partners.shape)
        drawn, terms = torch.from_numpy(partners >= 0).to(view.device), []
        for near, far in combinations(range(len(partners)), 2):
            terms.append(
                (energies[near].square() + (-energies[far]).exp())[drawn[near] & drawn[far]]
            )
        yield torch.cat(terms).sum() / max(1, sum(map(len, terms)))

    def draw_partners(self) -> np.ndarray:
        """[hops + 1, nodes], with -1 where a node has none at that distance."""
        rng, nodes = np.random.default_rng(draw_seed()), np.arange(self._rings[0].shape[0])
        partners = np.full((len(self._rings) + 1, len(nodes)), -1)
        for drawn, ring in zip(partners, self._rings, strict=False):
            some = np.diff(ring.indptr) > 0
            drawn[some] = ring.indices[rng.integers(ring.indptr[:-1][some], ring.indptr[1:][some])]
        some, beyond = self._beyond.unlinked_from(nodes, rng)
        partners[-1, some] = beyond
        return partners


def divergences(mean: Tensor, variance: Tensor, pairs: np.ndarray) -> Tensor:
    """KL(second || first) of each pair."""
    first, second = torch.from_numpy(pairs).to(mean.device)
    gaps = mean.index_select(0, second) - mean.index_select(0, first)
    spread = (variance.index_select(0, second) + gaps.square()) / variance.index_select(0, first)
    log_determinants = variance.log().sum(1)
    return (spread.sum(1) - mean.shape[1] + log_determinants[first] - log_determinants[second]) / 2

"""GTN. Yun, Jeong, Kim, Kang and Kim, "Graph Transformer Networks", NeurIPS 2019.

In each channel, each of `layers` + 1 steps selects softly among the relations and the identity,
and the steps' product is a graph of learned metapaths. With rows for receivers, and norm dividing
each row by its sum:

    Q_s = sum over r of softmax(w_s)_r A_r
    A   = Q_L norm(... norm(Q_2 norm(Q_1 Q_0)))
    Z   = the concatenation over channels of ReLU(norm(A + I) X W)

Two dense layers follow. No product of matrices is formed: the steps are applied to X W from right
to left, and to a column of ones for the row sums, so time and memory follow the edges.

As in the authors' code, the last product is not normalised before I is added, and the selection
weights can learn faster than the rest. Unlike it, the products keep their diagonals, as the
paper's equations do.
"""

import heapq
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
import torch
from pydantic import PositiveFloat, PositiveInt
from torch import Tensor, nn

from runner.models.contracts import Encoder
from runner.models.features import SparseRows
from runner.models.graphs import once_per_graph
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.views import Relations, RelationView

_REPORTED_METAPATHS = 5
_SEARCHED_METAPATHS = 200
_LEAST_DEGREE = 1e-12


class GTN(Encoder):
    def __init__(
        self,
        view: RelationView,
        out_dim: int | None,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        channels: PositiveInt,
        dropout: DropoutRate,
        selection_speed: PositiveFloat,
    ) -> None:
        super().__init__(out_dim or dim)
        self.relations, self.target = list(view.graph.links), view.target_type
        self.selection = nn.Parameter(torch.zeros(channels, layers + 1, len(self.relations) + 1))
        self.selection_speed = selection_speed
        self.dropout = Dropout(dropout)
        self.project = Linear(view.features.shape[1], dim, bias=False)
        self.hidden = Linear(channels * dim, dim)
        self.output = nn.Sequential(nn.ReLU(), Linear(dim, out_dim)) if out_dim else nn.Identity()

    def shares(self) -> Tensor:
        """[channels, steps, relations], with the identity last."""
        # Adam's steps do not depend on the gradient's scale, so this multiplies the rate.
        return (self.selection_speed * self.selection).softmax(2)

    def forward(self, view: RelationView) -> Tensor:
        edges, x = _edges(view.graph), self.project(self.dropout(view.features))
        z = torch.cat([_convolve(edges, shares, x) for shares in self.shares()], dim=1)
        return self.output(self.hidden(self.dropout(z.relu())))

    def findings(self) -> dict[str, dict[str, float]]:
        """A metapath's weight is the product of its steps' shares, over every way to take it."""
        totals: dict[str, float] = defaultdict(float)
        for channel in self.shares().tolist():
            for path, weight in self._heaviest_metapaths(channel).items():
                name = " > ".join(self.relations[step][1] for step in path) or "identity"
                totals[name] += weight / len(self.selection)
        heaviest = heapq.nlargest(_REPORTED_METAPATHS, totals.items(), key=lambda item: item[1])
        return {"metapath_weights": dict(heaviest)}

    def _heaviest_metapaths(self, channel: list[list[float]]) -> dict[tuple[int, ...], float]:
        paths: dict[tuple[int, ...], float] = {(): 1.0}
        for *shares, staying in reversed(channel):
            longer: dict[tuple[int, ...], float] = defaultdict(float)
            for path, weight in paths.items():
                longer[path] += weight * staying
                start = self.relations[path[0]][0] if path else self.target
                for step, relation in enumerate(self.relations):
                    if relation[2] == start:
                        longer[step, *path] += weight * shares[step]
            paths = dict(heapq.nlargest(_SEARCHED_METAPATHS, longer.items(), key=lambda p: p[1]))
        return paths


class _Edges(NamedTuple):
    """Those of every relation and of the identity, by receiver. A pair may be listed twice."""

    matrix: SparseRows
    senders: Tensor
    receivers: Tensor
    relations: Tensor


def _convolve(edges: _Edges, shares: Tensor, x: Tensor) -> Tensor:
    """norm(A + I) x. Dividing the weights by the row sums saves a pass over x at each step."""
    h, sums = x, x.new_ones(len(x))
    for step, share in enumerate(shares):
        weights = share.index_select(0, edges.relations)
        arriving = weights * sums.index_select(0, edges.senders) if step == 1 else weights
        sums = x.new_zeros(len(x)).index_add(0, edges.receivers, arriving)
        if step:
            sums = sums + 1 if step == len(shares) - 1 else sums.clamp(min=_LEAST_DEGREE)
            weights = weights / sums.index_select(0, edges.receivers)
        h = edges.matrix.with_values(weights) @ h
    return torch.addcdiv(h, x, sums[:, None])


@once_per_graph
def _edges(graph: Relations) -> _Edges:
    parts = [*graph.links.values(), sp.eye_array(*graph.shape, format="coo")]
    senders, receivers = np.hstack([part.coords for part in parts])
    relations = np.arange(len(parts)).repeat([part.nnz for part in parts])
    order = np.argsort(receivers, kind="stable")
    indptr = np.searchsorted(receivers[order], np.arange(graph.shape[1] + 1))
    matrix = sp.csr_array((np.ones(len(order)), senders[order], indptr), graph.shape)
    columns = (torch.from_numpy(column[order]).long() for column in (senders, receivers, relations))
    return _Edges(SparseRows.of(matrix), *columns)

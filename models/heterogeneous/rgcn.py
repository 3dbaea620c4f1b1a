"""R-GCN. Schlichtkrull, Kipf, Bloem, van den Berg, Titov and Welling, "Modeling Relational Data
with Graph Convolutional Networks", ESWC 2018.

    h_i' = ReLU(h_i W_0 + sum over relations r of mean(h_j) W_r + b),  j over i's r-neighbours
    W_r  = sum over b of a_rb V_b                                      (with `bases`)

A node is transformed once for each relation that it sends along, never once for each edge. With
sparse inputs, such as the one-hot ones of a graph without features, only the rows of W_r that some
sender has an input for exist.

Differences from the paper: layers have a bias, and W_0 is made from the bases too, as in the
authors' code.
"""

from functools import partial
from typing import NamedTuple, Unpack

import numpy as np
import scipy.sparse as sp
import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.devices.moving import moved
from runner.models.features import Features, Pattern, SparseRows, TakenRows
from runner.models.graphs import once_per_graph
from runner.models.layers.stack import Stack, StackOptions
from runner.models.views import Relations, RelationView


class RGCN(Stack):
    takes_blocks = True

    def __init__(
        self,
        view: RelationView,
        out_dim: int | None,
        *,
        bases: PositiveInt | None,
        **stack: Unpack[StackOptions],
    ) -> None:
        layer = partial(RelationalLayer, graph=view.graph, bases=bases)
        first = partial(layer, inputs=view.features)
        super().__init__(view, out_dim, stack, layer, first_layer=first)


class RelationalLayer(nn.Module):
    """Row f of W_r has the key r * in_dim + f. The self-loop is the last relation."""

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        graph: Relations,
        bases: int | None,
        inputs: Features | None = None,
    ) -> None:
        super().__init__()
        self.in_dim, relations = in_dim, len(graph.links) + 1
        self.is_sparse = isinstance(inputs, SparseRows)
        if isinstance(inputs, SparseRows):
            self.keys = torch.from_numpy(np.unique(_keyed(graph, inputs.pattern).indices))
        else:
            self.keys = torch.arange(relations * in_dim)
        shape = (in_dim * bases, out_dim) if bases else (len(self.keys), out_dim)
        limit = (6 / (in_dim + out_dim)) ** 0.5  # Glorot, for each matrix on its own
        self.weight = nn.Parameter(torch.empty(shape).uniform_(-limit, limit))
        self.bias = nn.Parameter(torch.zeros(out_dim))
        self.coefficients = None
        if bases:
            self.coefficients = nn.Parameter(torch.randn(relations, bases) / bases**0.5)

    def rows(self) -> Tensor:
        """The row of each key."""
        if self.coefficients is None:
            return self.weight
        bases = self.weight.unflatten(0, (self.in_dim, -1))
        if not self.is_sparse:
            return torch.einsum("rb,fbd->rfd", self.coefficients, bases).flatten(0, 1)
        shares = self.coefficients.index_select(0, self.keys // self.in_dim)
        return (shares[..., None] * bases.index_select(0, self.keys % self.in_dim)).sum(1)

    def forward(self, graph: Relations, x: Features) -> Tensor:
        senders, x = _senders(graph), x.dense if isinstance(x, TakenRows) else x
        if isinstance(x, Tensor) and not self.is_sparse:
            inputs = x.index_select(0, senders.nodes).split(senders.counts)
            messages = torch.cat(
                list(map(torch.mm, inputs, self.rows().split(self.in_dim), strict=True))
            )
        else:
            if isinstance(x, Tensor):
                x = moved(SparseRows.of(sp.csr_array(x.numpy(force=True))), graph.device)
            spread, entries = _spread(graph, x.pattern, self.keys)
            messages = spread.with_values(x.values.index_select(0, entries)) @ self.rows()
        return senders.means @ messages + self.bias


class _Senders(NamedTuple):
    nodes: Tensor  # those of each relation in turn
    counts: list[int]
    means: SparseRows  # [nodes, senders]


@once_per_graph
def _senders(graph: Relations) -> _Senders:
    nodes, receivers, places, shares, seen = [], [], [], [], 0
    for links in *graph.links.values(), sp.eye_array(*graph.shape, format="coo"):
        senders, place = np.unique(links.row, return_inverse=True)
        nodes.append(senders)
        receivers.append(links.col)
        places.append(seen + place)
        shares.append(1 / np.bincount(links.col)[links.col])
        seen += len(senders)
    ends = np.concatenate(receivers), np.concatenate(places)
    means = SparseRows.of(sp.csr_array((np.concatenate(shares), ends), (graph.shape[1], seen)))
    return _Senders(torch.from_numpy(np.concatenate(nodes)).long(), list(map(len, nodes)), means)


def _keyed(graph: Relations, inputs: Pattern) -> sp.csr_array:
    """[senders, keys], holding each input's place among the stored values."""
    senders, width = _senders(graph), inputs.width
    rows = inputs.places()[senders.nodes.numpy(force=True)]
    relations = np.arange(len(senders.counts)).repeat(senders.counts).repeat(np.diff(rows.indptr))
    shape = rows.shape[0], len(senders.counts) * width
    return sp.csr_array((rows.data, rows.indices + relations * width, rows.indptr), shape)


@once_per_graph
def _spread(graph: Relations, inputs: Pattern, keys: Tensor) -> tuple[SparseRows, Tensor]:
    """On a new graph this drops the keys that training never saw, so never gave a gradient."""
    known = _keyed(graph, inputs)[:, keys.numpy(force=True)]
    return SparseRows.of(known), torch.from_numpy(known.data)

"""DySAT. Sankar, Wu, Gou, Zhang and Yang, "DySAT: Deep Neural Representation Learning on Dynamic
Graphs via Self-Attention Networks", WSDM 2020.

Structural layers, shared by all snapshots, attend over a node and its neighbours in each. With A a
snapshot's weights plus the identity, normalised symmetrically, and for each head:

    h_v = ELU(sum over u of softmax(LeakyReLU(A_uv a . [W x_u, W x_v])) W x_u)

A node that has had no edge yet gets zero. A temporal layer adds a learned position to each of a
node's snapshots, and lets each attend to itself and to earlier ones; then e = y + ReLU(y W + b).
In each snapshot, e_u . e_v is raised for the v on a walk from u, and lowered for nodes drawn by
degree ** 0.75. The embedding is that of the last snapshot.

Differences from the paper:
- A step takes one walk from each node of each snapshot, where the authors' code samples as many
  pairs from a stored corpus for a batch of nodes. Each node has negatives of its own.
- Only the latest `history` snapshots are read.
"""

from collections.abc import Iterator
from typing import Annotated, NamedTuple

import dgl
import numpy as np
import scipy.sparse as sp
import torch
from pydantic import Field, NonNegativeFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.datasets.dataset import adjacency
from runner.models.contracts import SelfSupervised
from runner.models.embedding.skipgram import NOISE_POWER
from runner.models.features import Features
from runner.models.graphs import once_per_graph, require_edges, to_graph
from runner.models.kernels.sampling import Choice, draw_seed, weighted_rows
from runner.models.kernels.walks import biased_walks
from runner.models.layers.attention import dots_per_head, head_width
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.layers.pair_dots import pair_dots
from runner.models.views import SnapshotView

_INPUT_SPREAD = 0.3


class Queries(NamedTuple):
    """Some nodes, each in a snapshot, and the cells that they attend to: that one and all before.

    In a sparse graph most nodes have no edge in a snapshot, so training asks for few.
    """

    graph: dgl.DGLGraph  # from the cells to the queries
    nodes: Tensor  # of each cell
    times: Tensor
    own: Tensor  # each query's cell

    @classmethod
    def of(cls, nodes: np.ndarray, times: np.ndarray) -> Queries:
        span, queries = times.max(initial=0) + 1, np.arange(len(nodes)).repeat(times + 1)
        stops = np.cumsum(times + 1)
        earlier = np.arange(len(queries)) - (stops - times - 1)[queries]
        cells, places = np.unique(nodes[queries] * span + earlier, return_inverse=True)
        graph = to_graph(adjacency(places, queries, (len(cells), len(nodes))), bipartite=True)
        return cls(graph, *map(torch.from_numpy, (cells // span, cells % span, places[stops - 1])))


class DySAT(SelfSupervised):
    def __init__(
        self,
        view: SnapshotView,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        heads: PositiveInt,
        dropout: DropoutRate,
        temporal_dropout: DropoutRate,
        history: Annotated[int, Field(ge=1, le=200)],
        steps: PositiveInt,
        window: Annotated[int, Field(ge=1, le=100)],
        negatives: Annotated[int, Field(ge=1, le=100)],
        negative_weight: NonNegativeFloat,
    ) -> None:
        super().__init__()
        self.history = min(history, view.snapshots)
        slots = _slots(view, self.history)
        require_edges(slots.links.nnz)
        widths = [view.features.shape[1], *[dim] * (layers - 1)]
        stack = [StructuralLayer(width, dim, heads, dropout) for width in widths]
        with torch.no_grad():
            # Glorot's scale leaves one-hot inputs smaller than the positions, and slow to learn.
            project = stack[0].project
            project.weight.mul_(_INPUT_SPREAD / project(view.features).std().clamp(min=1e-6))
        self.structural = nn.ModuleList(stack)
        self.temporal = TemporalLayer(self.history, dim, heads, temporal_dropout)

        self._steps, self._window = steps, window
        self._negatives, self._negative_weight = negatives, negative_weight
        self._walkable, times = weighted_rows(slots.links), slots.times
        sizes, degrees = np.bincount(times), slots.links.sum(1)
        self._shares = torch.tensor(1 / sizes[times], dtype=torch.float32)
        self._noises = [
            (Choice(degrees**NOISE_POWER * (times == t)), int(sizes[t])) for t in np.unique(times)
        ]

    def forward(self, view: SnapshotView) -> Tensor:
        return self.embed(view, _slots(view, self.history).latest)

    def embed(self, view: SnapshotView, queries: Queries) -> Tensor:
        slots = _slots(view, self.history)
        first, *others = self.structural
        h = first(slots, view.features, slots.nodes)
        for layer in others:
            h = layer(slots, h)
        rows = slots.grid[queries.nodes, queries.times]
        return self.temporal(queries, functional.pad(h, (0, 0, 0, 1)).index_select(0, rows))

    def losses(self, view: SnapshotView) -> Iterator[Tensor]:
        active = _slots(view, self.history).active
        starts = np.arange(len(active.own), dtype=np.int32)
        for _ in range(self._steps):
            e = self.embed(view, active)
            walks = biased_walks(self._walkable, starts, self._window + 1, draw_seed(), 1.0, 1.0)
            drawn = [
                noise.draw(size * self._negatives, draw_seed()) for noise, size in self._noises
            ]
            others = np.hstack([walks[:, 1:], np.concatenate(drawn).reshape(len(walks), -1)])
            pairs = np.stack([starts.repeat(others.shape[1]), others.ravel()])
            near, far = pair_dots(e, e, pairs).view(others.shape).tensor_split([self._window], 1)
            # A walk's first step is never to its start, so each row has a context.
            away = torch.from_numpy(walks[:, 1:] != walks[:, :1]).to(view.device)
            attraction = (functional.softplus(-near) * away).sum(1) / away.sum(1)
            repulsion = self._negative_weight * functional.softplus(far).mean(1)
            yield (attraction + repulsion) @ self._shares


class _Slots(NamedTuple):
    """The structural layers' rows: each node in each snapshot where it has edges, by snapshot;
    then each node alone, which stands for it in the other snapshots."""

    graph: dgl.DGLGraph
    weights: Tensor
    nodes: Tensor
    grid: Tensor  # [nodes, snapshots]: the row, or one past the last if the node is not yet seen
    links: sp.csr_array  # among the rows that have edges
    times: np.ndarray  # of those rows
    active: Queries  # those rows
    latest: Queries  # every node in the last snapshot


@once_per_graph
def _slots(view: SnapshotView, history: int) -> _Slots:
    latest, arrivals = np.arange(view.snapshots)[-history:], np.full(view.nodes, view.snapshots)
    np.minimum.at(arrivals, view.edges[0], view.times)
    snapshots, seen = list(map(view.links, latest)), arrivals <= latest[:, None]
    linked = np.stack([np.diff(links.indptr) > 0 for links in snapshots])
    times, nodes = linked.nonzero()
    kept = zip(snapshots, linked, strict=True)
    links = sp.block_diag([snapshot[active][:, active] for snapshot, active in kept], format="csr")
    grid = np.where(seen, len(nodes) + np.arange(view.nodes), len(nodes) + view.nodes)
    grid[times, nodes] = np.arange(len(nodes))

    looped = sp.block_diag([links, sp.csr_array((view.nodes,) * 2)])
    looped = sp.csr_array(looped + sp.eye_array(looped.shape[0]))
    scale = looped.sum(1) ** -0.5
    normalised = sp.csc_array(looped * scale * scale[:, None])
    return _Slots(
        to_graph(normalised),
        torch.tensor(normalised.data, dtype=torch.float32)[:, None],
        torch.from_numpy(np.concatenate([nodes, np.arange(view.nodes)])),
        torch.tensor(grid.T).contiguous(),
        links,
        times,
        Queries.of(nodes, times),
        Queries.of(np.arange(view.nodes), np.full(view.nodes, len(linked) - 1)),
    )


class StructuralLayer(nn.Module):
    def __init__(self, in_dim: int, dim: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.project, self.dropout = Linear(in_dim, dim, bias=False), Dropout(dropout)
        self.vectors = nn.Parameter(torch.randn(2, heads, head_width(dim, heads)) * heads / dim)

    def forward(self, slots: _Slots, x: Features, rows: Tensor | None = None) -> Tensor:
        """`rows` gives each slot its row of x, so that a node is projected once for all of its."""
        z = self.project(x) if rows is None else self.project(x).index_select(0, rows)
        logits = dgl.ops.u_add_v(slots.graph, *dots_per_head(z, *self.vectors))
        alpha = dgl.ops.edge_softmax(
            slots.graph, functional.leaky_relu(slots.weights * logits, 0.2)
        )
        values = self.dropout(z).unflatten(1, self.vectors.shape[1:])
        mixed = dgl.ops.u_mul_e_sum(slots.graph, values, self.dropout(alpha)[..., None])
        return functional.elu(mixed.flatten(1))


class TemporalLayer(nn.Module):
    def __init__(self, snapshots: int, dim: int, heads: int, dropout: float) -> None:
        super().__init__()
        self.shape, self.dropout = (heads, head_width(dim, heads)), Dropout(dropout)
        self.positions = nn.Parameter(nn.init.xavier_uniform_(torch.empty(snapshots, dim)))
        self.query, self.key, self.value = (Linear(dim, dim, bias=False) for _ in range(3))
        self.feed_forward = Linear(dim, dim)

    def forward(self, queries: Queries, h: Tensor) -> Tensor:
        """From a row for each cell to one for each query."""
        h = h + self.positions.index_select(0, queries.times)
        q = self.query(h.index_select(0, queries.own)) / self.shape[1] ** 0.5
        q, k, v = (x.unflatten(1, self.shape) for x in (q, self.key(h), self.value(h)))
        beta = dgl.ops.edge_softmax(queries.graph, dgl.ops.u_dot_v(queries.graph, k, q))
        y = dgl.ops.u_mul_e_sum(queries.graph, v, self.dropout(beta)).flatten(1)
        return y + self.feed_forward(y).relu()

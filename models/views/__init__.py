"""What a model sees of a dataset. A view never holds labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import dgl
import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor

from runner.datasets.dataset import Pairs, Relation
from runner.models.devices.moving import CPU
from runner.models.features import Features
from runner.models.segments import Segments

MERGED = "merged"
ALWAYS = -1  # the snapshot of an edge that has no time

type Rows = Mapping[str, slice]  # by node type, its rows of a model's output; target first


@dataclass(frozen=True, eq=False, kw_only=True)
class View:
    rows: Rows
    notes: Sequence[str] = ()  # what the view leaves out or makes up, for the user
    device: torch.device = CPU

    @property
    def target_type(self) -> str:
        return next(iter(self.rows))

    @property
    def nodes(self) -> int:
        return int(max(rows.stop for rows in self.rows.values()))

    @property
    def relations(self) -> list[Relation]:
        """Those that a model has weights for, so that it fits no view with others."""
        return []


@dataclass(frozen=True, eq=False)
class GraphView(View):
    """One graph without types or self-loops."""

    graph: dgl.DGLGraph
    features: Features
    sizes: Tensor | None = field(default=None, kw_only=True)  # of the graphs in a batch

    @cached_property
    def segments(self) -> Segments:
        sizes = torch.tensor([self.nodes]) if self.sizes is None else self.sizes
        return Segments(sizes.to(self.device))


@dataclass(frozen=True, eq=False)
class EdgeView(GraphView):
    edge_features: Tensor  # a row for each edge, maybe of no columns; unscaled, NaN where missing


@dataclass(frozen=True, eq=False)
class LinkView(View):
    """That graph without features, as a matrix: [u, v] is the weight of u -> v, or True."""

    links: sp.csr_array

    @property
    def edges(self) -> int:
        return int(self.links.nnz)


@dataclass(frozen=True, eq=False)
class MetapathView(View):
    """A graph for each metapath, from the nodes where it starts to the target nodes.

    Where both ends have the target type, every node is also its own neighbour.
    """

    graphs: Mapping[str, dgl.DGLGraph]
    starts: Mapping[str, str]  # by metapath, the node type where it starts
    features: Mapping[str, Features]  # by node type
    target: str


@dataclass(frozen=True, eq=False)
class MetapathLinkView(View):
    """For each metapath from the target type back to it, a [nodes, nodes] matrix for each step."""

    steps: Sequence[Sequence[sp.csr_array]]

    @property
    def edges(self) -> int:
        return sum(step.nnz for steps in self.steps for step in steps)


@dataclass(frozen=True, eq=False)
class Relations:
    """A [nodes, nodes] matrix for each relation, over the nodes of all types.

    A directed relation comes with its reverse. For a model that ignores direction, the two are one
    symmetric matrix, and these are in the order of the dataset's `edge_types`.
    """

    links: Mapping[Relation, sp.coo_array]
    shape: tuple[int, int]  # the senders and the receivers, which differ in a block
    device: torch.device = CPU


@dataclass(frozen=True, eq=False)
class RelationLinkView(View):
    graph: Relations

    @property
    def relations(self) -> list[Relation]:
        return list(self.graph.links)


@dataclass(frozen=True, eq=False)
class RelationView(RelationLinkView):
    features: Features


@dataclass(frozen=True, eq=False)
class SignedView(View):
    """Two boolean matrices, with no entry in common: [u, v] is an edge u -> v of that sign."""

    positive: sp.csr_array
    negative: sp.csr_array

    @property
    def edges(self) -> int:
        return int(self.positive.nnz + self.negative.nnz)

    def undirected_degrees(self) -> list[np.ndarray]:
        return [np.diff((links + links.T).indptr) for links in (self.positive, self.negative)]


@dataclass(frozen=True, eq=False)
class SnapshotLinkView(View):
    """Weighted edges, each listed in both directions, and the snapshot of each."""

    edges: Pairs
    weights: np.ndarray
    times: np.ndarray  # from 0 up to `snapshots`, or ALWAYS
    snapshots: int

    def links(self, snapshot: int | None = None) -> sp.csr_array:
        """Each pair's summed weights, in one snapshot or over all the edges."""
        own = slice(None) if snapshot is None else np.isin(self.times, [snapshot, ALWAYS])
        return sp.csr_array((self.weights[own], tuple(self.edges[:, own])), (self.nodes,) * 2)


@dataclass(frozen=True, eq=False)
class SnapshotView(SnapshotLinkView):
    features: Features


@dataclass(frozen=True, eq=False)
class AttributedView(View):
    edges: np.ndarray  # [3, edges]: receivers in rising order, senders, and rows of `edge_features`
    edge_features: Tensor  # each distinct row once; unscaled, and NaN where missing
    features: Features

"""The one type that every dataset is loaded into."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, TypeAlias

import dgl
import numpy as np
import scipy.sparse as sp
import torch

from runner.errors import UserError, suggest

Matrix: TypeAlias = np.ndarray | sp.csr_array
Relation: TypeAlias = tuple[str, str, str]  # source type, name, destination type
Metapaths: TypeAlias = dict[str, list[str]]  # a name, and the relations to follow in order

NODE = "node"
EDGE: Relation = (NODE, "edge", NODE)
UNLABELLED = -1


class Labels(NamedTuple):
    classes: np.ndarray  # per target node, an index into `names` or UNLABELLED
    names: Sequence[str]

    @classmethod
    def from_one_hot(cls, rows: np.ndarray) -> Labels:
        """An all-zero row is an unlabelled node, not a member of the first class."""
        classes = np.where(rows.any(axis=1), rows.argmax(axis=1), UNLABELLED)
        return cls(classes, [str(index) for index in range(rows.shape[1])])

    def as_text(self) -> list[str]:
        return ["" if index == UNLABELLED else self.names[index] for index in self.classes]


class Split(NamedTuple):
    """Indices of target nodes."""

    train: np.ndarray
    val: np.ndarray
    test: np.ndarray

    @classmethod
    def joining(cls, splits: Iterable[Sequence[np.ndarray]]) -> Split:
        """One split from several (train, val, test) triples, such as one for each class."""
        return cls(*(np.sort(np.concatenate(part)) for part in zip(*splits, strict=True)))


@dataclass(frozen=True, eq=False)
class Dataset:
    """Data alone. A plain graph is the case of one node type and one relation.

    An undirected edge is stored in both directions. `target` is the node type that `labels` and
    `split` speak of, and where every metapath ends. `ids` holds the source's own names for nodes;
    without them, a node's index is its id.
    """

    graph: dgl.DGLGraph
    target: str = NODE
    features: Mapping[str, Matrix] = field(default_factory=dict)
    labels: Labels | None = None
    split: Split | None = None
    ids: Mapping[str, Sequence[str]] = field(default_factory=dict)
    metapaths: Metapaths = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, steps in self.metapaths.items():
            self._check_metapath(name, steps)

    @property
    def is_typed(self) -> bool:
        return len(self.graph.ntypes) > 1 or len(self.graph.etypes) > 1

    @property
    def target_count(self) -> int:
        return int(self.graph.num_nodes(self.target))

    @property
    def target_ids(self) -> Sequence[str]:
        if self.target in self.ids:
            return self.ids[self.target]
        return [str(index) for index in range(self.target_count)]

    @property
    def closed_metapaths(self) -> list[str]:
        """The metapaths that also start at the target type."""
        return [name for name in self.metapaths if self.metapath_start(name) == self.target]

    def without_labels(self) -> Dataset:
        return replace(self, labels=None, split=None)

    def metapath_start(self, name: str) -> str:
        return str(self.graph.to_canonical_etype(self.metapaths[name][0])[0])

    def reachable(self, steps: Sequence[str]) -> sp.csr_array:
        """A boolean matrix: [u, v] says that following these relations from u can lead to v."""
        if len(steps) > 1:
            # Multiplying the halves avoids the huge in-between products of going left to right.
            middle = len(steps) // 2
            return self.reachable(steps[:middle]) @ self.reachable(steps[middle:])
        source_type, _, destination_type = self.graph.to_canonical_etype(steps[0])
        sources, destinations = (ends.numpy() for ends in self.graph.edges(etype=steps[0]))
        shape = self.graph.num_nodes(source_type), self.graph.num_nodes(destination_type)
        return adjacency(sources, destinations, shape)

    def _check_metapath(self, name: str, steps: Sequence[str]) -> None:
        reached = None
        for step in steps:
            if step not in self.graph.etypes:
                hint = suggest(step, self.graph.etypes)
                raise UserError(f"Metapath {name}: there is no relation {step}. {hint}")
            start, _, end = self.graph.to_canonical_etype(step)
            if reached not in (None, start):
                raise UserError(f"Metapath {name}: {step} starts at {start}, not at {reached}.")
            reached = end
        if reached != self.target:
            raise UserError(f"Metapath {name} must be a list of relations ending at {self.target}.")


def adjacency(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sp.csr_array:
    """A boolean matrix of the given pairs. A repeated pair counts once."""
    ends = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return sp.csr_array((np.ones(len(rows), bool), ends), shape)


def both_ways(first: str, second: str, links: sp.csr_array) -> dict[Relation, sp.sparray]:
    """The relations `first-second` and `second-first`."""
    return {
        (first, f"{first}-{second}", second): links,
        (second, f"{second}-{first}", first): links.T,
    }


def build_graph(relations: Mapping[Relation, sp.sparray]) -> dgl.DGLGraph:
    """A graph with one edge for each non-zero entry of each relation's matrix."""
    sizes, edges = {}, {}
    for relation, matrix in relations.items():
        sizes[relation[0]], sizes[relation[2]] = matrix.shape
        edges[relation] = tuple(torch.tensor(ends, dtype=torch.int32) for ends in matrix.nonzero())
    return dgl.heterograph(edges, sizes)

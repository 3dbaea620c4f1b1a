"""The one type that every dataset is loaded into."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import dgl
import numpy as np
import polars as pl
import scipy.sparse as sp
import torch

from runner.datasets.encoding import Encoding
from runner.datasets.targets import Collection, Labels, Series, Split
from runner.errors import UserError, suggest

type Matrix = np.ndarray | sp.csr_array
type Relation = tuple[str, str, str]  # source type, name, destination type
type Ends = tuple[str, str]  # the node types of a pair
type Pairs = np.ndarray  # [2, count]
type Metapaths = dict[str, list[str]]  # a name, and the relations to follow in order

NODE = "node"
EDGE: Relation = (NODE, "edge", NODE)
REVERSED = "-reversed"
GRAPH = "graph"  # stands for a node type where the rows are a collection's graphs
_FEW_CLASSES = 20
_TOO_FEW_LINKS = 10  # for the default split to have a validation link

# The edge data that a relation may have.
WEIGHT = "weight"  # positive
SIGN = "sign"  # 1 or -1
TIME = "time"  # a pair has an edge for each time, in rising order
EDGE_LABEL = "label"  # an index into `edge_classes`, or UNLABELLED
EDGE_FEATURES = "feature"  # unscaled, and NaN where missing
EDGE_DTYPES = {
    WEIGHT: torch.float32,
    SIGN: torch.int8,
    TIME: torch.float64,
    EDGE_LABEL: torch.int64,
    EDGE_FEATURES: torch.float32,
}


class Examples(NamedTuple):
    """Links and non-links, or positive and negative edges."""

    positive: Pairs
    negative: Pairs

    @classmethod
    def joining(cls, parts: Iterable[Examples]) -> Examples:
        return cls(*map(np.hstack, zip(*parts, strict=True)))


class EdgeSplit(NamedTuple):
    """A published division of the edges, flaws included. The examples are by edge type."""

    graph: dgl.DGLGraph  # the training edges
    train: Mapping[str, Examples]  # empty unless the source also fixes the training negatives
    val: Mapping[str, Examples]
    test: Mapping[str, Examples]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Data alone. A plain graph is the case of one node type and one relation.

    An undirected edge is stored in both directions. `target` is the node type that `labels` and
    `split` speak of, and where every metapath ends. `ids` holds the source's own names for nodes;
    without them, a node's index is its id. `features_from` names, for a type whose features were
    gathered from its neighbours, the type of those neighbours. `attributes` are columns that become
    features once a task has said which rows may give their statistics.
    """

    graph: dgl.DGLGraph
    target: str = NODE
    features: Mapping[str, Matrix] = field(default_factory=dict)
    labels: Labels | None = None
    values: np.ndarray | None = None  # a number for each target node; NaN where unknown
    collection: Collection | None = None
    series: Series | None = None
    split: Split | None = None
    edge_split: EdgeSplit | None = None
    ids: Mapping[str, Sequence[str]] = field(default_factory=dict)
    metapaths: Metapaths = field(default_factory=dict)
    features_from: Mapping[str, str] = field(default_factory=dict)
    shared_features: bool = False  # whether a column means the same for every type
    attributes: Mapping[str, pl.DataFrame] = field(default_factory=dict)
    encodings: Mapping[str, Encoding] = field(default_factory=dict)
    edge_classes: Sequence[str] = ()
    edge_columns: Mapping[str, Sequence[str]] = field(default_factory=dict)  # of EDGE_FEATURES
    snapshot_starts: Sequence[float] = ()  # the first time of each, if edges have times
    files: Mapping[str, str] = field(default_factory=dict)  # the SHA-256 of each of a user's paths
    notes: Sequence[str] = ()  # how they were read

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
    def is_weighted(self) -> bool:
        return WEIGHT in self.edge_data

    @property
    def edge_data(self) -> set[str]:
        return {key for name in self.graph.etypes for key in self.graph.edges[name].data}

    @property
    def default_task(self) -> str:
        """What `task=auto` stands for."""
        if self.series:
            return "forecasting"
        for kind, known in ("graph", self.collection), ("node", self):
            if known and known.values is not None and _is_continuous(known.values, known.labels):
                return f"{kind}_regression"
            if known and known.labels:
                return f"{kind}_classification"
        if SIGN in self.edge_data:
            return "sign_prediction"
        # Each link is stored twice, but for those of a directed graph.
        return "link_prediction" if self.graph.num_edges() > 2 * _TOO_FEW_LINKS else "embedding"

    @property
    def target_ids(self) -> Sequence[str]:
        return self.ids_of(self.target)

    @property
    def closed_metapaths(self) -> list[str]:
        """The metapaths that also start at the target type."""
        return [name for name in self.metapaths if self.metapath_start(name) == self.target]

    @property
    def edge_types(self) -> dict[str, Relation]:
        """The relations, with one that has a reverse standing for both."""
        found: dict[str, Relation] = {}
        for relation in sorted(
            self.graph.canonical_etypes,
            key=lambda r: (r[1].endswith(REVERSED), r[0] != self.target, r[1]),
        ):
            if self.reverse_of(relation) not in found.values():
                found[relation[1]] = relation
        return found

    def reverse_of(self, relation: Relation) -> Relation | None:
        """`writes-reversed` for `writes`, `paper-author` for `author-paper`, and back."""
        source, name, destination = relation
        names = {name + REVERSED, name.removesuffix(REVERSED)} - {name}
        names |= {f"{destination}-{source}"} if name == f"{source}-{destination}" else set()
        candidates = ((destination, other, source) for other in sorted(names))
        return next((r for r in candidates if r in self.graph.canonical_etypes), None)

    def ids_of(self, kind: str) -> Sequence[str]:
        if kind in self.ids:
            return self.ids[kind]
        if kind == GRAPH and self.collection:
            return self.collection.ids
        return [str(index) for index in range(self.graph.num_nodes(kind))]

    def without_pairs(
        self,
        first: str,
        second: str,
        pairs: Pairs,
        *,
        keep_reverses: bool = False,
        since: float | None = None,
    ) -> Dataset:
        """With no trace of these [first, second] pairs: in no relation, direction or feature.

        With `since`, only their edges of that time or later go.
        """
        graph = self.graph
        listed = adjacency(pairs[0], pairs[1], (graph.num_nodes(first), graph.num_nodes(second)))
        removals = [((first, second), listed)]
        if not keep_reverses:
            removals.append(((second, first), listed.T.tocsr()))
        for ends, removed in removals:
            for relation in graph.canonical_etypes:
                if relation[::2] == ends and graph.num_edges(relation):
                    found = removed[*(end.numpy().copy() for end in graph.edges(etype=relation))]
                    if since is not None:
                        times = graph.edges[relation].data.get(TIME, torch.tensor(-np.inf))
                        found &= times.numpy() >= since
                    edges = torch.tensor(np.flatnonzero(found), dtype=graph.idtype)
                    graph = dgl.remove_edges(graph, edges, relation)
        features = {
            kind: rows
            for kind, rows in self.features.items()
            if {kind, self.features_from.get(kind)} != {first, second}
        }
        return replace(self, graph=graph, features=features)

    def for_training(self, nodes: np.ndarray | None = None) -> Dataset:
        """Without labels, and with attributes encoded by these target nodes, or by all."""
        encodings = {
            kind: Encoding.fit(rows[nodes] if kind == self.target and nodes is not None else rows)
            for kind, rows in self.attributes.items()
        }
        hidden: dict[str, Any] = dict.fromkeys(
            ["labels", "values", "series", "split", "edge_split"]
        )
        collection = self.collection and Collection(*self.collection[:2])
        return replace(self.encoded(encodings), collection=collection, **hidden)

    def encoded(self, encodings: Mapping[str, Encoding]) -> Dataset:
        made = {
            kind: encode(self.attributes.get(kind, pl.DataFrame()))
            for kind, encode in encodings.items()
        }
        made = {kind: rows for kind, rows in made.items() if rows.shape[1]}
        kept = {kind: encodings[kind] for kind in made}
        return replace(self, features={**self.features, **made}, attributes={}, encodings=kept)

    def metapath_start(self, name: str) -> str:
        return str(self.graph.to_canonical_etype(self.metapaths[name][0])[0])

    def between(self, source: str, destination: str, *, weighted: bool = False) -> sp.csr_array:
        """The edges of every relation from one type to another: booleans, or summed weights."""
        shape = self.graph.num_nodes(source), self.graph.num_nodes(destination)
        names = [r[1] for r in self.graph.canonical_etypes if r[::2] == (source, destination)]
        nothing = sp.csr_array(shape, dtype=np.float32 if weighted else bool)
        return sum((self.links(name, weighted=weighted) for name in names), nothing)

    def links(self, relation: str, *, weighted: bool = False) -> sp.csr_array:
        source_type, _, destination_type = self.graph.to_canonical_etype(relation)
        sources, destinations = (ends.numpy() for ends in self.graph.edges(etype=relation))
        shape = self.graph.num_nodes(source_type), self.graph.num_nodes(destination_type)
        data = self.graph.edges[relation].data
        if weighted and WEIGHT in data:
            return sp.csr_array((data[WEIGHT].numpy(), (sources, destinations)), shape)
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


def _is_continuous(values: np.ndarray, labels: Labels | None) -> bool:
    return labels is None or (len(labels.names) > _FEW_CLASSES and np.nansum(values % 1) > 0)


def adjacency(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sp.csr_array:
    """A boolean matrix of the given pairs. A repeated pair counts once."""
    ends = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return sp.csr_array((np.ones(len(rows), bool), ends), shape)


def summing_to_one(rows: sp.csr_array) -> sp.csr_array:
    totals = rows.sum(axis=1)
    return sp.diags_array(1 / np.where(totals > 0, totals, 1)) @ rows


def both_ways(first: str, second: str, links: sp.csr_array) -> dict[Relation, sp.sparray]:
    """The relations `first-second` and `second-first`."""
    return {
        (first, f"{first}-{second}", second): links,
        (second, f"{second}-{first}", first): links.T,
    }


def build_graph(
    relations: Mapping[Relation, sp.sparray], *, weighted: bool = False
) -> dgl.DGLGraph:
    """A graph with one edge for each non-zero entry of each relation's matrix."""
    sizes, edges = {}, {}
    for relation, matrix in relations.items():
        sizes[relation[0]], sizes[relation[2]] = matrix.shape
        edges[relation] = tuple(torch.tensor(ends, dtype=torch.int32) for ends in matrix.nonzero())
    graph = dgl.heterograph(edges, sizes)
    for relation, matrix in relations.items() if weighted else ():
        weights = matrix.tocoo().data
        graph.edges[relation].data[WEIGHT] = torch.tensor(weights[weights != 0]).float()
    return graph


def listed_graph(edges: Pairs, nodes: int, data: Mapping[str, np.ndarray]) -> dgl.DGLGraph:
    """A plain graph with these edges, in this order, and their data."""
    graph = dgl.heterograph({EDGE: tuple(torch.tensor(edges, dtype=torch.int32))}, {NODE: nodes})
    for name, values in data.items():
        graph.edata[name] = torch.from_numpy(np.ascontiguousarray(values)).to(EDGE_DTYPES[name])
    return graph

"""Cutting a view into blocks: views of the same kind, from some senders to fewer receivers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
import torch

from runner.datasets.dataset import Ends, Pairs
from runner.models.features import dense_rows, some_rows
from runner.models.graphs import (
    WHOLE_DEGREE,
    from_in_edges,
    once_per_graph,
    to_adjacency,
    to_graph,
    with_self_loops,
)
from runner.models.kernels.numbering import ABSENT, renumber
from runner.models.sampling.neighbours import Barred, Drawn, Fanout, InEdges
from runner.models.views import (
    AttributedView,
    GraphView,
    MetapathView,
    Relations,
    RelationView,
    View,
)

_Barring = Mapping[str | None, Barred]  # by the type of the senders


class Hidden(NamedTuple):
    """Pairs that no edge may join, in either direction. Nodes are numbered within their types."""

    ends: Ends
    pairs: Pairs


class _Hop(NamedTuple):
    receivers: np.ndarray
    senders: Mapping[str | None, np.ndarray]  # by type
    drawn: Sequence[Drawn]  # its senders are places in those lists
    featured: np.ndarray  # the nodes whose features the layer reads
    barred: Barred | None


class Cutter(ABC):
    """It does not keep its view, which keeps it."""

    def __init__(self, view: Any) -> None:
        self._lists = self.edge_lists(view)
        sizes = {edges.sender_type: edges.graph.num_src_nodes() for edges in self._lists}
        self._places = {
            kind: np.full(size, ABSENT, np.int32)
            for kind, size in ({None: view.nodes} | sizes).items()
        }

    @abstractmethod
    def edge_lists(self, view: Any) -> list[InEdges]: ...

    @abstractmethod
    def parts(self, view: Any, hop: _Hop) -> dict[str, Any]:
        """The fields in which the block differs from its view."""

    @property
    def degrees(self) -> np.ndarray:
        return sum(edges.degrees for edges in self._lists)  # type: ignore[return-value]

    def blocks(
        self, view: View, nodes: np.ndarray, fanouts: Sequence[Fanout], hidden: Hidden | None
    ) -> list[View]:
        """One for each layer, the last of which has these distinct nodes as its receivers."""
        blocks, barring = list[View](), _barring(view, hidden, len(nodes)) if hidden else {}
        for depth, fanout in reversed(list(enumerate(fanouts))):
            block, nodes = self.block(view, depth, nodes, fanout, barring)
            blocks.insert(0, block)
        return blocks

    def block(
        self, view: View, depth: int, receivers: np.ndarray, fanout: Fanout, barring: _Barring
    ) -> tuple[View, np.ndarray]:
        """And its senders."""
        drawn = [e.draw(receivers, fanout, barring.get(e.sender_type)) for e in self._lists]
        senders = {}
        for kind, places in self._places.items():
            own = [at for at, edges in enumerate(self._lists) if edges.sender_type == kind]
            joined = np.concatenate([np.empty(0, np.int32), *(drawn[at].senders for at in own)])
            senders[kind] = renumber(places, receivers[: 0 if kind else None], joined)
            for at in own:
                local, joined = np.split(joined, [len(drawn[at].senders)])
                drawn[at] = drawn[at]._replace(senders=local)
        featured = receivers if depth else senders[None]
        hop = _Hop(receivers, senders, drawn, featured, barring.get(None))
        rows = {view.target_type: slice(0, len(receivers))}
        return replace(view, rows=rows, **self.parts(view, hop)), senders[None]


def _barring(view: View, hidden: Hidden, seeds: int) -> _Barring:
    starts = [view.rows[kind].start if kind in view.rows else 0 for kind in hidden.ends]
    pairs, edges = hidden.pairs + np.array(starts)[:, None], dict[str | None, list[Pairs]]()
    for (sender, receiver), directed in (hidden.ends, pairs), (hidden.ends[::-1], pairs[::-1]):
        if receiver in view.rows:
            edges.setdefault(None if sender in view.rows else sender, []).append(directed)
    return {kind: Barred.of(np.hstack(parts), seeds) for kind, parts in edges.items()}


class _GraphCutter(Cutter):
    def edge_lists(self, view: GraphView) -> list[InEdges]:
        self._links = to_adjacency(view.graph)
        self._out_degrees = np.bincount(self._links.indices, minlength=view.nodes).astype(np.int32)
        return [InEdges(view.graph)]

    def parts(self, view: GraphView, hop: _Hop) -> dict[str, Any]:
        (drawn,), senders = hop.drawn, hop.senders[None]
        degrees = [self._out_degrees[senders], self._lists[0].degrees[hop.receivers]]
        if hop.barred:
            # A degree that counted a hidden edge would give it away.
            seeds, edges = hop.receivers[: hop.barred.seeds], hop.barred.edges
            for own, ends in zip(degrees, np.sort(edges[:, self._links[*edges]]), strict=True):
                own[: len(seeds)] -= ends.searchsorted(seeds, "right") - ends.searchsorted(seeds)
        graph = from_in_edges(drawn.counts, drawn.senders, len(senders))
        graph.srcdata[WHOLE_DEGREE], graph.dstdata[WHOLE_DEGREE] = map(torch.from_numpy, degrees)
        return {"graph": graph, "features": some_rows(view.features, hop.featured)}


class _RelationCutter(Cutter):
    def edge_lists(self, view: RelationView) -> list[InEdges]:
        return [InEdges(to_graph(links)) for links in view.graph.links.values()]

    def parts(self, view: RelationView, hop: _Hop) -> dict[str, Any]:
        shape, links = (len(hop.senders[None]), len(hop.receivers)), {}
        for relation, (counts, senders, _) in zip(view.graph.links, hop.drawn, strict=True):
            ends = senders, np.arange(len(counts)).repeat(counts)
            links[relation] = sp.coo_array((np.ones(len(senders), bool), ends), shape)
        features = some_rows(view.features, hop.featured)
        return {"graph": Relations(links, shape), "features": features}


class _MetapathCutter(Cutter):
    def edge_lists(self, view: MetapathView) -> list[InEdges]:
        return [
            InEdges(view.graphs[name], None if start == view.target else start)
            for name, start in view.starts.items()
        ]

    def parts(self, view: MetapathView, hop: _Hop) -> dict[str, Any]:
        graphs = {}
        for name, edges, drawn in zip(view.starts, self._lists, hop.drawn, strict=True):
            graph = from_in_edges(drawn.counts, drawn.senders, len(hop.senders[edges.sender_type]))
            graphs[name] = graph if edges.sender_type else with_self_loops(graph)
        nodes = {**hop.senders, view.target: hop.featured}
        features = {kind: some_rows(rows, nodes[kind]) for kind, rows in view.features.items()}
        return {"graphs": graphs, "features": features}


class _AttributeCutter(Cutter):
    def edge_lists(self, view: AttributedView) -> list[InEdges]:
        degrees = np.bincount(view.edges[0], minlength=view.nodes)
        return [InEdges(from_in_edges(degrees, view.edges[1]))]

    def parts(self, view: AttributedView, hop: _Hop) -> dict[str, Any]:
        ((counts, senders, places),) = hop.drawn
        rows, row_of = np.unique(view.edges[2, places], return_inverse=True)
        return {
            "edges": np.stack([np.arange(len(counts)).repeat(counts), senders, row_of]),
            "edge_features": dense_rows(view.edge_features, rows),
            "features": some_rows(view.features, hop.featured),
        }


CUTTERS: dict[type[View], type[Cutter]] = {
    GraphView: _GraphCutter,
    RelationView: _RelationCutter,
    MetapathView: _MetapathCutter,
    AttributedView: _AttributeCutter,
}


@once_per_graph
def cutter_of(view: View) -> Cutter:
    return CUTTERS[type(view)](view)

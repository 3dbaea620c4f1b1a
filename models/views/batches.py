"""Cutting the view of a batch out of the view of a whole collection, with no loop over graphs."""

from dataclasses import replace

import numpy as np
import torch

from runner.models.features import dense_rows
from runner.models.graphs import from_in_edges, in_edges, ranges
from runner.models.views import EdgeView, GraphView

_NARROW = 256  # such features are kept dense, as dense rows are quicker to take


class Batches:
    def __init__(self, view: GraphView, graph_of: np.ndarray) -> None:
        if view.features.shape[1] <= _NARROW:
            view = replace(view, features=dense_rows(view.features, np.arange(view.nodes)))
        self._view, self._sizes = view, np.bincount(graph_of)
        self._firsts = np.cumsum(self._sizes) - self._sizes
        self._by_graph = np.argsort(graph_of, kind="stable")
        places = np.argsort(self._by_graph) - self._firsts[graph_of]
        bounds, senders = in_edges(view.graph)
        self._first_edges, self._degrees = bounds[:-1], np.diff(bounds)
        self._sender_places = places[senders]

    def __call__(self, graphs: np.ndarray) -> GraphView:
        view, sizes = self._view, self._sizes[graphs]
        nodes = self._by_graph[ranges(self._firsts[graphs], sizes)]
        degrees = self._degrees[nodes]
        edges = ranges(self._first_edges[nodes], degrees)
        offsets = (np.cumsum(sizes) - sizes).repeat(sizes).repeat(degrees)
        if isinstance(view, EdgeView):
            view = replace(view, edge_features=dense_rows(view.edge_features, edges))
        return replace(
            view,
            graph=from_in_edges(degrees, self._sender_places[edges] + offsets),
            features=dense_rows(view.features, nodes),
            rows=dict.fromkeys(view.rows, slice(0, len(nodes))),
            sizes=torch.from_numpy(sizes),
        )

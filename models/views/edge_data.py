"""Views that keep the edges' signs, times or features. They merge the types."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp
import torch
from dgl.view import HeteroEdgeDataView

from runner.datasets.dataset import EDGE_FEATURES, SIGN, TIME, WEIGHT, Pairs, Relation
from runner.datasets.edge_data import latest_signs, relation_edges, snapshot_of
from runner.models.graphs import from_in_edges
from runner.models.views import (
    ALWAYS,
    AttributedView,
    EdgeView,
    Rows,
    SignedView,
    SnapshotLinkView,
    SnapshotView,
)
from runner.models.views.request import Request


def signed_view(request: Request) -> SignedView:
    """Without direction, a pair whose two signs differ has neither."""
    rows, dataset = _merged_rows(request, SIGN), request.dataset
    nodes = dataset.graph.num_nodes()
    signed = sp.csr_array((nodes, nodes), dtype=np.int64)
    for relation in dataset.graph.canonical_etypes:
        if SIGN not in dataset.graph.edges[relation].data:
            request.notes.append(f"Ignored: {relation[1]} edges, which have no signs.")
            continue
        edges, signs = latest_signs(dataset, relation)
        edges = edges + _offsets(rows, relation)
        signed += sp.csr_array((signs * (edges[0] != edges[1]), tuple(edges)), signed.shape)
    if not request.direction and (signed != signed.T).nnz:
        signed = sp.csr_array(signed + signed.T)
        request.notes.append("Ignored: edge direction.")
    return SignedView(signed > 0, signed < 0, rows=rows)


def snapshot_link_view(request: Request) -> SnapshotLinkView:
    rows, dataset, parts = _merged_rows(request, TIME, WEIGHT), request.dataset, []
    for edges, kept, data in _relations(request, rows):
        weights = data[WEIGHT].numpy()[kept] if WEIGHT in data else np.ones(len(kept), np.float32)
        times = (
            snapshot_of(dataset, data[TIME])[kept] if TIME in data else np.full_like(kept, ALWAYS)
        )
        parts.append((edges, weights, times))
    edges, weights, times = map(np.hstack, zip(*parts, strict=True))
    keys = edges << 31 | edges[::-1]  # of each edge, and of its reverse
    forth, back = (np.lexsort([weights, times, key]) for key in keys)
    mirrored = (
        (keys[0, forth], times[forth], weights[forth]),
        (keys[1, back], times[back], weights[back]),
    )
    if not all(map(np.array_equal, *mirrored, strict=True)):
        edges = np.hstack([edges, edges[::-1]])
        weights = np.tile(weights, 2)
        times = np.tile(times, 2)
        request.notes.append("Ignored: edge direction.")
    return SnapshotLinkView(edges, weights, times, len(dataset.snapshot_starts), rows=rows)


def snapshot_view(request: Request) -> SnapshotView:
    return SnapshotView(
        **vars(snapshot_link_view(request)), features=request.features(request.kinds)
    )


def attributed_view(request: Request) -> AttributedView:
    """Each relation has columns of its own, which are missing for the others' edges."""
    rows, tables, parts = _merged_rows(request, EDGE_FEATURES), list[np.ndarray](), []
    for edges, kept, data in _relations(request, rows):
        features = data.get(EDGE_FEATURES, torch.empty(kept.max(initial=0) + 1, 0)).numpy()
        firsts, places = _distinct(features)
        parts.append(np.vstack([edges[::-1], places[kept] + sum(map(len, tables))]))
        tables.append(features[firsts])
    own = torch.block_diag(*(torch.ones(table.shape, dtype=torch.bool) for table in tables))
    table = torch.block_diag(*map(torch.from_numpy, tables)).where(own, torch.nan)
    edges = np.hstack(parts)
    edges = np.ascontiguousarray(edges[:, np.argsort(edges[0], kind="stable")])
    return AttributedView(edges, table, request.features(request.kinds), rows=rows)


def edge_view(request: Request) -> EdgeView:
    """Like the attributed view, for layers that work on DGL's graph. Edges may lack features."""
    view = attributed_view(request)
    receivers, senders, rows = view.edges
    graph = from_in_edges(np.bincount(receivers, minlength=view.nodes), senders)
    return EdgeView(graph, view.features, view.edge_features[rows], rows=view.rows)


def _merged_rows(request: Request, *used: str) -> Rows:
    request.used.update(used)
    request.notes += ["Ignored: node and edge types."] * request.dataset.is_typed
    return request.rows(request.kinds)


def _offsets(rows: Rows, relation: Relation) -> np.ndarray:
    return np.array([[rows[kind].start] for kind in relation[::2]])


def _relations(
    request: Request, rows: Rows
) -> Iterator[tuple[Pairs, np.ndarray, HeteroEdgeDataView]]:
    """For each: its edges but for self-loops, in the view's numbering; their places; its data."""
    graph = request.dataset.graph
    for relation in graph.canonical_etypes:
        edges = relation_edges(request.dataset, relation) + _offsets(rows, relation)
        kept = np.flatnonzero(edges[0] != edges[1])
        yield edges[:, kept], kept, graph.edges[relation].data


def _distinct(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Like `np.unique` with an index and an inverse, but sorts a 64-bit hash of each row."""
    factors = np.random.default_rng(0).integers(2**64, size=rows.shape[1], dtype=np.uint64)
    hashes = np.einsum("ij,j->i", rows.view(np.uint32), factors)
    return np.unique(hashes, return_index=True, return_inverse=True)[1:]

"""Reading the signs and times of a dataset's edges."""

from dataclasses import replace

import dgl
import numpy as np
import torch
from torch import Tensor

from runner.datasets.dataset import SIGN, TIME, Dataset, Pairs, Relation


def relation_edges(dataset: Dataset, relation: Relation) -> Pairs:
    return torch.stack(dataset.graph.edges(etype=relation)).long().numpy()


def main_relation(dataset: Dataset, key: str) -> Relation | None:
    """Of those with this edge data, the largest that starts at the target type, or the largest."""
    graph = dataset.graph
    having = [r for r in dataset.edge_types.values() if key in graph.edges[r].data]
    return max(having, key=lambda r: (r[0] == dataset.target, graph.num_edges(r)), default=None)


def distinct_pairs(edges: Pairs, *, unordered: bool = False) -> tuple[np.ndarray, np.ndarray]:
    """The first edge of each pair of nodes, in order of the pairs; and each edge's pair."""
    first, second = np.sort(edges, axis=0) if unordered else edges
    return np.unique(first << 31 | second, return_index=True, return_inverse=True)[1:]


def latest_signs(dataset: Dataset, relation: Relation) -> tuple[Pairs, np.ndarray]:
    """Each ordered pair once, with its last sign."""
    edges = relation_edges(dataset, relation)[:, ::-1]
    last, _ = distinct_pairs(edges)
    return edges[:, last], dataset.graph.edges[relation].data[SIGN].numpy()[::-1][last]


def snapshot_of(dataset: Dataset, times: Tensor) -> np.ndarray:
    return np.searchsorted(dataset.snapshot_starts, times.numpy(), side="right") - 1


def in_snapshots(dataset: Dataset, first: int, stop: int, *, untimed: bool = True) -> Dataset:
    """The edges of these snapshots, and unless told otherwise those without a time."""
    graph, kept = dataset.graph, {}
    for relation in graph.canonical_etypes:
        data = graph.edges[relation].data
        if TIME in data:
            snapshots = snapshot_of(dataset, data[TIME])
            inside = (first <= snapshots) & (snapshots < stop)
        else:
            inside = np.full(graph.num_edges(relation), untimed)
        kept[relation] = torch.tensor(np.flatnonzero(inside), dtype=graph.idtype)
    part = dgl.edge_subgraph(graph, kept, relabel_nodes=False, store_ids=False)
    return replace(dataset, graph=part, snapshot_starts=dataset.snapshot_starts[first:stop])

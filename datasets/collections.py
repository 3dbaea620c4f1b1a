"""Datasets of many small graphs, which are stored as one graph."""

import json
from dataclasses import replace

import dgl
import numpy as np
import scipy.sparse as sp
import torch

from runner.datasets.dataset import EDGE_FEATURES, NODE, Dataset, Pairs, adjacency, listed_graph
from runner.datasets.download import Source
from runner.datasets.edge_data import distinct_pairs
from runner.datasets.targets import Collection, Split

MOST_DEGREE = 135


def numbered(graph_of: np.ndarray) -> Collection:
    return Collection(graph_of, list(map(str, range(graph_of.max() + 1))))


def undirected(edges: Pairs, nodes: int, features: np.ndarray | None = None) -> dgl.DGLGraph:
    """Each linked pair in both directions, without self-loops or repeats."""
    both = np.hstack([edges, edges[::-1]]).astype(np.int64)
    kept, _ = distinct_pairs(both)
    kept = kept[both[0, kept] != both[1, kept]]
    data = {} if features is None else {EDGE_FEATURES: features[kept % edges.shape[1]]}
    return listed_graph(both[:, kept], nodes, data)


def one_hot(codes: np.ndarray) -> np.ndarray:
    """A column for each distinct code."""
    values, places = np.unique(codes, return_inverse=True)
    return np.eye(len(values), dtype=np.float32)[places]


def nested_folds(source: Source | None) -> list[Split]:
    """Those of Errica et al., "A Fair Comparison of Graph Neural Networks", ICLR 2020."""
    if source is None:
        return []
    (path,) = source.fetch().values()
    return [_fold(**fold) for fold in json.loads(path.read_bytes())]


def _fold(test: list[int], model_selection: list[dict[str, list[int]]]) -> Split:
    (inner,) = model_selection
    return Split(np.sort(inner["train"]), np.sort(inner["validation"]), np.sort(test))


def with_degree_features(dataset: Dataset) -> Dataset:
    """One-hot degrees. An input that is learned for each node would say nothing of a new graph."""
    degrees = dataset.graph.in_degrees().numpy().clip(max=MOST_DEGREE)
    rows = adjacency(np.arange(len(degrees)), degrees, (len(degrees), MOST_DEGREE + 1))
    return replace(dataset, features={NODE: rows.astype(np.float32)})


def with_virtual_nodes(dataset: Dataset) -> Dataset:
    """Each graph gains a last node, with a feature of its own, linked both ways to all others."""
    assert dataset.collection
    graph_of, count = dataset.collection.graph_of, len(dataset.collection.ids)
    spokes = torch.tensor(np.stack([np.arange(len(graph_of)), len(graph_of) + graph_of]))
    graph = dgl.add_edges(dataset.graph, *torch.cat([spokes, spokes.flip(0)], dim=1).int())
    flags = sp.csr_array(np.ones((count, 1)))
    features = sp.block_diag([dataset.features[NODE], flags], format="csr")
    collection = dataset.collection._replace(graph_of=np.append(graph_of, np.arange(count)))
    return replace(
        dataset, graph=graph, features={NODE: sp.csr_array(features)}, collection=collection
    )

"""Smaller datasets made from a larger one."""

from collections.abc import Mapping
from dataclasses import replace

import dgl
import numpy as np
import torch

from runner.datasets.dataset import Dataset
from runner.datasets.targets import Split

_FEW_NODES = 20


def without_nodes(dataset: Dataset, gone: np.ndarray) -> tuple[Dataset, np.ndarray]:
    """Training data without these target nodes, and the new place of each that stays."""
    kept = np.ones(dataset.target_count, bool)
    kept[gone] = False
    places = {kind: np.arange(dataset.graph.num_nodes(kind)) for kind in dataset.graph.ntypes}
    rows = {**places, dataset.target: np.flatnonzero(kept)}
    places[dataset.target] = np.where(kept, kept.cumsum() - 1, -1)
    return _remapped(dataset, rows, places, stride=1), places[dataset.target]


def miniature(dataset: Dataset, share: float) -> Dataset:
    """About this share of the nodes and edges. It has the costs of the dataset, not its meaning."""
    counts = {kind: dataset.graph.num_nodes(kind) for kind in dataset.graph.ntypes}
    rng = np.random.default_rng(0)
    rows = {
        kind: np.sort(rng.choice(count, min(count, max(_FEW_NODES, round(share * count))), False))
        for kind, count in counts.items()
    }
    places = {
        kind: rng.integers(len(rows[kind]) or 1, size=count) for kind, count in counts.items()
    }
    own = rows[dataset.target]
    labels = dataset.labels
    values = dataset.values
    series = dataset.series

    def some(answers: np.ndarray, known: np.ndarray) -> np.ndarray:
        return answers[rng.choice(np.flatnonzero(known), len(own))]

    return replace(
        _remapped(dataset, rows, places, stride=1 / share),
        labels=labels and labels._replace(classes=some(labels.classes, labels.rarest() >= 0)),
        values=None if values is None else some(values, ~np.isnan(values)),
        series=series and series._replace(values=series.values[:, own]),
        split=dataset.split and Split(*np.array_split(np.arange(len(own)), 3)),
        edge_split=None,
    )


def _remapped(
    dataset: Dataset,
    rows: Mapping[str, np.ndarray],
    places: Mapping[str, np.ndarray],
    stride: float,
) -> Dataset:
    """The nodes `rows`, and every `stride`th edge, between its ends' `places` unless one is -1."""
    old, edges, kept = dataset.graph, {}, {}
    for relation in old.canonical_etypes:
        taken = np.arange(0, old.num_edges(relation) - 0.5, stride).astype(np.int64)
        sides = zip(relation[::2], old.edges(etype=relation), strict=True)
        ends = np.stack([places[kind][nodes.numpy()[taken]] for kind, nodes in sides])
        present = (ends >= 0).all(0)
        edges[relation] = tuple(torch.from_numpy(ends[:, present]).int().contiguous())
        kept[relation] = torch.from_numpy(taken[present])
    graph = dgl.heterograph(edges, {kind: len(nodes) for kind, nodes in rows.items()})
    for relation, taken_edges in kept.items():
        for name, values in old.edges[relation].data.items():
            graph.edges[relation].data[name] = values[taken_edges]
    return replace(
        dataset,
        graph=graph,
        features={kind: x[rows[kind]] for kind, x in dataset.features.items()},
        attributes={kind: x[rows[kind]] for kind, x in dataset.attributes.items()},
        ids={kind: [ids[row] for row in rows[kind].tolist()] for kind, ids in dataset.ids.items()},
    )

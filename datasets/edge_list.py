"""Published graphs that are lines of two whole numbers: `node node`, and `node class`."""

import numpy as np

from runner.datasets.dataset import EDGE, NODE, Dataset, adjacency, build_graph
from runner.datasets.download import Source
from runner.datasets.targets import UNLABELLED, Labels


def load(
    *, source: Source, edges: str, labels: str | None, headed: list[str], directed: bool
) -> Dataset:
    """`edges` and `labels` name the source's files. Those in `headed` start with a header line."""
    tables = {
        name: np.loadtxt(path, np.int64, skiprows=int(name in headed), ndmin=2)
        for name, path in source.fetch().items()
    }
    labelled, classes = tables[labels].T if labels else np.empty((2, 0), np.int64)
    ids = np.union1d(tables[edges], labelled)
    sources, destinations = np.searchsorted(ids, tables[edges].T)
    links = adjacency(sources, destinations, (len(ids), len(ids)))
    names, indices = np.unique(classes, return_inverse=True)
    by_node = np.full(len(ids), UNLABELLED)
    by_node[np.searchsorted(ids, labelled)] = indices
    return Dataset(
        graph=build_graph({EDGE: links if directed else links + links.T}),
        labels=Labels(by_node, names.astype(str).tolist()) if labels else None,
        ids={NODE: ids.astype(str).tolist()},
    )

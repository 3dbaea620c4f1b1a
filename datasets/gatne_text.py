"""The GATNE paper's multiplex graphs: lines of `type node node`, and a label if held out."""

import dgl
import numpy as np

from runner.datasets.dataset import NODE, Dataset, EdgeSplit, Examples, adjacency, build_graph
from runner.datasets.download import Source


def load(*, source: Source) -> Dataset:
    """The graph has the held-out links too. The published split is kept beside it."""
    paths = {path.stem: path for path in source.fetch().values()}
    train, val, test = tables = [
        np.loadtxt(paths[name], np.int64, ndmin=2) for name in ("train", "valid", "test")
    ]
    ids = np.unique(np.vstack([table[:, 1:3] for table in tables]))
    for table in tables:
        table[:, 1:3] = np.searchsorted(ids, table[:, 1:3])
    names = {kind: f"type{kind}" for kind in np.unique(train[:, 0])}

    def graph_of(edges: np.ndarray) -> dgl.DGLGraph:
        relations = {}
        for kind, name in names.items():
            first, second = edges[edges[:, 0] == kind, 1:].T
            links = adjacency(first, second, (len(ids), len(ids)))
            relations[NODE, name, NODE] = links + links.T
        return build_graph(relations)

    def examples(table: np.ndarray) -> dict[str, Examples]:
        by_type = {names[kind]: table[table[:, 0] == kind] for kind in np.unique(table[:, 0])}
        return {
            name: Examples(*(rows[rows[:, 3] == label, 1:3].T for label in (1, 0)))
            for name, rows in by_type.items()
        }

    features = {}
    if "feature" in paths:
        listed = np.loadtxt(paths["feature"], skiprows=1, ndmin=2)
        listed = listed[np.argsort(listed[:, 0])]
        features[NODE] = listed[np.searchsorted(listed[:, 0], ids), 1:].astype(np.float32)
    held_out = [table[table[:, 3] == 1, :3] for table in (val, test)]
    return Dataset(
        graph=graph_of(np.vstack([train, *held_out])),
        features=features,
        edge_split=EdgeSplit(graph_of(train), {}, examples(val), examples(test)),
        ids={NODE: ids.astype(str).tolist()},
    )

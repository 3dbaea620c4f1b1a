"""Cora, Citeseer and Pubmed, in the pickles of Yang, Cohen and Salakhutdinov (ICML 2016)."""

import numpy as np
import scipy.sparse as sp

from runner.datasets.dataset import EDGE, NODE, Dataset, adjacency, build_graph, summing_to_one
from runner.datasets.download import Source
from runner.datasets.pickles import load_pickle
from runner.datasets.targets import Labels, Split

_VALIDATION_NODES = 500


def load(*, source: Source, normalize: bool) -> Dataset:
    """With `normalize`, each node's features are scaled to sum to one."""
    paths = {name.split(".", 2)[2]: path for name, path in source.fetch().items()}
    test = np.loadtxt(paths.pop("test.index"), dtype=np.int64, ndmin=1)
    parts = {part: load_pickle(path) for part, path in paths.items()}
    count = len(parts["graph"])

    # Stored rows are the leading nodes, then the test nodes. Citeseer has nodes with no row.
    stored = np.concatenate([np.arange(len(parts["ally"])), test])
    to_nodes = adjacency(stored, np.arange(len(stored)), (count, len(stored)))
    features = to_nodes @ sp.vstack([parts["allx"], parts["tx"]], format="csr")

    pairs = np.array([(u, v) for u, others in parts["graph"].items() for v in others if u != v])
    links = adjacency(pairs[:, 0], pairs[:, 1], (count, count))
    trained = len(parts["y"])
    return Dataset(
        graph=build_graph({EDGE: links + links.T}),
        features={NODE: summing_to_one(features) if normalize else features},
        labels=Labels.from_one_hot(to_nodes @ np.vstack([parts["ally"], parts["ty"]])),
        split=Split(np.arange(trained), trained + np.arange(_VALIDATION_NODES), np.sort(test)),
    )

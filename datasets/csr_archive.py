"""Graphs in the NumPy archives of Bojchevski and Guennemann (ICLR 2018)."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from runner.datasets.dataset import EDGE, NODE, Dataset, build_graph, summing_to_one
from runner.datasets.download import Source
from runner.datasets.targets import Labels


def load(*, source: Source, normalize: bool, largest_component: bool) -> Dataset:
    """Undirected. A node's id is its row in the archive."""
    (path,) = source.fetch().values()
    # Some other keys hold pickles, which are neither read nor allowed.
    with np.load(path, allow_pickle=False) as archive:

        def matrix(name: str) -> sp.csr_array:
            *parts, shape = (
                archive[f"{name}.{key}"] for key in ("data", "indices", "indptr", "shape")
            )
            return sp.csr_array(tuple(parts), tuple(shape))

        links, features, classes = matrix("adj_matrix"), matrix("attr_matrix"), archive["labels"]
    links = sp.csr_array(sp.triu(links + links.T, 1), dtype=bool)
    parts = connected_components(links, directed=False)[1]
    kept = np.flatnonzero((parts == np.bincount(parts).argmax()) | (not largest_component))
    links, features = links[kept][:, kept], features[kept]
    return Dataset(
        build_graph({EDGE: links + links.T}),
        features={NODE: summing_to_one(features) if normalize else features},
        labels=Labels.from_codes(classes[kept]),
        ids={NODE: list(map(str, kept))},
    )

"""Graphs in the NumPy archives of Bojchevski and Guennemann (ICLR 2018)."""

import numpy as np
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from runner.datasets.dataset import EDGE, NODE, Dataset, build_graph, summing_to_one
from runner.datasets.download import Source
from runner.datasets.targets import Labels, Split


def load(
    *,
    source: Source,
    normalize: bool,
    largest_component: bool,
    binary: bool = False,
    split: Source | None = None,
) -> Dataset:
    """Undirected. A node's id is its row in the archive. `binary` turns counts into 0 and 1."""
    (path,) = source.fetch().values()
    # Some other keys hold pickles, which are neither read nor allowed.
    with np.load(path, allow_pickle=False) as archive:

        def matrix(name: str) -> sp.csr_array:
            prefix = f"{name}_" if f"{name}_data" in archive else f"{name}_matrix."
            *parts, shape = (
                archive[prefix + key] for key in ("data", "indices", "indptr", "shape")
            )
            return sp.csr_array(tuple(parts), tuple(shape))

        links, features, classes = matrix("adj"), matrix("attr"), archive["labels"]
    links = sp.csr_array(sp.triu(links + links.T, 1), dtype=bool)
    parts = connected_components(links, directed=False)[1]
    kept = np.flatnonzero((parts == np.bincount(parts).argmax()) | (not largest_component))
    links, features = links[kept][:, kept], features[kept]
    features = (features > 0).astype(np.float32) if binary else features
    return Dataset(
        build_graph({EDGE: links + links.T}),
        features={NODE: summing_to_one(features) if normalize else features},
        labels=Labels.from_codes(classes[kept]),
        split=_read_split(split, kept) if split else None,
        ids={NODE: list(map(str, kept))},
    )


def _read_split(source: Source, kept: np.ndarray) -> Split:
    (path,) = source.fetch().values()
    with np.load(path, allow_pickle=False) as archive:
        parts = [archive[name] for name in ("train", "valid", "test")]
    return Split(*(np.flatnonzero(np.isin(kept, rows)) for rows in parts))

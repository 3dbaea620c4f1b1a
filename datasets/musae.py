"""The Wikipedia page graphs of Rozemberczki, Allen and Sarkar (2021)."""

import json

import numpy as np

from runner.datasets.collections import undirected
from runner.datasets.dataset import NODE, Dataset, adjacency
from runner.datasets.download import Source


def load(*, source: Source) -> Dataset:
    """A page's value is the natural logarithm of its traffic."""
    paths = {name.partition("/")[0]: path for name, path in source.fetch().items()}
    edges, traffic = (
        np.loadtxt(paths[p], np.int64, delimiter=",", skiprows=1) for p in ("edges", "target")
    )
    nouns = json.loads(paths["features"].read_bytes())
    pages, columns = np.array([(int(page), noun) for page, own in nouns.items() for noun in own]).T
    features = adjacency(pages, columns, (len(traffic), columns.max() + 1))
    return Dataset(
        undirected(edges.T, len(traffic)),
        features={NODE: features.astype(np.float32)},
        values=np.log(traffic[np.argsort(traffic[:, 0]), 1]),
    )

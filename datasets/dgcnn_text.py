"""Graph classification sets in the text format of DGCNN's code (Zhang et al., AAAI 2018)."""

import numpy as np

from runner.datasets.collections import nested_folds, numbered, one_hot, undirected
from runner.datasets.dataset import NODE, Dataset
from runner.datasets.download import Source
from runner.datasets.targets import Labels


def load(*, source: Source, folds: Source | None) -> Dataset:
    """A graph is a line `nodes class`, then for each node a line `tag degree neighbours...`."""
    (path,) = source.fetch().values()
    lines = (list(map(int, line.split())) for line in path.read_text("ascii").splitlines())
    classes, graph_of, tags, edges = [], list[int](), [], []
    for graph in range(next(lines)[0]):
        (size, label), first = next(lines), len(graph_of)
        classes.append(label)
        graph_of += [graph] * size
        for node in range(first, first + size):
            tag, _, *neighbours = next(lines)
            tags.append(tag)
            edges += [(node, first + neighbour) for neighbour in neighbours]
    return Dataset(
        undirected(np.array(edges).T, len(tags)),
        features={NODE: one_hot(np.array(tags))} if len(set(tags)) > 1 else {},
        collection=numbered(np.array(graph_of))._replace(
            labels=Labels.from_codes(np.array(classes)), folds=nested_folds(folds)
        ),
    )

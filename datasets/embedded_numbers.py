"""Generated data for graph-level tasks, regression and forecasting. The answers need edges."""

from dataclasses import replace
from itertools import pairwise
from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt

from runner.datasets.collections import numbered, one_hot, undirected
from runner.datasets.dataset import EDGE, NODE, Dataset
from runner.datasets.embedded import planted
from runner.datasets.targets import Labels, Series

_Count = Annotated[int, Field(ge=10, le=10**7)]
_COLOURS = 3
_SMALLEST, _LARGEST = 8, 20


def necklaces(*, graphs: _Count, seed: NonNegativeInt) -> Dataset:
    """Rings of coloured beads, whose colours are `sorted` into runs or are `mixed`.

    Both classes have the same beads. A ring's value is how many neighbours share a colour, in
    which a strong link counts twice.
    """
    rng = np.random.default_rng(seed)
    sizes, is_sorted = rng.integers(_SMALLEST, _LARGEST + 1, graphs), np.arange(graphs) % 2
    graph_of, firsts = np.arange(graphs).repeat(sizes), np.cumsum(sizes) - sizes
    beads, colours = np.arange(len(graph_of)), rng.integers(_COLOURS, size=len(graph_of))
    colours = colours[np.lexsort([colours * is_sorted[graph_of], graph_of])]
    following = firsts[graph_of] + (beads - firsts[graph_of] + 1) % sizes[graph_of]
    strengths = rng.integers(1, 3, len(beads))
    return Dataset(
        undirected(np.stack([beads, following]), len(beads), strengths[:, None]),
        features={NODE: one_hot(colours)},
        edge_columns={EDGE[1]: ["strength"]},
        collection=numbered(graph_of)._replace(
            labels=Labels(is_sorted, ["mixed", "sorted"]),
            values=np.bincount(graph_of, strengths * (colours == colours[following])),
        ),
    )


def influence(*, nodes: _Count, seed: NonNegativeInt) -> Dataset:
    """A node's value is about 50 + 10 times the mean of its neighbours' first feature."""
    dataset = planted(nodes=nodes, degree=6, classes=3, mixing=0.2, features=4, seed=seed)
    links, noise = dataset.links(EDGE[1]), np.random.default_rng(seed).normal(0, 0.5, nodes)
    means = links @ dataset.features[NODE][:, 0] / links.sum(1).clip(min=1)
    return replace(dataset, labels=None, values=50 + 10 * means + noise)


def ripples(*, nodes: _Count, steps: _Count, seed: NonNegativeInt) -> Dataset:
    """On a ring, each node moves to about the mean of its two neighbours, and is jolted."""
    jolts, ring = np.random.default_rng(seed).standard_normal((steps, nodes)), np.arange(nodes)
    for before, now in pairwise(jolts):
        now += 0.49 * (np.roll(before, 1) + np.roll(before, -1))
    series = Series(list(map(str, range(steps))), 20 + jolts)
    return Dataset(undirected(np.stack([ring, np.roll(ring, 1)]), nodes), series=series)

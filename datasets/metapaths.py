"""A metapath's graph: built whole where that fits, and otherwise sampled by walks."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from runner.datasets.dataset import Dataset, adjacency
from runner.reuse import shelf

MOST_EDGES = 5 * 10**7
_MOST_WALKS = 64  # for each node
_SIZING_ROWS = 32

_Steps = Sequence[sp.csr_array]


class MetapathGraph(NamedTuple):
    links: sp.csr_array  # [u, v] says that the metapath leads from u to v
    notes: list[str]


def metapath_graph(dataset: Dataset, name: str) -> MetapathGraph:
    """A sample depends on the data alone, so every model and seed gets the same one."""
    slot = "metapath", name, *dataset.metapaths[name], dataset.target_count
    return shelf.get(slot, lambda: _metapath_graph(dataset, name), [dataset.graph])


def _metapath_graph(dataset: Dataset, name: str) -> MetapathGraph:
    steps = [dataset.links(relation) for relation in dataset.metapaths[name]]
    size = _largest_product(steps)
    if size <= MOST_EDGES:
        return MetapathGraph(_product(steps), [])
    walks = int(np.clip(MOST_EDGES // dataset.target_count, 1, _MOST_WALKS))
    note = (
        f"Sampled: the metapath {name} would need about {size:.1e} edges, so a node's "
        f"neighbours along it are the ends of {walks} random walks."
    )
    return MetapathGraph(_sampled(steps, walks), [note])


def most_partners(steps: _Steps) -> np.ndarray:
    """A node reaches no more nodes than it has paths, or than there are."""
    ends = steps[-1].shape[1]
    return reduce(lambda paths, step: step @ paths, reversed(steps), np.ones(ends)).clip(max=ends)


def _halves(steps: _Steps) -> tuple[_Steps, _Steps]:
    """Cut at the node type with the fewest nodes, which keeps both halves' products small."""
    cut = min(range(1, len(steps)), key=lambda at: (steps[at].shape[0], abs(2 * at - len(steps))))
    return steps[:cut], steps[cut:]


def _product(steps: _Steps) -> sp.csr_array:
    if len(steps) == 1:
        return steps[0]
    first, second = map(_product, _halves(steps))
    return first @ second


def _largest_product(steps: _Steps) -> float:
    """About how many entries the largest matrix that `_product` makes would have."""
    if len(steps) == 1:
        return 0
    bounds = most_partners(steps)
    size = bounds.sum()
    if size > MOST_EDGES:
        # Many paths may join the same two nodes. See how many do, where the bound is largest.
        rows = np.random.default_rng(0).choice(len(bounds), _SIZING_ROWS, p=bounds / size)
        reached = reduce(lambda nodes, step: nodes @ step, steps[1:], steps[0][rows])
        size *= np.mean(np.diff(reached.indptr) / bounds[rows])
    return float(max(size, *map(_largest_product, _halves(steps))))


def _sampled(steps: _Steps, walks: int) -> sp.csr_array:
    """Walks go backwards, so that every node where the metapath ends has its share."""
    rng, shape = np.random.default_rng(0), (steps[0].shape[0], steps[-1].shape[1])
    ends = nodes = np.arange(shape[1], dtype=np.int32).repeat(walks)
    for step in reversed(steps):
        back = step.T.tocsr()
        degrees = np.diff(back.indptr)[nodes]
        ends, nodes, degrees = (array[degrees > 0] for array in (ends, nodes, degrees))
        nodes = back.indices[back.indptr[nodes] + rng.integers(degrees, dtype=np.int32)]
    return adjacency(nodes, ends, shape)

"""Each node's centralities in an undirected graph: exact on a small one, sampled on a large one."""

from typing import NamedTuple

import igraph
import numpy as np
import scipy.sparse as sp
from scipy.sparse.linalg import eigsh

_EDGE_VISITS = 3 * 10**8  # the searches' budget: some ten seconds
_FEWEST_SOURCES = 8
_DISTANCES_PER_BLOCK = 2**20


class Centralities(NamedTuple):
    by_name: dict[str, np.ndarray]
    diameter: int  # the longest shortest path that was seen
    sources: int  # how many nodes were searched from


def centralities(links: sp.csr_array, largest: np.ndarray, seed: int) -> Centralities:
    """Normalised as NetworkX does. `largest` is the nodes of the largest component."""
    nodes = links.shape[0]
    count = min(nodes, max(_FEWEST_SOURCES, _EDGE_VISITS // (links.nnz + 8 * nodes)))
    sources = np.random.default_rng(seed).permutation(nodes)[:count]
    graph = igraph.Graph(nodes, np.column_stack(sp.triu(links).nonzero()).astype(np.int64))

    reached, total, diameter, farthest = np.zeros(nodes), np.zeros(nodes), 0, 0
    for block in np.array_split(sources, min(count, 1 + count * nodes // _DISTANCES_PER_BLOCK)):
        distances = _distances(graph, block)
        reached, total = reached + np.count_nonzero(distances, axis=0), total + distances.sum(0)
        if distances.max() > diameter:
            diameter, farthest = int(distances.max()), int(distances.max(0).argmax())
    # The far end of a long path is usually the start of the longest.
    diameter = max(diameter, int(_distances(graph, np.array([farthest])).max()))

    others = np.maximum(count - np.isin(np.arange(nodes), sources), 1)
    paths = np.array(graph.betweenness(directed=False, sources=sources.tolist()))
    by_name = {
        "degree": np.diff(links.indptr),
        "betweenness": 2 * paths * (nodes - 1) / others / max((nodes - 1) * (nodes - 2), 1),
        "closeness": reached / others * reached / np.maximum(total, 1),
        "eigenvector": _eigenvector(links, largest),
    }
    return Centralities(by_name, diameter, count)


def _distances(graph: igraph.Graph, sources: np.ndarray) -> np.ndarray:
    """Zero where there is no path."""
    return np.nan_to_num(np.array(graph.distances(sources.tolist()), float), posinf=0)


def _eigenvector(links: sp.csr_array, component: np.ndarray) -> np.ndarray:
    """Zero outside the component, as it is defined for a connected graph only."""
    values, start = np.zeros(links.shape[0]), np.ones(len(component))
    inside = links[component][:, component].astype(float)
    if inside.nnz:
        values[component] = np.abs(eigsh(inside, 1, which="LA", v0=start, tol=1e-6)[1].ravel())
    return values

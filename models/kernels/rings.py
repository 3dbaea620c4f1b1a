"""The degrees around each node, ring by ring, and the distances between two nodes' rings."""

from typing import NamedTuple

import numpy as np
from numba import njit

EDGE_BUDGET = 2**20  # a search stops before the ring that would take it past this many edges


class Rings(NamedTuple):
    """Ring k of node n is the runs from `offsets[n * layers + k]` to the next offset."""

    layers: int
    offsets: np.ndarray
    runs: np.ndarray  # [runs, 2]: a degree and how many nodes have it, by rising degree


@njit(cache=True, nogil=True)
def search_rings(
    indptr: np.ndarray,
    neighbours: np.ndarray,
    ranks: np.ndarray,
    degrees: np.ndarray,
    starts: np.ndarray,
    layers: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Each start's number of runs in each ring, and the runs. Node n has `degrees[ranks[n]]`."""
    sizes, runs, used = np.zeros((len(starts), layers), np.int64), np.empty((0, 2), np.int32), 0
    seen, queue = np.full(len(ranks), -1, np.int32), np.empty(len(ranks) + 1, np.int32)
    tally = np.zeros(len(degrees), np.int32)
    for index, start in enumerate(starts):
        seen[start], queue[0], head, tail, budget = start, start, 0, 1, EDGE_BUDGET
        for layer in range(layers):
            if used + len(degrees) > len(runs):
                runs = np.concatenate((runs, np.empty((used + len(degrees), 2), np.int32)))
            for place in range(head, tail):
                tally[ranks[queue[place]]] += 1
            for rank, count in enumerate(tally):
                if count:
                    runs[used, 0], runs[used, 1], tally[rank] = degrees[rank], count, 0
                    used, budget = used + 1, budget - degrees[rank] * count
                    sizes[index, layer] += 1
            if head == tail or budget < 0 or layer == layers - 1:
                break
            ring, head = range(head, tail), tail
            for place in ring:
                for edge in range(indptr[queue[place]], indptr[queue[place] + 1]):
                    queue[tail] = node = neighbours[edge]
                    tail += seen[node] != start
                    seen[node] = start
    return sizes, runs[:used]


@njit(error_model="numpy", fastmath=True)
def _warping_cost(first: np.ndarray, second: np.ndarray) -> float:
    """Dynamic time warping. Matching two runs costs (max / min - 1) times the longer run."""
    # Half a degree for an isolated node keeps its cost finite.
    degrees = np.maximum(second[:, 0].astype(np.float32), np.float32(0.5))
    counts, costs = second[:, 1].astype(np.float32), np.empty(len(second), np.float32)
    best = np.full(len(second), np.float32(1e30))
    for row in range(len(first)):
        degree, count = max(np.float32(first[row, 0]), np.float32(0.5)), np.float32(first[row, 1])
        for column in range(len(second)):
            gap = abs(degree - degrees[column]) / min(degree, degrees[column])
            costs[column] = gap * max(count, counts[column])
        left, diagonal = np.float32(1e30), np.float32(1e30 if row else 0)
        for column in range(len(second)):
            above = best[column]
            best[column] = left = costs[column] + min(left, min(above, diagonal))
            diagonal = above
    return best[-1]


@njit(cache=True, nogil=True)
def ring_distances(rings: Rings, pairs: np.ndarray) -> np.ndarray:
    """[pairs, layers]: the warping costs summed up to each ring; infinite once a ring is empty."""
    layers, offsets, runs = rings
    distances = np.full((len(pairs), layers), np.inf, np.float32)
    for index in range(len(pairs)):
        total = 0.0
        for layer in range(layers):
            u, v = pairs[index, 0] * layers + layer, pairs[index, 1] * layers + layer
            if offsets[u] == offsets[u + 1] or offsets[v] == offsets[v + 1]:
                break
            total += _warping_cost(
                runs[offsets[u] : offsets[u + 1]], runs[offsets[v] : offsets[v + 1]]
            )
            distances[index, layer] = total
    return distances

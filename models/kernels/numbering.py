"""Numbering the few nodes of a block, in time that does not depend on the size of the graph."""

import numpy as np
from numba import njit

ABSENT = -1


@njit(cache=True, nogil=True)
def renumber(places: np.ndarray, first: np.ndarray, others: np.ndarray) -> np.ndarray:
    """The nodes `first`, then the rest of `others`, whose entries become places in that list.

    `places` has an entry for every node, which is ABSENT before and after.
    """
    nodes, count = np.empty(len(first) + len(others), np.int64), len(first)
    for place, node in enumerate(first):
        nodes[place], places[node] = node, place
    for at, node in enumerate(others):
        if places[node] == ABSENT:
            nodes[count], places[node] = node, count
            count += 1
        others[at] = places[node]
    for node in nodes[:count]:
        places[node] = ABSENT
    return nodes[:count]

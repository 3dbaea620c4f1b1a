"""Sparse products of a signed graph's four adjacency matrices, at its own edges alone."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def masked_products(
    indptr: np.ndarray, neighbours: np.ndarray, ways: np.ndarray, pairs: np.ndarray
) -> np.ndarray:
    """For each pair (u, v), [a, b] counts the w that u reaches in way a, and v in way b.

    Bit a of an entry of `ways` stands for way a. List the pairs by u: each costs v's degree.
    """
    counts = np.zeros((len(pairs), 4, 4), np.int32)
    marks, marked = np.zeros(len(indptr) - 1, np.uint8), -1
    for pair in range(len(pairs)):
        u, v = pairs[pair, 0], pairs[pair, 1]
        if u != marked:
            if marked >= 0:
                for entry in range(indptr[marked], indptr[marked + 1]):
                    marks[neighbours[entry]] = 0
            for entry in range(indptr[u], indptr[u + 1]):
                marks[neighbours[entry]] = ways[entry]
            marked = u
        for entry in range(indptr[v], indptr[v + 1]):
            mark = marks[neighbours[entry]]
            for a in range(4 if mark else 0):
                for b in range(4):
                    counts[pair, a, b] += (mark >> a) & (ways[entry] >> b) & 1
    return counts

"""A chunk of skip-gram's corpus, and which thread may touch each node while it is trained."""

from typing import NamedTuple

import numpy as np
from numba import njit

from runner.models.kernels.sampling import below, fraction, mix
from runner.models.kernels.walks import END


class Windows(NamedTuple):
    """The token at i is predicted by each other token in `tokens[starts[i]:stops[i]]`."""

    tokens: np.ndarray
    starts: np.ndarray
    stops: np.ndarray


def edge_windows(sources: np.ndarray, destinations: np.ndarray) -> Windows:
    """Each source predicts its destination."""
    tokens = np.column_stack([sources, destinations]).astype(np.int32, copy=False).ravel()
    positions = np.arange(len(tokens), dtype=np.int32)
    return Windows(tokens, positions & ~1, positions + 1)


@njit(cache=True, nogil=True)
def walk_windows(walks: np.ndarray, keep: np.ndarray, window: int, seed: int) -> Windows:
    """As in word2vec: a node stays with chance `keep[node]`, and sees 1 to `window` each way."""
    tokens, starts, stops = np.empty((3, walks.size), np.int32)
    bits, stop = mix(seed), 0
    for walk in walks:
        start = stop
        for node in walk:
            bits += 1
            if node != END and fraction(mix(bits)) < keep[node]:
                tokens[stop] = node
                stop += 1
        for position in range(start, stop):
            bits += 1
            reach = 1 + below(mix(bits), window)
            starts[position] = max(start, position - reach)
            stops[position] = min(stop, position + reach + 1)
    return Windows(tokens[:stop], starts[:stop], stops[:stop])


class Partition(NamedTuple):
    """A division of the nodes by a hash."""

    parts: int
    salt: int


@njit
def part_of(partition: Partition, node: int) -> int:
    return (mix(partition.salt + node) >> 32) * partition.parts >> 31

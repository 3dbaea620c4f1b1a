"""Random draws inside kernels. Each is a hash of a key, so threads share no generator."""

from functools import partial
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
import torch
from numba import njit

from runner.models.kernels.threads import shared_out


def draw_seed() -> int:
    """A seed for a kernel's hash. It comes from torch, so `torch.manual_seed` governs it."""
    return int(torch.randint(2**31, ()))


@njit
def mix(key: int) -> int:
    """63 well-mixed bits (SplitMix64's finaliser). Mix the result again for the next draw."""
    bits = (np.uint64(key) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1))  # type: ignore[return-value]


@njit
def below(bits: int, count: int) -> int:
    """A whole number in [0, count), from the upper bits."""
    return min(int((bits >> 24) * 2.0**-39 * count), count - 1)


@njit
def fraction(bits: int) -> float:
    """A number in [0, 1), from the lower bits, so independent of `below`."""
    return (bits & 0xFFFFFF) * 2.0**-24


class WeightedRows(NamedTuple):
    """A sparse matrix with Walker's alias table for each row, to draw an entry in constant time."""

    indptr: np.ndarray
    columns: np.ndarray  # sorted within each row
    weights: np.ndarray  # these three are empty if all weights are equal
    thresholds: np.ndarray
    aliases: np.ndarray  # the entry to take when a fraction reaches the threshold


def weighted_rows(matrix: sp.csr_array) -> WeightedRows:
    """Every stored weight must be positive."""
    matrix = matrix if matrix.has_sorted_indices else matrix.sorted_indices()
    indptr, columns = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False)
    equal = (matrix.data == matrix.data[:1]).all()
    weights = matrix.data[: 0 if equal else None].astype(np.float64)
    rows = WeightedRows(
        indptr,
        columns,
        weights,
        np.ones(len(weights), np.float32),
        np.empty(len(weights), np.int32),
    )
    if not equal:
        _fill_aliases(rows)
    return rows


@njit(cache=True)
def _fill_aliases(rows: WeightedRows) -> None:
    for row in range(len(rows.indptr) - 1):
        start, stop = rows.indptr[row], rows.indptr[row + 1]
        mass = rows.weights[start:stop] * (
            (stop - start) / max(rows.weights[start:stop].sum(), 1e-300)
        )
        heavy = 0
        for scanned in range(len(mass)):
            # Top up a light entry from the first heavy one, which may turn light in its turn.
            light = scanned
            while mass[light] < 1 and light <= scanned:
                while heavy < len(mass) and mass[heavy] < 1:
                    heavy += 1
                if heavy == len(mass):
                    break
                rows.thresholds[start + light] = mass[light]
                rows.aliases[start + light] = start + heavy
                mass[heavy] -= 1 - mass[light]
                light = heavy


@njit(inline="always")
def draw_entry(rows: WeightedRows, row: int, bits: int) -> int:
    """The index of one of a row's entries, by weight. The row may not be empty."""
    start = rows.indptr[row]
    entry = start + below(bits, rows.indptr[row + 1] - start)
    if len(rows.thresholds) and fraction(bits) >= rows.thresholds[entry]:
        return rows.aliases[entry]
    return entry


@njit(cache=True, nogil=True)
def _draw_columns(rows: WeightedRows, seed: int, places: np.ndarray) -> np.ndarray:
    drawn, base = np.empty(len(places), np.int32), mix(seed)
    for index, place in enumerate(places):
        drawn[index] = rows.columns[draw_entry(rows, 0, mix(base + place))]
    return drawn


class Choice:
    """Draws indices in proportion to their weights, of which at least one is positive."""

    def __init__(self, weights: np.ndarray) -> None:
        self._rows = weighted_rows(sp.csr_array(weights[None]))

    def draw(self, count: int, seed: int) -> np.ndarray:
        return shared_out(
            partial(_draw_columns, self._rows, seed), np.arange(count, dtype=np.int32)
        )

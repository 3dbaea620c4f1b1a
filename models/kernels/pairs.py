"""Dot products of listed pairs of rows, and their gradients, with no row copied for each pair."""

import numpy as np
from numba import njit, prange


@njit(parallel=True, cache=True, fastmath={"reassoc", "contract"})
def dots(
    first: np.ndarray, second: np.ndarray, rows: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    out = np.empty(len(rows), np.float32)
    for pair in prange(len(rows)):
        row, column, total = rows[pair], columns[pair], np.float32(0)
        for channel in range(first.shape[1]):
            total += first[row, channel] * second[column, channel]
        out[pair] = total
    return out


@njit(parallel=True, cache=True, fastmath={"contract"})
def add_scaled(
    out: np.ndarray,
    rows: np.ndarray,
    values: np.ndarray,
    columns: np.ndarray,
    scales: np.ndarray,
    threads: int,
) -> None:
    """out[rows] += scales * values[columns]. Each thread owns a range of `out`, so none race."""
    for part in prange(threads):
        start, stop = len(out) * part // threads, len(out) * (part + 1) // threads
        for pair in range(len(rows)):
            if start <= rows[pair] < stop:
                into, taken, scale = out[rows[pair]], values[columns[pair]], scales[pair]
                for channel in range(len(into)):
                    into[channel] += scale * taken[channel]

"""Sums and dot products of messages that are the product of two rows, with none of them stored."""

import numpy as np
from numba import njit, prange

_Rows = tuple[np.ndarray, np.ndarray]  # a table, and each edge's row of it


@njit(parallel=True, cache=True, fastmath={"contract"})
def add_products(out: _Rows, first: _Rows, second: _Rows, scales: np.ndarray, threads: int) -> None:
    """out += scales * first * second. Each thread owns a range of `out`, so none race."""
    (sums, places), (a, a_rows), (b, b_rows) = out, first, second
    for part in prange(threads):
        start, stop = len(sums) * part // threads, len(sums) * (part + 1) // threads
        for edge in range(len(scales)):
            if start <= places[edge] < stop:
                into = sums[places[edge]]
                x = a[a_rows[edge]]
                y = b[b_rows[edge]]
                scale = scales[edge]
                for channel in range(len(into)):
                    into[channel] += scale * x[channel] * y[channel]


@njit(parallel=True, cache=True, fastmath={"reassoc", "contract"})
def triple_dots(first: _Rows, second: _Rows, third: _Rows) -> np.ndarray:
    (a, a_rows), (b, b_rows), (c, c_rows) = first, second, third
    out = np.empty(len(a_rows), np.float32)
    for edge in prange(len(out)):
        x, y, z, total = a[a_rows[edge]], b[b_rows[edge]], c[c_rows[edge]], np.float32(0)
        for channel in range(len(x)):
            total += x[channel] * y[channel] * z[channel]
        out[edge] = total
    return out

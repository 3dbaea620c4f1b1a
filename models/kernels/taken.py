"""Sums of a large table's rows, read where they lie and dropped out on the way."""

import numpy as np
from numba import njit, prange

from runner.models.kernels.alignment import LINE
from runner.models.kernels.dropout import keep_factors
from runner.models.kernels.lanes import load, multiply_add, prefetch, store

_AHEAD = 4  # entries


@njit(cache=True, parallel=True)
def sum_rows(
    table: np.ndarray,
    bounds: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    rate: float,
    seed: int,
    out: np.ndarray,
    threads: int,
) -> None:
    """out[i] = the weighted sum of the rows within its bounds. A row has one mask for a seed."""
    for part in prange(threads):
        receivers = range(len(out) * part // threads, len(out) * (part + 1) // threads)
        _sum_some(receivers, table, bounds, rows, weights, rate, seed, out)


@njit(error_model="numpy")
def _sum_some(
    receivers: range,
    table: np.ndarray,
    bounds: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    rate: float,
    seed: int,
    out: np.ndarray,
) -> None:
    width, values = table.shape[1], table.ravel()
    blocks, streams = -(-width // LINE), load(np.arange(LINE).astype(np.float32), 0, LINE)
    total, last = np.empty(blocks * LINE, np.float32), np.zeros(blocks * LINE, np.float32)
    for i in receivers:
        total[:] = 0
        for at in range(bounds[i], bounds[i + 1]):
            coming = rows[min(at + _AHEAD, len(rows) - 1)] * width // LINE
            for line in range(coming, coming + min(blocks + 1, LINE)):
                prefetch(table, line, LINE)
            # A row's last block runs into the next row, unless the table ends first.
            row, weight = values[rows[at] * width :], weights[at]
            if len(row) < len(last):
                for channel in range(width):  # a slice would take seconds to compile
                    last[channel] = row[channel]
                row = last
            for block in range(blocks):
                value = load(row, block, LINE)
                if rate:
                    value = value * keep_factors(rows[at], block, streams, rate, seed)
                store(total, block, multiply_add(weight, value, load(total, block, LINE)))
        for channel in range(width):
            out[i, channel] = total[channel]

"""Dropout masks from a hash, many times faster than drawing them from torch's generator."""

from typing import Any

import numpy as np
from numba import njit, prange

from runner.models.kernels.lanes import if_greater, load, store, uniform

_WIDTH = 16


@njit
def keep_factors(row: int, column: int, streams: Any, rate: float, seed: int) -> Any:
    """0 with probability `rate`, else 1 / (1 - rate). The same arguments give the same answer."""
    key = seed + row * 0x2C1B3C6D + column * 0x297A2D39
    return if_greater(rate, uniform(key, streams), 0.0, 1 / (1 - rate))


@njit(cache=True, parallel=True, error_model="numpy")
def drop(out: np.ndarray, x: np.ndarray, rate: float, seed: int, threads: int) -> None:
    """Write a flat array times its keep factors."""
    whole = len(x) // _WIDTH
    if threads == 1:
        _drop_blocks(out, x, 0, whole, rate, seed)
    else:
        for part in prange(threads):
            _drop_blocks(out, x, whole * part // threads, whole * (part + 1) // threads, rate, seed)
    factors, odd = np.empty(_WIDTH, np.float32), whole * _WIDTH
    store(factors, 0, keep_factors(whole, 0, _streams(), rate, seed))
    for at in range(odd, len(x)):
        out[at] = x[at] * factors[at - odd]


@njit(error_model="numpy")
def _drop_blocks(
    out: np.ndarray, x: np.ndarray, first: int, stop: int, rate: float, seed: int
) -> None:
    streams = _streams()
    for block in range(first, stop):
        store(out, block, load(x, block, _WIDTH) * keep_factors(block, 0, streams, rate, seed))


@njit
def _streams() -> Any:
    return load(np.arange(_WIDTH).astype(np.float32), 0, _WIDTH)

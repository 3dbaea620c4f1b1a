"""Dropout masks from a hash, many times faster than drawing them from torch's generator."""

from typing import Any

import numpy as np
from numba import njit

from runner.models.kernels.lanes import if_greater, load, store, uniform

_WIDTH = 16


@njit
def keep_factors(row: int, column: int, streams: Any, rate: float, seed: int) -> Any:
    """0 with probability `rate`, else 1 / (1 - rate). The same arguments give the same answer."""
    key = seed + row * 0x2C1B3C6D + column * 0x297A2D39
    return if_greater(rate, uniform(key, streams), 0.0, 1 / (1 - rate))


@njit(cache=True, error_model="numpy")
def fill_mask(mask: np.ndarray, rate: float, seed: int) -> None:
    """Fill a flat array, whose length is `padded_size` of something, with keep factors."""
    streams = load(np.arange(_WIDTH).astype(np.float32), 0, _WIDTH)
    for block in range(len(mask) // _WIDTH):
        store(mask, block, keep_factors(block, 0, streams, rate, seed))


def padded_size(size: int) -> int:
    return size + -size % _WIDTH

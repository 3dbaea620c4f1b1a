"""A GRU's gates in one pass, where torch takes ten. The state's width is a multiple of LINE.

`from_input` and `from_state` hold a row's reset, update and candidate terms side by side.
"""

from typing import Any

import numpy as np
from numba import njit

from runner.models.kernels.alignment import LINE
from runner.models.kernels.lanes import load, sigmoid, store


@njit
def _gates(from_input: np.ndarray, from_state: np.ndarray, at: int, blocks: int) -> Any:
    """Reset, update, the state's term of the candidate, and the candidate."""
    reset = sigmoid(load(from_input, at, LINE) + load(from_state, at, LINE))
    update = sigmoid(load(from_input, at + blocks, LINE) + load(from_state, at + blocks, LINE))
    recalled = load(from_state, at + 2 * blocks, LINE)
    total = load(from_input, at + 2 * blocks, LINE) + reset * recalled
    return reset, update, recalled, 2.0 * sigmoid(2.0 * total) - 1.0


@njit(cache=True)
def forward(from_input: np.ndarray, from_state: np.ndarray, h: np.ndarray, out: np.ndarray) -> None:
    blocks = h.shape[1] // LINE
    for row in range(len(h)):
        for own in range(row * blocks, (row + 1) * blocks):
            _, update, _, new = _gates(from_input, from_state, own + 2 * row * blocks, blocks)
            store(out, own, new + update * (load(h, own, LINE) - new))


@njit(cache=True)
def backward(
    from_input: np.ndarray,
    from_state: np.ndarray,
    h: np.ndarray,
    grad: np.ndarray,
    by_input: np.ndarray,
    by_state: np.ndarray,
    by_h: np.ndarray,
) -> None:
    blocks = h.shape[1] // LINE
    for row in range(len(h)):
        for own in range(row * blocks, (row + 1) * blocks):
            at, upstream = own + 2 * row * blocks, load(grad, own, LINE)
            reset, update, recalled, new = _gates(from_input, from_state, at, blocks)
            by_total = upstream * (1.0 - update) * (1.0 - new * new)
            by_reset = by_total * recalled * reset * (1.0 - reset)
            by_update = upstream * (load(h, own, LINE) - new) * update * (1.0 - update)
            for table, last in (by_input, by_total), (by_state, by_total * reset):
                store(table, at, by_reset)
                store(table, at + blocks, by_update)
                store(table, at + 2 * blocks, last)
            store(by_h, own, upstream * update)

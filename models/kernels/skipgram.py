"""Stochastic gradient descent on the sum of -log sigmoid(sign * input . output).

A window's inputs all meet the same group of outputs, so a step is three small matrix products,
with a block of each of the group's rows in registers. Tables are [rows, blocks * BLOCK].
"""

from typing import Any

import numpy as np
from numba import njit
from numba.cpython.unsafe.tuple import tuple_setitem

from runner.models.kernels.lanes import (
    concatenate,
    load,
    multiply_add,
    prefetch,
    sigmoid,
    store,
    sum_groups,
    zeros,
)
from runner.models.kernels.targets import GROUP, SLOTS, Targets
from runner.models.kernels.windows import Partition, Windows, part_of

BLOCK = 16
_LOOK_AHEAD = 2
_LOSS_EVERY = 17  # the loss is only reported, so a sample of it is enough


@njit
def _for_each_slot(value: Any) -> Any:
    return value, value, value, value, value, value


@njit
def _pair_sums(first: Any, second: Any) -> Any:
    return sum_groups(concatenate(first, second), 2)


@njit
def _sum_each(vectors: Any) -> Any:
    """The sums of a group's vectors, as the first lanes of one."""
    a, b, c, d, e, f = vectors
    front = _pair_sums(_pair_sums(a, b), _pair_sums(c, d))
    return sum_groups(_pair_sums(front, _pair_sums(_pair_sums(e, f), zeros(BLOCK))), 2)


@njit(inline="always")
def _dots(inputs: np.ndarray, outputs: np.ndarray, first: int, held: Any, blocks: int) -> Any:
    products = _for_each_slot(zeros(BLOCK))
    for block in range(blocks):
        x = load(inputs, first + block, BLOCK)
        for slot in range(GROUP):
            y = load(outputs, held[slot] + block, BLOCK)
            products = tuple_setitem(products, slot, multiply_add(x, y, products[slot]))
    return _sum_each(products)


@njit(inline="always")
def _update_block(
    inputs: np.ndarray,
    outputs: np.ndarray,
    batch: np.ndarray,
    size: int,
    held: Any,
    steps: np.ndarray,
    block: int,
) -> None:
    ys = changes = _for_each_slot(zeros(BLOCK))
    for slot in range(GROUP):
        ys = tuple_setitem(ys, slot, load(outputs, held[slot] + block, BLOCK))
    for index in range(size):
        x = moved = load(inputs, batch[index] + block, BLOCK)
        for slot in range(GROUP):
            step = steps[index * SLOTS + slot]
            changes = tuple_setitem(changes, slot, multiply_add(step, x, changes[slot]))
            moved = multiply_add(step, ys[slot], moved)
        store(inputs, batch[index] + block, moved)
    # Read again, as a row may be in the group twice.
    for slot in range(GROUP):
        store(outputs, held[slot] + block, load(outputs, held[slot] + block, BLOCK) + changes[slot])


@njit(cache=True, nogil=True, error_model="numpy")
def train(
    inputs: np.ndarray,
    outputs: np.ndarray,
    windows: Windows,
    targets: Targets,
    partition: Partition,
    part: int,
    rate: float,
) -> tuple[float, int]:
    """Train the targets against this part's inputs. Returns a sum of losses, and its terms."""
    tokens, starts, stops = windows
    positions, rows, signs = targets
    blocks = inputs.shape[1] // BLOCK

    # This part's tokens, as their rows' first blocks, and how many come before each position.
    own, before = np.empty(len(tokens) + 1, np.int64), np.zeros(len(tokens) + 1, np.int32)
    widest = 0
    for position, token in enumerate(tokens):
        own[before[position]] = token * blocks
        before[position + 1] = before[position] + (part_of(partition, token) == part)
        widest = max(widest, stops[position] - starts[position])
    batch, steps = np.empty(widest, np.int64), np.empty(widest * SLOTS, np.float32)

    loss, terms, fetched = 0.0, 0, 0
    for group, position in enumerate(positions):
        ahead = min(group + _LOOK_AHEAD, len(positions) - 1)
        first, last = before[starts[positions[ahead]]], before[stops[positions[ahead]]]
        for block in range(blocks if first < last else 0):
            for slot in range(GROUP):
                prefetch(outputs, rows[ahead, slot] * blocks + block, BLOCK)
        for index in range(max(first, fetched), last):
            for block in range(blocks):
                prefetch(inputs, own[index] + block, BLOCK)
        fetched = max(fetched, last)

        first, itself = before[starts[position]], before[position]
        skipped = before[position + 1] - itself
        size = before[stops[position]] - first - skipped
        if not size:
            continue
        held = _for_each_slot(blocks)
        for slot in range(GROUP):
            held = tuple_setitem(held, slot, rows[group, slot] * blocks)
        for index in range(size):
            batch[index] = own[first + index + skipped * (first + index >= itself)]
            store(steps, index, _dots(inputs, outputs, batch[index], held, blocks))

        for slot in range(GROUP if group % _LOSS_EVERY == 0 else 0):
            if signs[group, slot]:
                loss += np.logaddexp(0.0, -signs[group, slot] * steps[slot])
                terms += 1
        sign = load(signs, group, SLOTS)
        for index in range(size):
            store(steps, index, sign * rate * sigmoid(0.0 - sign * load(steps, index, SLOTS)))
        for block in range(blocks):
            _update_block(inputs, outputs, batch, size, held, steps, block)
    return loss, terms

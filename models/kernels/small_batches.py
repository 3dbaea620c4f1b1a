"""Steps on a few thousand rows, where calling DGL or torch and waking threads cost most.

Every table's width is a multiple of BLOCK.
"""

from typing import Any

import numpy as np
from numba import njit

from runner.models.kernels.alignment import LINE, aligned
from runner.models.kernels.lanes import if_greater, load, maximum, multiply_add, store, zeros

BLOCK = 16


@njit
def _table(rows: int, width: int) -> np.ndarray:
    return aligned(np.empty(rows * width + LINE, np.float32), rows, width)


@njit(inline="always")
def _add(table: np.ndarray, block: int, value: Any) -> None:
    store(table, block, load(table, block, BLOCK) + value)


@njit(cache=True)
def gather(x: np.ndarray, bounds: np.ndarray, members: np.ndarray, with_self: bool) -> np.ndarray:
    """Row i is the sum of the rows of x that `members[bounds[i] : bounds[i + 1]]` lists."""
    out, blocks = _table(len(bounds) - 1, x.shape[1]), x.shape[1] // BLOCK
    for row in range(len(out)):
        for block in range(blocks):
            total = load(x, row * blocks + block, BLOCK) if with_self else zeros(BLOCK)
            for at in range(bounds[row], bounds[row + 1]):
                total = total + load(x, members[at] * blocks + block, BLOCK)
            store(out, row * blocks + block, total)
    return out


@njit(cache=True)
def scatter(
    x: np.ndarray, bounds: np.ndarray, members: np.ndarray, with_self: bool, rows: int
) -> np.ndarray:
    """The transpose of `gather`, into this many rows."""
    out, blocks = _table(rows, x.shape[1]), x.shape[1] // BLOCK
    for at in range(rows * blocks):
        store(out, at, load(x, at, BLOCK) if with_self else zeros(BLOCK))
    for row in range(len(x)):
        for at in range(bounds[row], bounds[row + 1]):
            for block in range(blocks):
                _add(out, members[at] * blocks + block, load(x, row * blocks + block, BLOCK))
    return out


@njit(cache=True)
def normalise(
    x: np.ndarray, affine: tuple[np.ndarray, np.ndarray], running: tuple[np.ndarray, np.ndarray],
    momentum: float, epsilon: float,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    """ReLU of batch normalisation, and its statistics. It moves the running ones."""
    (weight, bias), (means, variances), blocks = affine, running, x.shape[1] // BLOCK
    out, sums = _table(*x.shape), _table(4, x.shape[1])
    mean, scale, factor, shift = sums[0], sums[1], sums[2], sums[3]
    sums[:] = 0
    # Sums of gaps from the first row, which is near enough to the mean to keep their digits.
    for row in range(len(x)):
        for block in range(blocks):
            gap = load(x, row * blocks + block, BLOCK) - load(x, block, BLOCK)
            _add(mean, block, gap)
            _add(scale, block, gap * gap)
    for channel in range(len(bias)):
        gap = mean[channel] / len(x)
        variance = max(0.0, scale[channel] / len(x) - gap * gap)
        mean[channel], scale[channel] = x[0, channel] + gap, 1 / np.sqrt(variance + epsilon)
        factor[channel], shift[channel] = scale[channel] * weight[channel], bias[channel]
        means[channel] += momentum * (mean[channel] - means[channel])
        variances[channel] += momentum * (variance * len(x) / (len(x) - 1) - variances[channel])
    for row in range(len(x)):
        for block in range(blocks):
            centred = load(x, row * blocks + block, BLOCK) - load(mean, block, BLOCK)
            value = multiply_add(centred, load(factor, block, BLOCK), load(shift, block, BLOCK))
            store(out, row * blocks + block, maximum(0.0, value))
    return out, sums


@njit(inline="always")
def _passed(grad: np.ndarray, x: np.ndarray, statistics: np.ndarray, row: int, block: int) -> Any:
    """The gradient that ReLU lets through, and the centred input."""
    blocks = x.shape[1] // BLOCK
    centred = load(x, row * blocks + block, BLOCK) - load(statistics, block, BLOCK)
    factor = load(statistics, 2 * blocks + block, BLOCK)
    shift = load(statistics, 3 * blocks + block, BLOCK)
    value = multiply_add(centred, factor, shift)
    return if_greater(value, 0.0, load(grad, row * blocks + block, BLOCK), 0.0), centred


@njit(cache=True)
def normalise_backward(
    grad: np.ndarray, x: np.ndarray, statistics: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The gradients of x, of the weight and of the bias."""
    by_x, sums, blocks = _table(*x.shape), _table(2, x.shape[1]), x.shape[1] // BLOCK
    (total, along), (scale, factor) = (sums[0], sums[1]), (statistics[1], statistics[2])
    sums[:] = 0
    for row in range(len(x)):
        for block in range(blocks):
            passed, centred = _passed(grad, x, statistics, row, block)
            _add(total, block, passed)
            _add(along, block, passed * centred)
    by_weight, by_bias = along * scale, total.copy()
    total /= len(x)
    along *= scale * scale / np.float32(len(x))
    for row in range(len(x)):
        for block in range(blocks):
            passed, centred = _passed(grad, x, statistics, row, block)
            offset = multiply_add(load(along, block, BLOCK), centred, load(total, block, BLOCK))
            store(by_x, row * blocks + block, (passed - offset) * load(factor, block, BLOCK))
    return by_x, by_weight, by_bias

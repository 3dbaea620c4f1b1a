"""Steps on a few thousand rows, where calling DGL or torch and waking threads cost most.

Every table's width is a multiple of BLOCK.
"""

import numpy as np
from numba import njit

from runner.models.kernels.lanes import if_greater, load, maximum, multiply_add, store, zeros

BLOCK = 16


@njit(cache=True)
def gather(x: np.ndarray, bounds: np.ndarray, members: np.ndarray, with_self: bool) -> np.ndarray:
    """Row i is the sum of the rows of x that `members[bounds[i] : bounds[i + 1]]` lists."""
    out, blocks = np.empty((len(bounds) - 1, x.shape[1]), np.float32), x.shape[1] // BLOCK
    for row in range(len(out)):
        for block in range(blocks):
            total = load(x, row * blocks + block, BLOCK) if with_self else zeros(BLOCK)
            for at in range(bounds[row], bounds[row + 1]):
                total = total + load(x, members[at] * blocks + block, BLOCK)
            store(out, row * blocks + block, total)
    return out


@njit(cache=True)
def scatter(out: np.ndarray, x: np.ndarray, bounds: np.ndarray, members: np.ndarray) -> None:
    """Add each row of x to its members' rows of `out`."""
    blocks = x.shape[1] // BLOCK
    for row in range(len(x)):
        for at in range(bounds[row], bounds[row + 1]):
            for block in range(blocks):
                into = members[at] * blocks + block
                store(out, into, load(out, into, BLOCK) + load(x, row * blocks + block, BLOCK))


@njit(cache=True)
def normalise(
    x: np.ndarray, affine: tuple[np.ndarray, np.ndarray], running: tuple[np.ndarray, np.ndarray],
    momentum: float, epsilon: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:  # fmt: skip
    """ReLU of batch normalisation, the means and 1 / sd. It moves the running statistics."""
    (weight, bias), (means, variances), blocks = affine, running, x.shape[1] // BLOCK
    out, mean, variance = np.empty_like(x), np.empty_like(bias), np.empty_like(bias)
    for block in range(blocks):
        total = squares = zeros(BLOCK)
        for row in range(len(x)):
            total = total + load(x, row * blocks + block, BLOCK)
        centre = total / float(len(x))
        for row in range(len(x)):
            gap = load(x, row * blocks + block, BLOCK) - centre
            squares = multiply_add(gap, gap, squares)
        store(mean, block, centre)
        store(variance, block, squares / float(len(x)))
    means += momentum * (mean - means)
    variances += momentum * (variance * len(x) / (len(x) - 1) - variances)
    scale = (1 / np.sqrt(variance + epsilon)).astype(np.float32)
    factor = scale * weight
    for row in range(len(x)):
        for block in range(blocks):
            gap = load(x, row * blocks + block, BLOCK) - load(mean, block, BLOCK)
            value = multiply_add(gap, load(factor, block, BLOCK), load(bias, block, BLOCK))
            store(out, row * blocks + block, maximum(0.0, value))
    return out, mean, scale


@njit(cache=True)
def normalise_backward(
    grad: np.ndarray, x: np.ndarray, weight: np.ndarray, out: np.ndarray, mean: np.ndarray,
    scale: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:  # fmt: skip
    """The gradients of x, of the weight and of the bias."""
    by_x, by_weight, by_bias = np.empty_like(x), np.empty_like(weight), np.empty_like(weight)
    blocks = x.shape[1] // BLOCK
    for block in range(blocks):
        centre, inverse_sd = load(mean, block, BLOCK), load(scale, block, BLOCK)
        total = along = zeros(BLOCK)
        for at in range(block, len(x) * blocks, blocks):
            passed = if_greater(load(out, at, BLOCK), 0.0, load(grad, at, BLOCK), 0.0)
            store(by_x, at, passed)
            total, along = total + passed, multiply_add(passed, load(x, at, BLOCK) - centre, along)
        store(by_bias, block, total)
        store(by_weight, block, along * inverse_sd)
        shift, slope = total / float(len(x)), along * inverse_sd * inverse_sd / float(len(x))
        factor = inverse_sd * load(weight, block, BLOCK)
        for at in range(block, len(x) * blocks, blocks):
            offset = multiply_add(slope, load(x, at, BLOCK) - centre, shift)
            store(by_x, at, (load(by_x, at, BLOCK) - offset) * factor)
    return by_x, by_weight, by_bias

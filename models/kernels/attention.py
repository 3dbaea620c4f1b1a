"""Graph attention in one pass over the edges, storing nothing per edge.

    alpha_ij = softmax over j of LeakyReLU(source_j + target_i)
    out_i    = sum over j of alpha_ij * keep_ij * values_j

The backward pass recomputes alpha from per-node terms and the dropout factor from a hash of the
edge. Work is done in tiles of `SLOTS` heads by `CHANNELS` channels, so one compiled kernel serves
every shape: per-head arrays are [nodes, tiles * SLOTS] and the others have CHANNELS more values
for each of those. Each thread owns a range of rows, so results do not depend on the thread count.
"""

from typing import Any, NamedTuple

import numpy as np
from numba import njit, prange

from runner.models.kernels.dropout import keep_factors
from runner.models.kernels.lanes import (
    exp,
    if_greater,
    load,
    maximum,
    multiply_add,
    repeat,
    store,
    sum_groups,
    zeros,
)

SLOTS = 8
CHANNELS = 8
_TILE = SLOTS * CHANNELS
NEGATIVE_SLOPE = 0.2


class Softmax(NamedTuple):
    """All that is needed to recompute the attention and dropout of any edge."""

    source: np.ndarray
    target: np.ndarray
    peak: np.ndarray  # each target's largest logit; written by `forward`
    scale: np.ndarray  # 1 / each target's sum of exp(logit - peak); written by `forward`
    heads: np.ndarray  # the head in each slot: the slots of one head share its dropout
    dropout: float
    seed: int


class Gradients(NamedTuple):
    values: np.ndarray
    source: np.ndarray
    target: np.ndarray


def row_ranges(indptr: np.ndarray, parts: int) -> np.ndarray:
    """The boundaries of `parts` ranges of rows with about as many edges each."""
    bounds = np.searchsorted(indptr, np.arange(parts + 1) * int(indptr[-1]) // parts)
    bounds[-1] = len(indptr) - 1
    return bounds


@njit
def _leaky_relu(logit: Any) -> tuple[Any, Any]:
    """The value and the slope."""
    slope = if_greater(logit, 0.0, 1.0, NEGATIVE_SLOPE)
    return logit * slope, slope


@njit(error_model="numpy")
def _forward_rows(
    rows: range,
    indptr: np.ndarray,
    sources: np.ndarray,
    softmax: Softmax,
    values: np.ndarray,
    out: np.ndarray,
    by_target: np.ndarray,
) -> None:
    tiles = len(softmax.heads) // SLOTS
    training = by_target.size > 0
    for i in rows:
        edges = range(np.uintp(indptr[i]), np.uintp(indptr[i + 1]))
        for tile in range(tiles):
            here = i * tiles + tile
            heads, target = load(softmax.heads, tile, SLOTS), load(softmax.target, here, SLOTS)
            top = zeros(SLOTS) - np.inf
            for edge in edges:
                top = maximum(top, load(softmax.source, sources[edge] * tiles + tile, SLOTS))
            peak, _ = _leaky_relu(top + target)

            total, sloped_total = zeros(SLOTS), zeros(SLOTS)
            mixed, sloped = zeros(_TILE), zeros(_TILE)
            for edge in edges:
                j = sources[edge]
                logit, slope = _leaky_relu(load(softmax.source, j * tiles + tile, SLOTS) + target)
                weight = kept = exp(logit - peak)
                if softmax.dropout > 0:
                    kept = weight * keep_factors(i, j, heads, softmax.dropout, softmax.seed)
                value = load(values, j * tiles + tile, _TILE)
                total = total + weight
                mixed = multiply_add(repeat(kept, CHANNELS), value, mixed)
                if training:
                    sloped_total = multiply_add(weight, slope, sloped_total)
                    sloped = multiply_add(repeat(kept * slope, CHANNELS), value, sloped)

            # The peak's own weight is 1, so only a row with no edges has a smaller total.
            scale = 1.0 / maximum(1.0, total)
            mixed = mixed * repeat(scale, CHANNELS)
            store(out, here, mixed)
            store(softmax.peak, here, peak)
            store(softmax.scale, here, scale)
            if training:
                centred = sloped - mixed * repeat(sloped_total, CHANNELS)
                store(by_target, here, centred * repeat(scale, CHANNELS))


@njit(parallel=True, cache=True)
def forward(
    bounds: np.ndarray,
    indptr: np.ndarray,
    sources: np.ndarray,
    softmax: Softmax,
    values: np.ndarray,
    out: np.ndarray,
    by_target: np.ndarray,
) -> None:
    """Write `out` and, unless it is empty, `by_target`: d out_i / d target_i."""
    for part in prange(len(bounds) - 1):
        rows = range(bounds[part], bounds[part + 1])
        _forward_rows(rows, indptr, sources, softmax, values, out, by_target)


@njit
def _dot_per_slot(left: Any, right: Any) -> Any:
    return sum_groups(left * right, CHANNELS)


@njit(error_model="numpy")
def _backward_rows(
    rows: range,
    indptr: np.ndarray,
    targets: np.ndarray,
    softmax: Softmax,
    values: np.ndarray,
    grad: np.ndarray,
    grad_dot_out: np.ndarray,
    result: Gradients,
) -> None:
    tiles = len(softmax.heads) // SLOTS
    for j in rows:
        for tile in range(tiles):
            here = j * tiles + tile
            heads, source = load(softmax.heads, tile, SLOTS), load(softmax.source, here, SLOTS)
            plain, sloped, offset = zeros(_TILE), zeros(_TILE), zeros(SLOTS)
            for edge in range(np.uintp(indptr[j]), np.uintp(indptr[j + 1])):
                i = targets[edge]
                there = i * tiles + tile
                logit, slope = _leaky_relu(source + load(softmax.target, there, SLOTS))
                weight = exp(logit - load(softmax.peak, there, SLOTS))
                alpha = kept = weight * load(softmax.scale, there, SLOTS)
                if softmax.dropout > 0:
                    kept = alpha * keep_factors(i, j, heads, softmax.dropout, softmax.seed)
                upstream = load(grad, there, _TILE)
                plain = multiply_add(repeat(kept, CHANNELS), upstream, plain)
                sloped = multiply_add(repeat(kept * slope, CHANNELS), upstream, sloped)
                offset = multiply_add(alpha * slope, load(grad_dot_out, there, SLOTS), offset)
            store(result.values, here, plain)
            store(result.source, here, _dot_per_slot(sloped, load(values, here, _TILE)) - offset)


@njit(parallel=True, cache=True)
def backward(
    bounds: np.ndarray,
    indptr: np.ndarray,
    targets: np.ndarray,
    softmax: Softmax,
    values: np.ndarray,
    out: np.ndarray,
    by_target: np.ndarray,
    grad: np.ndarray,
    result: Gradients,
) -> None:
    """Write `result`, from `forward`'s arrays, the gradient of `out` and the edges by source."""
    grad_dot_out = np.empty_like(result.target)
    for here in range(grad.size // _TILE):
        upstream = load(grad, here, _TILE)
        store(grad_dot_out, here, _dot_per_slot(upstream, load(out, here, _TILE)))
        store(result.target, here, _dot_per_slot(upstream, load(by_target, here, _TILE)))
    for part in prange(len(bounds) - 1):
        rows = range(bounds[part], bounds[part + 1])
        _backward_rows(rows, indptr, targets, softmax, values, grad, grad_dot_out, result)

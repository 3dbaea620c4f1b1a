"""The output rows that each token asks its window to score high or low.

Negative sampling and hierarchical softmax differ in nothing else.
"""

from typing import NamedTuple

import numpy as np
from numba import njit

from runner.models.kernels.windows import Partition, Windows, part_of

GROUP = 6  # rows that the training kernel holds in registers: a token and five negatives
SLOTS = 8  # GROUP, padded to a vector's width


class Targets(NamedTuple):
    """Groups of output rows, each for the token at a position."""

    positions: np.ndarray
    rows: np.ndarray  # [groups, GROUP]
    signs: np.ndarray  # [groups, SLOTS]: 1 or -1, or 0 for padding, whose row is also the part's


@njit
def _blank_targets(count: int) -> Targets:
    rows, signs = np.empty((count, GROUP), np.int32), np.zeros((count, SLOTS), np.float32)
    return Targets(np.empty(count, np.int32), rows, signs)


@njit(cache=True, nogil=True)
def sampled_targets(
    windows: Windows,
    noise: np.ndarray,
    stops: np.ndarray,
    negatives: int,
    partition: Partition,
    part: int,
) -> Targets:
    """Each token of this part, with negatives from the part's share of the `noise` of its kind.

    The nodes of kind k end at `stops[k]`, and `noise` lists one kind after another.
    """
    pool, pooled, kind = np.empty(len(noise) + 1, np.int32), 0, 0
    bounds = np.zeros(len(stops) + 1, np.int64)
    for node in noise:
        while node >= stops[kind]:
            kind += 1
            bounds[kind] = pooled
        pool[pooled] = node
        pooled += part_of(partition, node) == part
    bounds[kind + 1 :] = pooled
    positions, count = np.empty(len(windows.tokens) + 1, np.int32), 0
    for position, token in enumerate(windows.tokens):
        positions[count] = position
        has_window = windows.stops[position] - windows.starts[position] > 1
        count += has_window & (part_of(partition, token) == part)

    groups = negatives // GROUP + 1
    targets, places = _blank_targets(count * groups), bounds[:-1].copy()
    for index in range(count):
        token, kind = windows.tokens[positions[index]], 0
        while token >= stops[kind]:
            kind += 1
        first, used, last = bounds[kind], places[kind], bounds[kind + 1]
        for group in range(index * groups, (index + 1) * groups):
            targets.positions[group] = positions[index]
            for slot in range(GROUP):
                row, rank = token, (group - index * groups) * GROUP + slot
                if 0 < rank <= negatives and first < last:
                    row, used = pool[used], used + 1 if used + 1 < last else first
                targets.rows[group, slot] = row
                targets.signs[group, slot] = (rank == 0) - (row != token)
        places[kind] = used
    return targets


class Paths(NamedTuple):
    """Each node's path from the root of a binary tree, cut into groups of inner nodes."""

    offsets: np.ndarray  # node n has the groups from offsets[n] to offsets[n + 1]
    rows: np.ndarray
    signs: np.ndarray  # which way the path turns


@njit(cache=True)
def huffman_paths(counts: np.ndarray, rising: np.ndarray) -> Paths:
    """`rising` orders the nodes by count. Inner nodes are numbered as they form: the root last."""
    leaves = len(counts)
    totals = np.full(2 * leaves - 1, np.inf)
    parents, turns = np.empty(len(totals), np.int32), np.empty(len(totals), np.int8)
    leaf, inner = 0, leaves
    for parent in range(leaves, len(totals)):
        total = 0.0
        for turn in 1, -1:
            if leaf < leaves and counts[rising[leaf]] <= totals[inner]:
                child, weight, leaf = int(rising[leaf]), counts[rising[leaf]], leaf + 1
            else:
                child, weight, inner = inner, totals[inner], inner + 1
            parents[child], turns[child] = parent, turn
            total += weight
        totals[parent] = total

    depths = np.zeros(len(totals), np.int64)
    for node in range(len(totals) - 2, -1, -1):
        depths[node] = depths[parents[node]] + 1
    offsets = np.zeros(leaves + 1, np.int64)
    for node in range(leaves):
        offsets[node + 1] = offsets[node] + (depths[node] + GROUP - 1) // GROUP
    rows = np.empty((offsets[-1], GROUP), np.int32)
    signs = np.zeros(rows.shape, np.int8)
    for node in range(leaves):
        child = node
        for depth in range(depths[node] - 1, -1, -1):
            group, slot = offsets[node] + depth // GROUP, depth % GROUP
            if child == node:
                rows[group] = parents[child]
            rows[group, slot], signs[group, slot] = parents[child], turns[child]
            child = parents[child]
    return Paths(offsets, rows - np.int32(leaves), signs)


@njit(cache=True, nogil=True)
def path_targets(windows: Windows, paths: Paths, owners: np.ndarray, part: int) -> Targets:
    """The groups on the tokens' paths that `owners` gives to this part."""
    most = 1
    for token in windows.tokens:
        most += paths.offsets[token + 1] - paths.offsets[token]
    positions, groups = np.empty((2, most), np.int32)
    count = 0
    for position, token in enumerate(windows.tokens):
        for group in range(paths.offsets[token], paths.offsets[token + 1]):
            positions[count], groups[count] = position, group
            count += owners[group] == part
    targets = _blank_targets(count)
    for index in range(count):
        targets.positions[index] = positions[index]
        for slot in range(GROUP):
            targets.rows[index, slot] = paths.rows[groups[index], slot]
            targets.signs[index, slot] = paths.signs[groups[index], slot]
    return targets

"""The skip-gram engine against autograd on its loss, and the rules that keep threads apart."""

import heapq
from itertools import product

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from runner.models.embedding import skipgram
from runner.models.kernels import skipgram as kernel
from runner.models.kernels.targets import huffman_paths
from runner.models.kernels.windows import Partition, edge_windows, part_of, walk_windows

NODES = 150
COUNTS = np.arange(1, NODES + 1) ** 2
OUTPUTS = {
    "2 negatives": lambda: skipgram.NegativeSampling(COUNTS, 2),
    "5 negatives": lambda: skipgram.NegativeSampling(COUNTS, 5),
    "13 negatives": lambda: skipgram.NegativeSampling(COUNTS, 13),
    "hierarchical": lambda: skipgram.HierarchicalSoftmax(COUNTS, np.arange(NODES)),
}


def some_windows(walks=6):
    rows = np.random.default_rng(0).integers(NODES, size=(walks, 12), dtype=np.int32)
    return walk_windows(rows, np.ones(NODES, np.float32), 4, 0)


def terms(targets):
    """(position, output row, sign) for each prediction."""
    group, slot = np.nonzero(targets.signs)
    return targets.positions[group], targets.rows[group, slot], targets.signs[group, slot]


@pytest.mark.parametrize("parts", [1, 3])
@pytest.mark.parametrize("outputs", OUTPUTS)
def test_a_small_step_follows_the_gradient(outputs, parts):
    windows, partition, rate = some_windows(), Partition(parts, 7), 1e-4
    tables = np.random.default_rng(1).normal(0, 0.3, (2, NODES, 48)).astype(np.float32)
    start = torch.tensor(tables, dtype=torch.float64, requires_grad=True)
    loss = 0
    for targets in map(OUTPUTS[outputs]().targets(windows, partition), range(parts)):
        for part in range(parts):
            kernel.train(*tables, windows, targets, partition, part, rate)
        for position, row, sign in zip(*terms(targets), strict=True):
            around = np.r_[
                windows.starts[position] : position, position + 1 : windows.stops[position]
            ]
            scores = start[0, windows.tokens[around]] @ start[1, row]
            loss -= functional.logsigmoid(sign * scores).sum()
    loss.backward()
    step = (start.detach() - torch.from_numpy(tables)) / rate
    torch.testing.assert_close(step, start.grad, rtol=0.02, atol=0.03)


@pytest.mark.parametrize("negatives", [1, 5, 6, 13])
def test_each_token_is_one_positive_among_negatives_drawn_by_count(negatives):
    windows, partition = some_windows(2000), Partition(3, 7)
    by_part = map(
        skipgram.NegativeSampling(COUNTS, negatives).targets(windows, partition), range(3)
    )
    positions, rows, signs = map(np.concatenate, zip(*map(terms, by_part), strict=True))
    assert sorted(positions[signs > 0]) == list(range(len(windows.tokens)))
    assert ((rows == windows.tokens[positions]) == (signs > 0)).all()
    by_third = np.bincount(rows[signs < 0] * 3 // NODES) / (negatives * len(windows.tokens))
    expected = (COUNTS**0.75).reshape(3, -1).sum(1)
    assert by_third == pytest.approx(expected / expected.sum(), abs=0.02)


def test_an_edges_source_alone_predicts_its_destination():
    tables = np.full((2, 3, 16), 0.1, np.float32)
    windows, partition = edge_windows(np.array([0]), np.array([1])), Partition(1, 0)
    targets = skipgram.NegativeSampling(np.array([0, 0, 1]), 1).targets(windows, partition)(0)
    kernel.train(tables[0], tables[1], windows, targets, partition, 0, 0.1)
    assert np.sign(tables[..., 0] - np.float32(0.1)).tolist() == [[-1, 0, 0], [0, 1, -1]]


@given(st.lists(st.integers(1, 10**6), min_size=2, max_size=200))
def test_huffman_paths_are_a_shortest_code_whose_chances_sum_to_one(counts):
    paths = huffman_paths(np.array(counts, float), np.argsort(counts, kind="stable"))
    lengths = np.add.reduceat(np.count_nonzero(paths.signs, axis=1), paths.offsets[:-1])
    heap, shortest = sorted(counts), 0
    while len(heap) > 1:
        shortest += (merged := heapq.heappop(heap) + heapq.heappop(heap))
        heapq.heappush(heap, merged)
    assert lengths @ counts == shortest

    scores = np.random.default_rng(0).normal(size=len(counts) - 1)[paths.rows]
    turns = np.where(paths.signs, 1 / (1 + np.exp(-paths.signs * scores)), 1)
    assert np.multiply.reduceat(turns.prod(1), paths.offsets[:-1]).sum() == pytest.approx(1)


@pytest.mark.parametrize("parts", [2, 5])
@pytest.mark.parametrize("outputs", OUTPUTS)
def test_parts_share_no_output_row(outputs, parts):
    partition = Partition(parts, 7)
    by_part = map(OUTPUTS[outputs]().targets(some_windows(100), partition), range(parts))
    rows = [set(targets.rows.ravel()) for targets in by_part]
    assert sum(map(len, rows)) == len(set.union(*rows)) > NODES / 2


def test_a_part_moves_only_its_own_inputs():
    windows, partition = some_windows(200), Partition(3, 7)
    tables = np.full((2, NODES, 16), 0.1, np.float32)
    targets = OUTPUTS["5 negatives"]().targets(windows, partition)(0)
    kernel.train(*tables, windows, targets, partition, 1, 0.1)
    moved = tables[0, :, 0] != np.float32(0.1)
    assert moved.tolist() == [part_of(partition, node) == 1 for node in range(NODES)]


@pytest.mark.parametrize("threads", [1, 2, 3, 16])
@pytest.mark.parametrize("tied", [False, True])
def test_rounds_cover_every_block_once_and_never_share_a_part(threads, tied):
    rounds = (skipgram.tied_rounds if tied else skipgram.rounds)(threads)
    blocks = sorted(block for together in rounds for block in together)
    assert blocks == list(product(range(threads * (1 + tied)), repeat=2))
    for together in rounds:
        held = [set(block) if tied else set(enumerate(block)) for block in together]
        assert sum(map(len, held)) == len(set.union(*held))

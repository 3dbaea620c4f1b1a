"""Draws and walks have the frequencies that their formulas give."""

import tracemalloc

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from runner.models.kernels.sampling import Choice, weighted_rows
from runner.models.kernels.walks import END, biased_walks, layered_walks
from runner.models.kernels.windows import walk_windows
from tests.support import embed, random_links


def assert_frequencies(counts, weights):
    """Within five standard deviations, and never where the weight is zero."""
    expected = counts.sum() * weights / weights.sum()
    assert (np.abs(counts - expected) <= 5 * np.sqrt(expected) + (expected > 0)).all()


def tally(size, *columns):
    counts = np.zeros((size,) * len(columns))
    np.add.at(counts, columns, 1)
    return counts


@given(st.lists(st.lists(st.floats(1e-6, 1e6), max_size=30), min_size=1, max_size=4))
def test_alias_tables_hold_each_rows_weights(lists):
    lists = [[1, 2], *lists]
    rows = weighted_rows(sp.csr_array([row + [0] * (30 - len(row)) for row in lists]))
    mass, partial = rows.thresholds.astype(float), rows.thresholds < 1
    np.add.at(mass, rows.aliases[partial], 1 - rows.thresholds[partial])
    expected = [len(row) * weight / sum(row) for row in lists for weight in row]
    assert mass == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("weights", [[0, 1, 2, 0, 30], [0, 3, 3]])
def test_a_choice_follows_its_weights(weights):
    weights = np.array(weights)
    assert_frequencies(tally(len(weights), Choice(weights).draw(50_000, seed=1)), weights)


@pytest.mark.parametrize(("p", "q"), [(1, 1), (0.25, 4), (4, 0.25), (0.5, 0.5), (1e4, 1e3)])
@pytest.mark.parametrize("kind", ["plain", "directed and weighted"])
def test_steps_follow_node2vecs_formula(kind, p, q):
    size = 9
    w = random_links(size, density=0.45).toarray()
    w = (w | w.T) * 1.0 if kind == "plain" else w * np.random.default_rng(0).uniform(1, 9, w.shape)
    graph, starts = weighted_rows(sp.csr_array(w)), np.arange(size, dtype=np.int32)
    walks = np.vstack([biased_walks(graph, starts, 12, s, 1.0 * p, 1.0 * q) for s in range(4000)])

    firsts = tally(size, *walks[walks[:, 1] != END, :2].T)
    for node in np.flatnonzero(w.any(1)):
        assert_frequencies(firsts[node], w[node])
    triples = np.lib.stride_tricks.sliding_window_view(walks, 3, axis=1).reshape(-1, 3)
    counts = tally(size, *triples[triples[:, 2] != END].T)
    for t, v in zip(*np.nonzero(w * w.any(1)), strict=True):
        bias = np.where(starts == t, 1 / p, np.where(w[t] > 0, 1, 1 / q))
        assert counts[t, v].any()
        assert_frequencies(counts[t, v], w[v] * bias)


def test_a_dead_end_stops_a_walk_and_its_padding_is_never_a_token():
    chain = weighted_rows(sp.eye_array(3, k=1, format="csr"))
    walks = biased_walks(chain, np.arange(3, dtype=np.int32), 4, 0, 2.0, 0.5)
    assert walks.tolist() == [[0, 1, 2, END], [1, 2, END, END], [2, END, END, END]]
    tokens, starts, stops = walk_windows(walks, np.ones(3, np.float32), 10**5, 0)
    assert tokens.tolist() == [0, 1, 2, 1, 2, 2]
    assert (starts.tolist(), stops.tolist()) == ([0, 0, 0, 3, 3, 5], [3, 3, 3, 5, 5, 6])


def test_windows_shrink_uniformly_over_the_nodes_that_subsampling_keeps():
    keep = np.float32([1, 0.5, 0.1])
    tokens, starts, stops = walk_windows(np.arange(30_000, dtype=np.int32)[None] % 3, keep, 4, 0)
    assert_frequencies(tally(3, tokens), keep)
    before, after = (np.arange(len(tokens)) - starts)[4:-4], (stops - np.arange(len(tokens)))[4:-4]
    assert (after == before + 1).all()
    assert_frequencies(tally(5, before), np.array([0, 1, 1, 1, 1]))


def test_a_layered_walk_changes_layer_by_its_chances():
    # In layer k every edge leads to node k, so the first step shows the layer that it was in.
    layers = weighted_rows(sp.csr_array(np.repeat(np.eye(3), 3, axis=0)))
    up, stay, start = np.repeat([[1], [0.7], [0]], 3, axis=1), 0.3, np.zeros(1, np.int32)
    steps = [layered_walks(layers, up, start, 2, seed, stay)[0, 1] for seed in range(20_000)]
    changes = np.array([[0, 1, 0], [0.3, 0, 0.7], [0, 1, 0]])
    assert_frequencies(tally(3, steps), np.linalg.inv(np.eye(3) - (1 - stay) * changes)[0])


def test_node2vec_on_a_star_keeps_neither_edge_tables_nor_its_corpus():
    job, star = "model=node2vec model.p=2 model.q=0.5 model.dim=16", nx.star_graph(50_000)
    embed(job, nx.path_graph(3))  # compiles the kernels
    tracemalloc.start()
    vectors = embed(f"{job} model.walks=4 model.window=1", star)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert np.isfinite(vectors).all()
    assert peak < 4 * 80 * len(star) * np.int32().nbytes

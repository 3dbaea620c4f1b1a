from itertools import combinations, product

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
import torch
from hypothesis import given
from hypothesis import strategies as st

from runner.models.baselines import heuristics
from runner.models.layers.pair_dots import pair_dots
from runner.models.pairs import PairSpace
from runner.models.views.build import build_view
from tests.support import assert_same_function, plain, random_links


@given(st.integers(2, 12), st.floats(0, 1), st.booleans())
def test_every_pair_is_either_linked_or_has_one_rank(size, density, same_nodes):
    links = random_links(size, size if same_nodes else 5, density)
    space, a = PairSpace(links, same_nodes=same_nodes), links.toarray()
    pairs = product(*map(range, a.shape))
    if same_nodes:
        pairs, a = [(v, u) for u, v in combinations(range(size), 2)], a | a.T
    unlinked = space.unlinked(np.arange(space.unlinked_count))
    assert a[*space.linked].all()
    assert not a[*unlinked].any()
    assert sorted(map(tuple, np.hstack([space.linked, unlinked]).T)) == sorted(pairs)


def test_ranks_stay_exact_among_billions_of_pairs():
    size = 3 * 10**6
    space = PairSpace(sp.csr_array((size, size), dtype=bool), same_nodes=True)
    last = space.unlinked(space.unlinked_count - np.array([size, size - 1, 1]))
    assert (size - last.T).tolist() == [[2, 3], [1, size], [1, 2]]


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (heuristics.AdamicAdar, nx.adamic_adar_index),
        (heuristics.DegreeProduct, nx.preferential_attachment),
        (heuristics.CommonNeighbours, lambda g: nx.common_neighbor_centrality(g, alpha=1)),
    ],
)
def test_heuristics_are_networkxs(ours, theirs, monkeypatch):
    monkeypatch.setattr(heuristics, "_NEIGHBOURS_PER_BLOCK", 100)
    graph = nx.gnm_random_graph(30, 50, seed=0)
    first, second, expected = map(np.array, zip(*theirs(graph), strict=True))
    assert ours(build_view(plain(graph), "links"))(first, second) == pytest.approx(expected)


@pytest.mark.parametrize(("width", "count"), [(1, 50), (37, 500), (8, 0)])
def test_pair_dots_and_their_gradients_are_torchs(width, count):
    first, second = (torch.randn(rows, 2 * width, requires_grad=True) for rows in (9, 14))
    pairs = np.random.default_rng(0).integers([[9], [9]], size=(2, count))
    for u, v in (first[:, ::2], second[:, :width]), (first, first):
        expected = (u[pairs[0]] * v[pairs[1]]).sum(1)
        assert_same_function(pair_dots(u, v, pairs), expected, [u, v])


@pytest.mark.parametrize("pair", [[[3], [0]], [[0], [-1]]])
def test_a_pair_outside_the_tables_is_refused(pair):
    with pytest.raises(IndexError):
        pair_dots(torch.ones(3, 2), torch.ones(5, 2), np.array(pair))

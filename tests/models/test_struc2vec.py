from collections import Counter
from functools import cache

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from runner.errors import UserError
from runner.models.embedding.struc2vec import compared_pairs, multilayer_graph, structural_distances
from tests.support import embed

LAYERS = 4


def ring(graph, node, k, compress):
    degrees = sorted(graph.degree[other] for other in nx.descendants_at_distance(graph, node, k))
    return list(Counter(degrees).items()) if compress else [(degree, 1) for degree in degrees]


def warp(first, second):
    @cache
    def best(i, j):
        if min(i, j) < 0:
            return 0 if i == j else np.inf
        degrees, counts = zip(first[i], second[j], strict=True)
        cost = (max(*degrees, 0.5) / max(min(degrees), 0.5) - 1) * max(counts)
        return cost + min(best(i - 1, j), best(i, j - 1), best(i - 1, j - 1))

    return best(len(first) - 1, len(second) - 1) if first and second else np.inf


def all_distances(graph, compress):
    links = nx.to_scipy_sparse_array(graph)
    pairs = compared_pairs(links, "all", LAYERS)
    return pairs, structural_distances(links, pairs, LAYERS, compress)


@given(st.integers(0, 1000), st.booleans())
def test_distances_are_the_papers(seed, compress):
    graph = nx.gnm_random_graph(12, 15, seed)
    pairs, distances = all_distances(graph, compress)
    assert len({frozenset(pair) for pair in pairs.tolist()}) == len(pairs) == 12 * 11 / 2
    costs = [
        [warp(*(ring(graph, node, k, compress) for node in pair)) for k in range(LAYERS)]
        for pair in pairs.tolist()
    ]
    np.testing.assert_allclose(distances, np.cumsum(costs, axis=1), rtol=1e-5)


def test_the_multilayer_graph_is_the_papers():
    pairs, distances = all_distances(nx.karate_club_graph(), True)
    graph, up = multilayer_graph(34, pairs, distances)
    w = np.zeros((LAYERS, 34, 34))
    w[:, *pairs.T] = w[:, *pairs.T[::-1]] = np.exp(-distances.T.astype(float))

    def chances(rows):
        return rows / rows.sum(-1, keepdims=True).clip(min=1e-300)

    np.testing.assert_allclose(
        chances(graph.toarray().reshape(w.shape) * np.float64(1)), chances(w), atol=1e-6
    )
    upward = np.log((w[1] > w[1].sum() / (34 * 33)).sum(1) + np.e)
    np.testing.assert_allclose(up[[0, 1, -1]], [np.ones(34), upward / (upward + 1), np.zeros(34)])
    assert (up[2] > 0).tolist() == w[3].any(1).tolist()


def test_similar_nodes_are_the_log_n_nearest_in_degree_on_each_side():
    links = nx.to_scipy_sparse_array(nx.barabasi_albert_graph(64, 3, seed=0))
    degrees, rising = links.sum(1), np.sort(links.sum(1))
    expected = [(rising[i], rising[j]) for j in range(64) for i in range(max(j - 6, 0), j)]
    assert sorted(map(tuple, degrees[compared_pairs(links, "similar", 1)])) == sorted(expected)


def test_comparing_all_pairs_of_a_large_graph_is_refused():
    with pytest.raises(UserError, match=r"Use model\.compare=similar"):
        embed("model=struc2vec model.compare=all", nx.path_graph(10_000))


@pytest.mark.parametrize(
    ("model", "together"),
    [("struc2vec", True), ("struc2vec model.compare=all", True), ("node2vec", False)],
)
def test_only_struc2vec_puts_the_twins_of_a_mirrored_graph_together(model, together):
    club = nx.Graph(nx.karate_club_graph().edges)
    mirrored = nx.disjoint_union(club, club)
    mirrored.add_edge(0, 34)
    vectors = embed(f"model={model} model.dim=8 model.subsample=0 train.epochs=5", mirrored)
    closeness = pdist(vectors).mean() / np.linalg.norm(vectors[:34] - vectors[34:], axis=1).mean()
    assert closeness > 3 if together else closeness < 1.2

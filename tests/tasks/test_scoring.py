import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import accuracy_score, average_precision_score, f1_score, roc_auc_score

from runner.datasets.targets import Labels, Split
from runner.errors import UserError
from runner.tasks.metrics import classification_scores, modularity, ranking_scores
from runner.tasks.probes import han_protocol_scores
from runner.tasks.splits import choose_split, stratified_split


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 6)), min_size=1))
def test_classification_scores_are_scikit_learns(pairs):
    truth, predicted = np.array(pairs).T
    expected = {
        f"{kind}_f1": f1_score(truth, predicted, average=kind) for kind in ("macro", "micro")
    }
    expected["accuracy"] = accuracy_score(truth, predicted)
    assert classification_scores(truth, predicted) == pytest.approx(expected)


@given(st.integers(0, 1000))
def test_multi_label_scores_are_scikit_learns(seed):
    truth, predicted = np.random.default_rng(seed).random((2, 40, 3)) < 0.4
    expected = [accuracy_score(truth, predicted)]
    expected += [f1_score(truth, predicted, average=kind) for kind in ("macro", "micro")]
    assert list(classification_scores(truth, predicted).values()) == pytest.approx(expected)


@given(*[st.lists(st.integers(0, 6), min_size=1)] * 2)
def test_auc_and_ap_are_scikit_learns_with_ties(linked, unlinked):
    truth, scores = [1] * len(linked) + [0] * len(unlinked), linked + unlinked
    ours = ranking_scores(np.array(linked), np.array(unlinked), [])
    assert ours["auc"] == pytest.approx(roc_auc_score(truth, scores))
    assert ours["ap"] == pytest.approx(average_precision_score(truth, scores))


def test_a_link_is_ranked_among_the_non_links_and_a_tie_is_no_win():
    scores = ranking_scores(np.array([9, 5, 0]), np.array([7, 5, 5, 1]), [1, 3])  # ranks 1, 3, 5
    assert scores["mrr"] == pytest.approx((1 + 1 / 3 + 1 / 5) / 3)
    assert (scores["hits_at_1"], scores["hits_at_3"]) == pytest.approx((1 / 3, 2 / 3))


@given(st.integers(0, 1000))
def test_modularity_is_networkxs(seed):
    graph = nx.gnm_random_graph(20, 30, seed)
    clusters = np.random.default_rng(seed).integers(3, size=20)
    expected = nx.community.modularity(graph, [np.flatnonzero(clusters == c) for c in range(3)])
    assert modularity(nx.to_scipy_sparse_array(graph), clusters) == pytest.approx(expected)


def test_the_han_protocol_is_perfect_on_separate_classes_and_at_chance_on_noise():
    truth, noise = np.arange(600) % 3, np.random.default_rng(0).normal(size=(600, 3))
    separate = han_protocol_scores(noise + 50 * np.eye(3)[truth], truth, 3, 0.2, seed=0)
    assert min(separate.values()) == 1
    # Scoring the nodes that the classifier was given would be far above chance at this fraction.
    chance = han_protocol_scores(noise, truth, 3, 0.8, seed=0)
    assert (chance["micro_f1"], chance["nmi"]) == pytest.approx((1 / 3, 0), abs=0.06)


@given(st.lists(st.integers(-1, 3), min_size=1, max_size=200), st.integers(0, 99))
def test_a_stratified_split_divides_each_class_in_proportion(classes, seed):
    labels = Labels(np.array(classes), list("abcd"))
    split = stratified_split(labels.classes, 0.5, 0.25, seed)
    assert sorted(np.concatenate(split)) == np.flatnonzero(labels.classes >= 0).tolist()
    for label in set(classes) - {-1}:
        counts = [np.sum(labels.classes[part] == label) for part in split]
        assert counts[0] >= 1
        assert counts == pytest.approx(np.array([0.5, 0.25, 0.25]) * sum(counts), abs=1)


def test_the_split_follows_the_seed_unless_it_is_published():
    labels, published = Labels(np.arange(50) % 2, "ab"), Split(*np.arange(3)[:, None])
    first, again, other = (choose_split(labels, published, "random", s)[0].test for s in (0, 0, 1))
    assert first.tolist() == again.tolist() != other.tolist()
    assert np.array_equal(choose_split(labels, published, "auto", 1)[0], published)


def test_a_multi_label_split_trains_on_even_the_rarest_class():
    tags = np.column_stack([np.ones(100, bool), np.arange(100) == 7])
    for seed in range(5):
        assert 7 in choose_split(Labels(tags, "ab"), None, [0.1, 0.1], seed)[0].train


def test_too_few_labels_for_a_split_is_an_error():
    with pytest.raises(UserError, match="Too few labelled nodes"):
        choose_split(Labels(np.arange(2), "ab"), None, "auto", 0)

import networkx as nx
import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, roc_auc_score

from runner.errors import IncompatibleError
from tests.support import load_files, named_edges, plan, read_rows, train

SIGNS = "task=sign_prediction"
GRAPH = nx.gnp_random_graph(90, 0.2, seed=0, directed=True)


def signed(sign, graph=GRAPH):
    edges = "".join(f"{u},{v},{sign(u, v)}\n" for u, v in graph.edges)
    nodes = "".join(f"{node},{node % 3}\n" for node in graph)
    return load_files(f"source,target,sign\n{edges}", f"id,x\n{nodes}", directed=True)


def distrust(u, v):
    return -1 if v % 3 == 0 else 1


@pytest.mark.parametrize("model", ["graphsage", "graphsage_unsupervised"])
def test_a_distrusted_group_is_learned_and_the_scores_follow_from_the_file(model):
    outcome = train(f"{SIGNS} model={model} train.epochs=15", signed(distrust)).outcome
    outcome.files["predictions.csv"]("signs.csv")
    rows = [row for row in read_rows("signs.csv") if row["split"] == "test"]
    truth = [distrust(0, int(row["target"])) > 0 for row in rows]
    scores = np.float32([row["score"] for row in rows])
    assert outcome.test["auc"] > 0.9
    assert list(outcome.test.values()) == pytest.approx(
        [
            roc_auc_score(truth, scores),
            accuracy_score(truth, scores > 0),
            *(f1_score(truth, scores > 0, average=kind) for kind in ("binary", "macro")),
        ]
    )


@pytest.mark.parametrize("model", ["gcn", "sgcn", "sigat", "sdgnn"])
def test_a_tested_pair_is_absent_both_ways_and_its_sign_does_not_touch_the_weights(model):
    task = plan(SIGNS).make_task(signed(distrust), 0)
    tested = {frozenset(pair) for pair in np.hstack(task.test[""]).T.tolist()}
    assert not tested & {frozenset(map(int, pair)) for pair in named_edges(task.training_data)}
    flipped = signed(lambda u, v: distrust(u, v) * (-1 if {u, v} in tested else 1))
    first, second = (
        train(f"{SIGNS} model={model} train.epochs=5", data) for data in (signed(distrust), flipped)
    )
    torch.testing.assert_close(first.weights, second.weights, rtol=0, atol=0)
    assert first.outcome.test["auc"] == pytest.approx(1 - second.outcome.test["auc"])


def test_signs_of_one_kind_are_refused():
    with pytest.raises(IncompatibleError, match="and 0 negative"):
        train(SIGNS, signed(lambda u, v: 1))


@pytest.mark.parametrize(("protocol", "reverses"), [("sgcn", False), ("sigat", True)])
def test_the_papers_splits_have_no_validation_and_only_sigats_keeps_reverses(protocol, reverses):
    task = plan(f"{SIGNS} task.protocol={protocol}").make_task(signed(distrust), 0)
    trained, (sources, targets) = task.training_data.links("edge"), np.hstack(task.test[""])
    assert (task.val, trained[sources, targets].any()) == ({}, False)
    assert trained[targets, sources].any() == reverses
    assert trained.nnz / GRAPH.number_of_edges() == pytest.approx(0.8, abs=0.02)


def test_sgcns_protocol_is_a_balanced_classifier_scored_on_hard_labels():
    task = plan(f"{SIGNS} task.protocol=sgcn").make_task(signed(distrust), 0)
    z = torch.randn(90, 3) + (torch.arange(90) % 3 == 0)[:, None]

    def table(examples):
        first, second = np.hstack(examples)
        return np.hstack([z[first], z[second]]), np.arange(len(first)) < examples.positive.shape[1]

    oracle = LogisticRegression(class_weight="balanced", tol=1e-6).fit(
        *table(task.draws[""](10**6))
    )
    x, truth = table(task.test[""])
    scores = task.probe({"node": z}).test
    assert scores["hard_auc"] == pytest.approx(roc_auc_score(truth, oracle.predict(x)), abs=0.005)
    assert scores["auc"] == pytest.approx(
        roc_auc_score(truth, oracle.decision_function(x)), abs=1e-3
    )

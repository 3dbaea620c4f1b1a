"""Classifying frozen embeddings, and nodes with several labels."""

from dataclasses import replace
from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.preprocessing import MultiLabelBinarizer, scale

from runner.datasets.targets import Labels, Split
from runner.tasks.logistic import logistic_regression, tuned_logistic_regression
from tests.support import plain, plan, read_rows, train

SPLIT = Split(*np.split(np.arange(300), [150, 200]))


@pytest.mark.parametrize(("c", "scaled"), [(1, False), (0.01, False), (10, True)])
def test_logistic_regression_is_scikit_learns(c, scaled):
    x = (torch.randn(400, 12) @ torch.randn(12, 12) + 3) * torch.logspace(-2, 1, 12)
    y = x[:, 6:9] + 2 * torch.randn(400, 3) > torch.tensor([0, 4, 10])
    ours = logistic_regression(x, y, c, scale=scaled)(x).sigmoid()
    inputs = scale(x.double()) if scaled else x.double()
    for column in range(3):
        theirs = LogisticRegression(alpha=1 / c, solver="newton-cholesky").fit(inputs, y[:, column])
        np.testing.assert_allclose(ours[:, column], theirs.predict_proba(inputs)[:, 1], atol=0.005)


@pytest.mark.parametrize("signal", [False, True])
def test_validation_tightens_the_penalty_on_noise_and_loosens_it_on_signal(signal):
    x = torch.randn(400, 20)
    y = (x[:, :1] if signal else torch.randn(400, 1)) > 0
    logits = tuned_logistic_regression((x[:200], y[:200]), (x[200:], y[200:]))(x)
    assert logits.std() > 5 if signal else logits.std() < 0.3


@pytest.fixture
def tagged():
    """Tags a, b and c can be read from the features. Only one node, a test node, has d."""
    x = np.random.default_rng(0).choice([-1, 1], (300, 3)) + np.random.default_rng(1).normal(
        0, 0.2, (300, 3)
    )
    x[(x < 0).all(1), 0] = 1
    tags = np.column_stack([x > 0, np.arange(300) == 299])
    return plain(
        nx.cycle_graph(300), features={"node": x}, labels=Labels(tags, "abcd"), split=SPLIT
    )


def probed(options, dataset, x):
    return plan(options).make_task(dataset, 0).probe({"node": torch.tensor(x).float()})


def predictions(outcome):
    outcome.files["predictions.csv"](Path("predictions.csv"))
    rows = read_rows("predictions.csv")
    tags = MultiLabelBinarizer(classes=list("abcd"))
    return [tags.fit_transform(r[key].split("|") for r in rows) for key in ("label", "prediction")]


@pytest.mark.parametrize("learner", ["probe", "encoder"])
def test_several_labels_are_learned_and_the_scores_follow_from_the_file(tagged, learner):
    if learner == "probe":
        outcome = probed("", tagged, tagged.features["node"])
    else:
        outcome = train("model=mlp model.dropout=0", tagged).outcome
    truth, predicted = (tags[SPLIT.test] for tags in predictions(outcome))
    assert outcome.test["macro_f1"] == pytest.approx(f1_score(truth, predicted, average="macro"))
    assert outcome.test["accuracy"] == 0.99


@pytest.mark.parametrize("probe", ["plain", "tuned"])
def test_only_top_k_is_told_label_counts_and_it_never_picks_an_unseen_class(tagged, probe):
    noise = np.random.default_rng(2).normal(size=(300, 5))
    tags = tagged.labels.classes.copy()
    tags[SPLIT.test] = np.eye(4, dtype=bool)[3]
    changed = replace(tagged, labels=Labels(tags, "abcd"))
    first, second = (
        predictions(probed(f"task.probe={probe}", d, noise)) for d in (tagged, changed)
    )
    assert (first[1] == second[1]).all()

    truth, predicted = predictions(
        probed(f"task.probe={probe} task.protocol=top_k", changed, noise)
    )
    assert (truth.sum(1) == predicted.sum(1)).all()
    assert not predicted[:, 3].any()


def test_clustering_scores_the_nodes_that_have_one_label(tagged):
    tags = tagged.labels.classes
    # Nodes with several labels lie in the cluster of their last, which any other rule would count.
    x = np.eye(4)[3 - tags[:, ::-1].argmax(1)]
    assert probed("task=clustering", tagged, x).test["nmi"] == pytest.approx(1)

from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from runner.datasets.collections import with_virtual_nodes
from runner.datasets.dataset import NODE
from runner.datasets.targets import Labels, Split
from runner.errors import IncompatibleError, UserError
from runner.tasks.splits import choose_folds, choose_split
from tests.support import finished, folder_of, plan, read_rows, train

NECKLACES = "dataset=necklaces task.folds=1"


@pytest.fixture(scope="module")
def necklaces():
    return plan(NECKLACES).load_dataset()


@given(st.lists(st.integers(-1, 2), min_size=60, max_size=90), st.integers(2, 6), st.integers(0, 9))
def test_folds_are_stratified_and_test_each_labelled_graph_once(classes, count, seed):
    classes = np.array([0, 1] * 10 + classes)
    folds, _ = choose_folds(Labels(classes, "abc"), (), count, seed)
    labelled = np.flatnonzero(classes >= 0).tolist()
    assert sorted(np.concatenate([fold.test for fold in folds])) == labelled
    assert all(sorted(np.concatenate(fold)) == labelled for fold in folds)
    per_class = [np.bincount(classes[fold.test], minlength=3) for fold in folds]
    assert np.ptp(per_class, axis=0).max() <= 1


def test_the_papers_splits_of_nodes():
    labels = Labels(np.arange(1000) % 4 - 1, "abc")
    few, _ = choose_split(labels, None, "twenty_per_class", 0)
    assert (np.bincount(labels.classes[few.train]).tolist(), len(few.val), len(few.test)) == (
        [20] * 3,
        500,
        190,
    )
    full, _ = choose_split(labels, Split(np.array([1]), np.array([2, 3]), np.array([5])), "full", 0)
    assert (len(full.train), {2, 3, 4, 5} & set(full.train)) == (747, set())


@pytest.mark.parametrize(
    "model",
    [
        *(
            f"model={name}"
            for name in ["gin", "mpnn", "ecc", "fingerprints", "graph_network", "diffpool", "dgcnn"]
        ),
        *(f"model=graphsage task.readout={name}" for name in ("sum", "mean", "max", "set2set")),
        "model=gin task.readout=virtual",
        "model=gae",
    ],
)
def test_the_edges_tell_sorted_necklaces_from_mixed_ones(model, necklaces):
    rate = 0.003 if "graph_network" in model else 0.01
    outcome = train(f"{NECKLACES} {model} train.epochs=8 train.lr={rate}", necklaces).outcome
    assert fmean([outcome.val["accuracy"], outcome.test["accuracy"]]) > 0.8


def test_regression_needs_the_edges(necklaces):
    job = f"{NECKLACES} task=graph_regression task.readout=sum train.epochs=25 train.lr=0.003"
    mlp, mpnn = (train(f"{job} model={m}", necklaces).outcome.test["rmse"] for m in ("mlp", "mpnn"))
    assert mpnn < 0.7 * mlp


@pytest.mark.parametrize("job", ["model=dgcnn", "model=mpnn task=graph_regression"])
def test_nothing_of_the_test_graphs_reaches_the_weights(job, necklaces):
    split = Split(*np.split(np.arange(200), [140, 170]))
    known = replace(necklaces, collection=necklaces.collection._replace(folds=[split]))
    graph_of, _, labels, values, _ = known.collection
    is_test, graph = np.arange(200) >= 170, known.graph.local_var()
    graph.edata["feature"] = (
        graph.edata["feature"] + 5 * torch.tensor(is_test[graph_of])[graph.edges()[0], None]
    )
    changed = replace(
        known,
        graph=graph,
        features={NODE: known.features[NODE] * (1 + is_test[graph_of, None])},
        collection=known.collection._replace(
            labels=labels._replace(classes=labels.classes ^ is_test), values=values + 9 * is_test
        ),
    )
    first, second = (train(f"{NECKLACES} {job} train.epochs=2", data) for data in (known, changed))
    torch.testing.assert_close(first.weights, second.weights, rtol=0, atol=0)
    assert first.outcome.val == pytest.approx(second.outcome.val)
    assert first.outcome.test != second.outcome.test


def test_a_runs_score_is_the_mean_over_folds_that_share_no_test_graph():
    record = finished("dataset=necklaces task.folds=3 train.epochs=1")
    folds = [read_rows(path) for path in folder_of(record).rglob("predictions.csv")]
    tested = [[row for row in rows if row["split"] == "test"] for rows in folds]
    assert len({row["id"] for rows in tested for row in rows}) == sum(map(len, tested)) == 200
    accuracies = [fmean(row["label"] == row["prediction"] for row in rows) for rows in tested]
    assert record.test["accuracy"] == pytest.approx(fmean(accuracies))


def test_the_best_epoch_protocol_reports_the_peak_of_the_mean_curve_and_no_validation():
    record = finished("dataset=necklaces task.folds=3 task.protocol=best_epoch train.epochs=6")
    curves = [
        [float(row["val_accuracy"]) for row in read_rows(p)]
        for p in folder_of(record).rglob("history.csv")
    ]
    assert (record.val, record.test["accuracy"]) == ({}, pytest.approx(np.mean(curves, 0).max()))
    assert "test folds" in record.protocol


def test_a_virtual_node_joins_its_own_graph_alone(necklaces):
    larger, graph_of = with_virtual_nodes(necklaces), necklaces.collection.graph_of
    spokes = larger.links("edge").toarray()[len(graph_of) :, : len(graph_of)]
    assert (spokes == (np.arange(200)[:, None] == graph_of)).all()


def test_graphs_without_features_are_told_apart_by_degree(necklaces):
    view = train(f"{NECKLACES} train.epochs=0", replace(necklaces, features={})).view
    assert set(view.features.pattern.indices.tolist()) == {2}


@pytest.mark.parametrize(
    ("job", "error", "message"),
    [
        ("model=rgcn", IncompatibleError, "cannot be cut into batches"),
        ("model=stgcn", IncompatibleError, "cannot be cut into batches"),
        ("model=diffpool task.readout=max", IncompatibleError, "with its own readout"),
        ("model=mlp task.readout=virtual", IncompatibleError, "reads no edges"),
        ("model=gae task.readout=set2set", IncompatibleError, "Frozen embeddings"),
    ],
)
def test_what_cannot_work_is_refused(job, error, message, necklaces):
    with pytest.raises(error, match=message):
        train(f"{NECKLACES} {job}", necklaces)


def test_too_few_graphs_for_the_folds_are_refused():
    with pytest.raises(UserError, match=r"Change task\.folds"):
        choose_folds(Labels(np.arange(6) % 2, "ab"), (), 10, 0)

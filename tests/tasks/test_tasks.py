from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
import torch
from sklearn.metrics import f1_score, normalized_mutual_info_score

from runner.errors import UserError
from runner.tasks.splits import stratified_split
from tests.support import finished, folder_of, plain, plan, read_rows, train


@pytest.mark.parametrize(
    ("options", "hidden"),
    [
        ("task=node_classification", ["test"]),
        ("task.protocol=knn", ["test"]),
        ("task=clustering", ["test"]),
        ("task=clustering task.supervised=false", ["train", "val", "test"]),
    ],
)
def test_hidden_labels_do_not_touch_the_weights(options, hidden):
    dataset = plan("dataset=academic dataset.authors=90").load_dataset()
    dataset = replace(dataset, split=stratified_split(dataset.labels.classes, 0.4, 0.2, 0))
    classes = dataset.labels.classes.copy()
    for part in hidden:
        nodes = getattr(dataset.split, part)
        classes[nodes] = np.random.default_rng(0).integers(3, size=len(nodes))
    shuffled = replace(dataset, labels=dataset.labels._replace(classes=classes))

    first, second = (train(f"model=han train.epochs=20 {options}", d) for d in (dataset, shuffled))
    torch.testing.assert_close(first.weights, second.weights, rtol=0, atol=0)
    assert first.outcome.test != second.outcome.test


def written_test_rows(record):
    return [
        row for row in read_rows(folder_of(record) / "predictions.csv") if row["split"] == "test"
    ]


def test_the_scores_follow_from_the_written_predictions():
    record = finished("model=mlp dataset=academic train.epochs=20")
    rows = written_test_rows(record)
    truth, predicted = ([row[column] for row in rows] for column in ("label", "prediction"))
    assert record.test["macro_f1"] == pytest.approx(f1_score(truth, predicted, average="macro"))
    for row in rows:
        chances = {key[2:]: float(value) for key, value in row.items() if key.startswith("p_")}
        assert max(chances, key=chances.get) == row["prediction"]
        assert sum(chances.values()) == pytest.approx(1)


def test_every_model_is_scored_on_the_same_nodes():
    records = [
        finished(f"model={m} dataset=academic train.epochs=1 seed=3") for m in ("han", "gcn")
    ]
    first, second = ([row["id"] for row in written_test_rows(record)] for record in records)
    assert first == second


@pytest.mark.parametrize("supervised", [True, False])
def test_clustering_finds_planted_fields_and_says_whether_labels_trained_it(supervised):
    job = "model=han dataset=academic ~dataset.metapaths.AIA task=clustering train.epochs=60"
    record = finished(f"{job} task.supervised={supervised}")
    rows = written_test_rows(record)
    nmi = normalized_mutual_info_score(
        *([row[key] for row in rows] for key in ("label", "cluster"))
    )
    assert record.test["nmi"] == pytest.approx(nmi)
    assert nmi > 0.6
    assert ("labels trained the encoder" in read_rows()[0]["training"]) == supervised
    embeddings = read_rows(folder_of(record) / "embeddings.csv")
    assert (len(embeddings), list(embeddings[0])[:2]) == (300, ["id", "dim_0"])


@pytest.fixture
def caves():
    return nx.planted_partition_graph(4, 25, 0.3, 0.02, seed=0)


def test_without_labels_clustering_reaches_the_planted_modularity(caves):
    planted = nx.community.modularity(caves, caves.graph["partition"])
    outcome = train("task=clustering task.clusters=4", plain(caves)).outcome
    assert outcome.test == {"modularity": pytest.approx(planted, abs=0.02)}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("task=node_classification", "no labels to predict"),
        ("task=clustering", "Set task.clusters"),
        ("task=clustering task.clusters=101", "exceeds the 100 nodes"),
        ("task=clustering task.clusters=2 task.supervised=true", "task.supervised=false"),
    ],
)
def test_what_needs_labels_is_refused_without_them(caves, options, message):
    with pytest.raises(UserError, match=message):
        plan(options).make_task(plain(caves), 0)

"""Link prediction for each edge type, and what a run on a multiplex file can then do."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.metrics import auc, precision_recall_curve, roc_auc_score

import runner.api
from runner.errors import UserError
from runner.tasks.metrics import gatne_scores
from tests.support import cli, finished, folder_of, plan, read_rows, write

SMALL = "model.dim=16 train.epochs=4"


def write_multiplex(folder=".", first=0, types=("knows", "works with")):
    """People know those of their own town, and work with those of their own trade."""
    rng, people = np.random.default_rng(first), range(first, first + 90)
    edges = [
        f"p{u},p{v},{name}"
        for name, groups in zip(types, (3, 5), strict=False)
        for u in people
        for v in people
        if u < v and u % groups == v % groups and rng.random() < 0.4
    ]
    write(f"{folder}/edges.csv", "\n".join(["source,target,type", *edges]))
    nodes = [f"p{p},t{p % 3},j{p % 5}" for p in people]
    write(f"{folder}/nodes.csv", "\n".join(["id,town,trade", *nodes]))
    return f"dataset.edges={folder}/edges.csv dataset.nodes={folder}/nodes.csv"


def test_the_types_share_the_merged_split_and_each_has_its_own_links():
    dataset = plan("dataset=multiplex").load_dataset()
    each, merged = (
        plan(f"dataset=multiplex task.edge_types={x}").make_task(dataset, 0)
        for x in ("each", "merged")
    )
    held = merged.test[""].positive
    for name, (positive, negative) in each.test.items():
        assert positive.tolist() == held[:, dataset.links(name)[*held]].tolist()
        assert negative.shape == positive.shape
        assert not dataset.between("node", "node")[*negative].any()
        assert not each.training_data.between("node", "node")[*positive].any()
    assert list(each.test) == ["type1", "type2", "type3"]


@pytest.mark.parametrize("model", [f"rgcn {SMALL}", f"gatne {SMALL}", "common_neighbours"])
def test_the_score_is_the_mean_of_the_types_in_the_file(model):
    record = finished(f"dataset=files {write_multiplex()} model={model}")
    rows = [r for r in read_rows(folder_of(record) / "predictions.csv") if r["split"] == "test"]
    found = {
        name: roc_auc_score(
            *np.float32([(r["label"], r["score"]) for r in rows if r["type"] == name]).T
        )
        for name in ("knows", "works with")
    }
    assert record.findings["test_auc_by_edge_type"] == pytest.approx(found)
    assert record.test["auc"] == pytest.approx(np.mean(list(found.values())))


def test_a_type_too_rare_to_score_is_named_and_a_wrong_name_is_explained():
    files = write_multiplex()
    write("edges.csv", Path("edges.csv").read_text() + "\np0,p1,married")
    job = f"dataset=files {files} model=adamic_adar"
    assert "Not scored, for lack of links: married." in finished(job).notes
    chosen = plan(f"{job} task.edge_types=[know]")
    with pytest.raises(UserError, match="Did you mean knows"):
        chosen.make_task(chosen.load_dataset(), 0)


@pytest.mark.parametrize("model", ["gatne_inductive", "rgcn train.epochs=60"])
def test_a_model_with_features_suggests_links_among_nodes_that_it_never_saw(model, capsys):
    run = folder_of(finished(f"dataset=files {write_multiplex()} model.dim=16 model={model}"))
    assert cli(f"predict run={run} {write_multiplex('new', 1000)} top=3 output=top.csv") == 0
    for name, groups in ("knows", 3), ("works with", 5):
        rows = [r for r in read_rows("top.csv") if r["type"] == name]
        alike = [(int(r["source"][1:]) - int(r["target"][1:])) % groups == 0 for r in rows]
        assert (len(rows), np.mean(alike) > 0.8) == (270, True)
    assert cli(f"predict run={run} {write_multiplex('directed', 1000)} dataset.directed=true") == (
        "rgcn" in model
    )
    assert ("directed if it was in training" in capsys.readouterr().err) == ("rgcn" in model)
    assert cli(f"predict run={run} {write_multiplex('less', 1000, ['knows'])}") == 1
    assert "no relation works with" in capsys.readouterr().err


def test_gatne_writes_a_vector_for_each_node_and_type():
    write_multiplex()
    model = {"name": "gatne", "dim": 8}
    result = runner.api.run(
        pd.read_csv("edges.csv"), model=model, task="embedding", wandb={"mode": "disabled"}
    )
    rows = read_rows(result.folder / "embeddings.csv")
    assert [(r["id"], r["edge_type"]) for r in rows[:3]] == [
        ("p0", "knows"), ("p0", "works with"), ("p1", "knows")
    ]  # fmt: skip
    assert len(rows) == len(result.embeddings) == 180
    assert result.embeddings["works with", "p0"][0] == pytest.approx(float(rows[1]["dim_0"]))
    assert rows[0]["dim_0"] != rows[1]["dim_0"]


def test_probing_each_epoch_keeps_the_best_one():
    record = finished("model=gatne dataset=multiplex model.dim=8 task.probe=dot train.lr=1")
    history = [float(row["val_auc"]) for row in read_rows(folder_of(record) / "history.csv")]
    assert record.best_epoch == 1 + np.argmax(history) < record.epochs
    assert record.val["auc"] == pytest.approx(max(history))


def test_a_run_stored_without_the_newer_settings_still_predicts():
    record = finished(f"dataset=files {write_multiplex()} task.edge_types=merged {SMALL}")
    path = folder_of(record) / "config.yaml"
    config = yaml.safe_load(path.read_text())
    del config["task"]["edge_types"], config["task"]["protocol"]
    del config["train"]["probe_each_epoch"], config["dataset"]["large_metapaths"]
    path.write_text(yaml.safe_dump(config))
    stored = read_rows(folder_of(record) / "predictions.csv")
    write(
        "pairs.csv", "\n".join(["source,target", *(f"{r['source']},{r['target']}" for r in stored)])
    )
    assert cli(f"predict run={folder_of(record)} pairs=pairs.csv output=again.csv") == 0
    assert [row["score"] for row in read_rows("again.csv")] == [row["score"] for row in stored]


def test_gatnes_scores():
    linked, unlinked = np.array([0.9, 0.8, 0.3]), np.array([0.7, 0.2, 0.1])
    precision, recall, _ = precision_recall_curve([1, 1, 1, 0, 0, 0], [*linked, *unlinked])
    expected = {"auc": 8 / 9, "pr_auc": auc(recall, precision), "f1": 2 / 3}
    assert gatne_scores(linked, unlinked) == pytest.approx(expected)

import os
import shutil
from collections import defaultdict
from itertools import count
from pathlib import Path

import pytest
import torch
import yaml

from runner.cli import main
from tests.support import cli, finished, folder_of, read_rows, write, write_people

_numbers = count()


def trained(options):
    return folder_of(finished(f"dataset=files {write_people()} train.epochs=20 {options}"))


def predict(folder, options=""):
    output = Path(f"predicted/{next(_numbers)}.csv")
    assert main(["predict", f"run={folder}", f"output={output}", *options.split()]) == 0
    return output


def refusal(folder, options, capsys):
    capsys.readouterr()
    assert main(["predict", f"run={folder}", *options.split()]) == 1
    return capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ("model=gat model.norm=batch", "predictions.csv"),
        ("model=line train.epochs=1", "predictions.csv"),
        ("model=vgae task=clustering", "predictions.csv"),
        ("model=graphsage model.aggregator=lstm task=embedding", "embeddings.csv"),
    ],
)
def test_it_repeats_the_runs_own_file_after_the_data_has_gone_and_the_outputs_moved(options, name):
    folder = trained(options)
    Path("edges.csv").unlink()
    write("nodes.csv", "changed")
    shutil.move("outputs", "moved")
    folder = Path("moved", *folder.parts[1:])
    assert predict(folder).read_bytes() == (folder / name).read_bytes()


@pytest.mark.parametrize(
    "model", ["gcn", "deepwalk train.epochs=1", "adamic_adar", "degree_product"]
)
def test_pairs_get_the_runs_own_scores_and_the_top_links_are_the_best_new_ones(model):
    folder = trained(f"task=link_prediction model={model}")
    own = read_rows(folder / "predictions.csv")
    write("pairs.csv", "dst,src\n" + "".join(f"{r['target']},{r['source']}\n" for r in own[::-1]))
    scored = read_rows(predict(folder, "pairs=pairs.csv"))[::-1]
    assert scored == [{key: row[key] for key in ("source", "target", "score")} for row in own]

    known = {frozenset(row.values()) for row in read_rows("edges.csv")}
    ids = [row["id"] for row in read_rows("nodes.csv")]
    new = [f"{u},{v}" for u in ids for v in ids if u != v and {u, v} not in known]
    write("pairs.csv", "\n".join(["source,target", *new]))
    every, top = defaultdict(list), defaultdict(list)
    for row in read_rows(predict(folder, "pairs=pairs.csv")):
        every[row["source"]].append(float(row["score"]))
    for row in read_rows(predict(folder, "top=3")):
        top[row["source"]].append(float(row["score"]))
        assert (f"{row['source']},{row['target']}" in new, int(row["rank"])) == (
            True,
            len(top[row["source"]]),
        )
    for node in ids:
        assert top[node] == pytest.approx(sorted(every[node], reverse=True)[:3], abs=1e-4)


def test_top_links_for_some_nodes_of_a_typed_graph_stop_where_the_candidates_do():
    folder = folder_of(
        finished(
            "model=han dataset=academic task=link_prediction train.epochs=2 "
            "task.between=[author,institute]"
        )
    )
    write("who.csv", "who\n5\n2\n")
    rows = read_rows(predict(folder, "sources=who.csv top=1000 dataset.header=true"))
    assert [row["source"] for row in rows] == ["5"] * 20 + ["2"] * 20  # of 21, one is their own


@pytest.mark.parametrize("model", ["graphsage", "gae"])
def test_an_inductive_model_labels_a_graph_that_it_never_saw(model):
    folder = trained(f"model={model}")
    new = write_people(80, seed=1, folder="new")
    truth = {row["id"]: row["label"] for row in read_rows("new/nodes.csv") if row["label"]}
    lines = (f"{row['town']},{row['age']},{row['id']}" for row in read_rows("new/nodes.csv"))
    write("new/nodes.csv", "\n".join(["town,age,id", *lines]))
    predicted = {row["id"]: row["prediction"] for row in read_rows(predict(folder, new))}
    assert len(predicted) == 80
    assert sum(predicted[name] == label for name, label in truth.items()) > 0.9 * len(truth)


def test_a_new_graph_is_scaled_by_the_old_statistics():
    folder = trained("model=mlp")
    write("e.csv", "source,target\np0-1,p0-2\n")
    write("n.csv", "\n".join(Path("nodes.csv").read_text().splitlines()[:4]))
    own = {row["id"]: float(row["p_red"]) for row in read_rows(folder / "predictions.csv")}
    for row in read_rows(predict(folder, "dataset.edges=e.csv dataset.nodes=n.csv")):
        assert float(row["p_red"]) == pytest.approx(own[row["id"]], abs=1e-6)


@pytest.mark.parametrize(
    ("training", "options", "message"),
    [
        ("model=node2vec train.epochs=1", "dataset.edges=edges.csv", "knows only the nodes"),
        ("dataset.ignore=[age,town]", "dataset.edges=edges.csv", "learned an input for each node"),
        ("", "dataset.nodes=thin.csv", "column age of numbers"),
        ("", "top=3", "train task=link_prediction"),
        ("", "output=edges.csv", "edges.csv exists"),
        ("", "pair=x", "Did you mean pairs?"),
        ("task=link_prediction", "pairs=pairs.csv", "line 2, column target has 'nobody'"),
    ],
)
def test_what_cannot_be_predicted_is_explained(training, options, message, capsys):
    write("thin.csv", "id,town\np0-1,Rome\n")
    write("pairs.csv", "source,target\np0-1,nobody\n")
    assert message in refusal(trained(training), options, capsys)


def test_a_strangers_run_folder_runs_no_code(capsys):
    class Trap:
        def __reduce__(self):
            return os.mkdir, ("trapped",)

    folder = trained("")
    torch.save({"weight": Trap()}, folder / "weights.pt")
    assert "weights.pt is damaged" in refusal(folder, "", capsys)
    config = yaml.safe_load((folder / "config.yaml").read_text())
    write(
        folder / "config.yaml",
        yaml.safe_dump(config | {"dataset": {"_target_": "os.mkdir", "path": "trapped"}}),
    )
    assert "no config file here names" in refusal(folder, "", capsys)
    assert not Path("trapped").exists()
    assert "not the folder of a run" in refusal("outputs", "", capsys)


def test_without_a_run_it_takes_the_latest_that_finished(capsys):
    assert (cli("predict"), "no finished run" in capsys.readouterr().err) == (1, True)
    *_, latest = [finished(f"train.epochs=2 seed={seed}") for seed in (0, 1)]
    assert cli("train.lr=1e30") == 1
    assert cli("predict output=again.csv") == 0
    assert Path("again.csv").read_bytes() == (folder_of(latest) / "predictions.csv").read_bytes()


def test_a_run_that_trained_on_a_row_of_totals_still_predicts():
    files = write_people()
    total = sum(float(row["age"]) for row in read_rows("nodes.csv"))
    write("nodes.csv", Path("nodes.csv").read_text() + f"\nTotal,,{total:.1f},")
    assert cli(f"dataset=files {files}") == 1
    folder = folder_of(finished(f"dataset=files {files} dataset.strict=false train.epochs=1"))
    config = folder / "config.yaml"
    write(config, config.read_text().replace("strict: false", "strict: true"))
    assert predict(folder).read_bytes() == (folder / "predictions.csv").read_bytes()

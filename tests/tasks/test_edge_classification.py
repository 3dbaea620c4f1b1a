import numpy as np
import pytest
import torch
from sklearn.metrics import f1_score

from runner.datasets.dataset import EDGE_LABEL
from runner.errors import IncompatibleError
from runner.tasks import splits
from runner.tasks.splits import stratified_split
from tests.support import cli, finished, folder_of, load_files, plan, read_rows, train, write

EDGES = "task=edge_classification"


def payments(seed=0, label=None, columns="amount,hour"):
    """A large payment is fraud, and a small one between two towns is trade. A tenth are unknown."""
    rng, rows = np.random.default_rng(seed), [f"source,target,label,{columns}"]
    for n, (u, v) in enumerate(np.unique(np.sort(rng.integers(60, size=(700, 2))), axis=0)):
        cells = {"amount": rng.choice([10, 5000]), "hour": rng.integers(24)}
        name = "fraud" if cells["amount"] > 10 else ["gift", "trade"][(u + v) % 2]
        name = label(u, v, name) if label else name
        values = ",".join(str(cells.get(column, 0)) for column in columns.split(","))
        rows.append(f"{u},{v},{name if n % 10 else ''},{values}")
    return "\n".join(rows), "id,town\n" + "".join(f"{n},t{n % 2}\n" for n in range(60))


@pytest.mark.parametrize(
    "model", ["graphsage model.dropout=0", "lase", "graphsage_unsupervised train.epochs=1"]
)
def test_classes_follow_from_the_ends_and_the_edges_own_features(model, capsys):
    for name, text in zip(("edges.csv", "nodes.csv"), payments(), strict=True):
        write(name, text)
    files = "dataset=files dataset.edges=edges.csv dataset.nodes=nodes.csv"
    record = finished(f"{files} {EDGES} train.epochs=80 model={model}")
    rows = read_rows(folder_of(record) / "predictions.csv")
    tested = [(row["label"], row["prediction"]) for row in rows if row["split"] == "test"]
    assert record.test["macro_f1"] == pytest.approx(
        f1_score(*zip(*tested, strict=True), average="macro")
    )
    assert record.test["accuracy"] > 0.9
    assert {row["split"] for row in rows if not row["label"]} == {""}

    assert cli(f"predict run={folder_of(record)} output=again.csv") == 0
    assert read_rows("again.csv") == rows
    predict = f"predict run={folder_of(record)} dataset.edges=new.csv"
    write("new.csv", payments(1, columns="hour,amount")[0])
    assert cli(f"{predict} output=new-predictions.csv") == 0
    truth = {(r["source"], r["target"]): r["label"] for r in read_rows("new.csv") if r["label"]}
    guesses = {
        (r["source"], r["target"]): r["prediction"] for r in read_rows("new-predictions.csv")
    }
    assert np.mean([guesses[pair] == truth[pair] for pair in truth if pair in guesses]) > 0.9
    write("new.csv", payments(1, columns="hour,fee")[0])
    assert cli(predict) == 1
    assert "edge (amount, hour)" in capsys.readouterr().err


def test_a_pair_is_on_one_side_and_no_label_reaches_the_model(monkeypatch):
    dataset = load_files(*payments())
    task = plan(EDGES).make_task(dataset, 0)
    assert EDGE_LABEL in dataset.edge_data - task.training_data.edge_data
    pairs = [{frozenset(p) for p in task.edges.ends[:, e].T.tolist()} for e in task._split]
    assert sum(map(len, pairs)) == len(set.union(*pairs))

    # The split is stratified, so other classes would give other pairs.
    monkeypatch.setattr(
        splits, "stratified_split", lambda c, *rest: stratified_split(np.zeros_like(c), *rest)
    )
    task = plan(EDGES).make_task(dataset, 0)
    tested = set(map(tuple, task.edges.ends[:, task._split.test].T.tolist()))
    changed = load_files(*payments(label=lambda u, v, name: "gift" if (u, v) in tested else name))
    first, second = (train(f"{EDGES} train.epochs=3", data) for data in (dataset, changed))
    torch.testing.assert_close(first.weights, second.weights, rtol=0, atol=0)
    assert first.outcome.test != second.outcome.test


def test_a_graph_without_edge_labels_is_refused():
    with pytest.raises(IncompatibleError, match="no edge labels"):
        train(EDGES, plan().load_dataset())

"""Link prediction on graphs with times."""

import numpy as np
import pytest
import torch
from sklearn.metrics import roc_auc_score

from runner.datasets.edge_data import in_snapshots
from runner.errors import IncompatibleError
from runner.models.views.build import build_view
from tests.support import cli, finished, folder_of, load_files, plan, read_rows, train, write

LINKS = "task=link_prediction"


def events(last_seed=3, nodes=40):
    """Four snapshots. The last alone has the nodes from 40 up."""
    rows = ["source,target,time"]
    for time, seed in enumerate([0, 1, 2, last_seed]):
        pairs = np.random.default_rng(seed).integers(nodes, size=(150, 2))
        rows += [f"{u},{v},{time}" for u, v in pairs]
    return "\n".join([*rows, "40,41,3", "40,0,3"])


def pair_set(pairs):
    return {frozenset(pair) for pair in np.transpose(pairs).tolist()}


def links_at(dataset, first, stop):
    return pair_set(in_snapshots(dataset, first, stop).between("node", "node").nonzero())


def test_the_last_snapshot_is_tested_and_the_one_before_validates():
    dataset = load_files(events())
    task = plan(LINKS).make_task(dataset, 0)
    (val, val_negative), (test, test_negative) = (
        map(pair_set, x[""]) for x in (task.val, task.test)
    )
    last, before = links_at(dataset, 3, 4), links_at(dataset, 2, 3)
    assert test == {pair for pair in last if 40 not in pair}
    assert task.notes == ["Not scored: 2 links of snapshot 4 with a node that has no past."]
    assert len(test_negative - last) == len(test)
    assert max(map(max, test_negative)) < 40
    assert (len(val), val - before, val_negative & before) == (round(len(before) / 5), set(), set())
    assert task.training_data.snapshot_starts == [0, 1, 2]
    assert (
        links_at(task.training_data, 2, 3)
        == before - val
        == pair_set(task.draws[""](10**6).positive)
    )
    assert links_at(task.training_data, 0, 2) == links_at(dataset, 0, 2)


@pytest.mark.parametrize("model", ["dysat model.dim=16", "gcn", "deepwalk model.dim=8"])
def test_the_scored_snapshot_touches_neither_weights_nor_probe_nor_epoch(model):
    job = f"{LINKS} train.epochs=3 model={model}"
    first, second = (train(job, load_files(events(seed))) for seed in (3, 4))
    torch.testing.assert_close(first.weights, second.weights, rtol=0, atol=0)
    assert first.outcome.val == second.outcome.val
    assert first.outcome.test != second.outcome.test


def test_all_steps_are_averaged_and_past_counts_is_blind_to_new_links():
    write("edges.csv", events())
    record = finished("dataset=files dataset.edges=edges.csv model=past_counts task.steps=all")
    folders = [*sorted(folder_of(record).glob("folds/*")), folder_of(record)]
    found = []
    for folder in folders:
        rows = [row for row in read_rows(folder / "predictions.csv") if row["split"] == "test"]
        found.append(roc_auc_score(*np.float32([(row["label"], row["score"]) for row in rows]).T))
    by_fold = dict(zip(["snapshot-2", "snapshot-3", "snapshot-4"], found, strict=True))
    assert record.findings["test_auc_by_fold"] == pytest.approx(by_fold)
    assert (record.test["auc"], record.test["new_auc"]) == pytest.approx((np.mean(found), 0.5))
    assert cli(f"predict run={folder_of(record)} top=1") == 0


def test_past_counts_adds_up_weights_over_the_snapshots():
    dataset = load_files("source,target,time,weight\na,b,1,2\nb,a,2,3\nb,c,2,1\n")
    scorer = plan("model=past_counts").make_model(build_view(dataset, "snapshot_links"))
    assert scorer(np.array([0, 2, 0]), np.array([1, 1, 2])).tolist() == [5, 1, 0]


def test_dysats_protocol_divides_the_scored_snapshot_itself():
    dataset = load_files(events())
    task = plan(f"{LINKS} task.protocol=dysat").make_task(dataset, 0)
    parts = [
        pair_set(part.positive) for part in (task.draws[""](10**6), task.val[""], task.test[""])
    ]
    assert set.union(*parts) == {pair for pair in links_at(dataset, 3, 4) if 40 not in pair}
    assert np.divide([*map(len, parts)], sum(map(len, parts))) == pytest.approx(
        [0.2, 0.2, 0.6], abs=0.02
    )
    assert links_at(task.training_data, 0, 9) == links_at(dataset, 0, 3)


def test_each_edge_type_is_predicted_in_time():
    header, *rows = events().splitlines()
    typed = "\n".join([f"{header},type", *(f"{row},t{n % 2}" for n, row in enumerate(rows))])
    outcome = train(f"{LINKS} model=rgcn train.epochs=2", load_files(typed)).outcome
    assert list(outcome.findings["test_auc_by_edge_type"]) == ["t0", "t1"]


def test_a_last_snapshot_of_new_nodes_is_explained_and_times_can_be_ignored():
    dataset = load_files(events() + "\n50,0,4")
    with pytest.raises(IncompatibleError, match=r"task\.steps=null"):
        plan(LINKS).make_task(dataset, 0)
    assert "85/5/10" in plan(f"{LINKS} task.steps=null").make_task(dataset, 0).protocol

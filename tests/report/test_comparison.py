from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from runner.report.significance import holm
from tests.report.stored import reported, store
from tests.support import cli, process, write

NOISE = np.array([0.0, 0.1, -0.1, 0.05, -0.05])


def test_marks_follow_a_paired_test_with_holms_correction():
    wobble = np.array([1, -1, 0, 1, -1]) / 1000
    gaps = {"clear": 0.02, "close": 0.0015, "closer": 0.0001}
    scores = {"best": 0.8 + NOISE} | {m: 0.8 + NOISE - gap + wobble for m, gap in gaps.items()}
    for model, values in scores.items():
        store(model, values.tolist())
    store("few", [0.1, 0.1])
    rows = {model: row for (model, _), row in reported().items()}

    raw = [stats.ttest_rel(scores["best"], scores[model]).pvalue for model in gaps]
    assert raw[1] < 0.05 < 2 * raw[1]  # only the correction ties it
    assert [float(rows[m]["p_holm"]) for m in gaps] == pytest.approx(np.multiply(raw, [3, 2, 1]))
    standings = [row["standing"] for row in rows.values()]
    assert standings == ["best", "worse", "tied", "tied", "untested"]
    assert float(rows["best"]["sd"]) == pytest.approx(NOISE.std(ddof=1))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=6))
def test_holm_rejects_as_the_step_down_rule_does(values):
    rejected = []
    for left, p in zip(range(len(values), 0, -1), sorted(values), strict=True):
        if p * left >= 0.3:
            break
        rejected.append(p)
    adjusted = holm(dict(enumerate(values)))
    assert sorted(values[name] for name, p in adjusted.items() if p < 0.3) == rejected


def test_validation_picks_among_settings_with_enough_seeds():
    store("gcn", [0.9] * 3, val=0.6, settings={"train.lr": 1})
    store("gcn", [0.7] * 3, val=0.8, settings={"train.lr": 2})
    store("gcn", [0.95], val=0.99, settings={"train.lr": 3})
    store("gcn", [0.5] * 3, val=0.99, settings={"train.lr": 4}, purpose="tune", test={})
    row = reported()["gcn", "web"]
    assert (row["mean"], row["settings"]) == ("0.7", "train.lr=2")
    assert reported("train.lr=1,3")["gcn", "web"]["mean"] == "0.9"


def test_a_repeat_counts_once_and_a_failure_shows(capsys):
    store("gcn", [0.1, 0.2, None])
    store("gcn", [0.3, None])
    store("gat", [None])
    rows = reported()
    assert [(r["mean"], r["n"], r["failed"]) for r in rows.values()] == [
        ("", "0", "1"),
        ("0.25", "2", "1"),
    ]
    shown = capsys.readouterr().out
    assert "gat on web failed: It broke." in shown
    assert "25.00 ± 7.07 * (n=2, 1 failed)" in shown


@pytest.mark.parametrize(
    ("other", "columns"),
    [
        ({"protocol": "another split"}, 2),
        ({"files": {"a.csv": "22"}}, 2),
        ({"files": {"a.csv": "11", "folder/X_A.txt": "22"}}, 2),
        ({"settings": {"dataset.edges": "a.csv", "dataset.directed": True}}, 2),
        ({"settings": {"dataset.edges": "moved.csv"}, "files": {"moved.csv": "11"}}, 1),
        ({"settings": {"dataset.edges": "a.csv", "dataset.normalize": False}}, 1),
    ],
)
def test_only_the_same_data_and_protocol_share_a_column(other, columns):
    same = {"settings": {"dataset.edges": "a.csv"}, "files": {"a.csv": "11"}}
    store("gcn", [0.5], **same)
    store("gat", [0.6], **same | other)
    assert len({dataset for _, dataset in reported()}) == columns


def test_ranks_share_ties_and_errors_rank_upwards():
    for model, first, second in ("a", 0.9, 3.0), ("b", 0.9, 1.0), ("c", 0.1, 2.0):
        store(model, [first])
        store(model, [second], "flat", metric="rmse")
    store("partial", [1.0])
    ranks = {model: row["average_rank"] for (model, _), row in reported().items()}
    assert ranks == {"a": "2.25", "b": "1.25", "c": "2.5", "partial": ""}


def test_a_published_value_stands_only_beside_its_own_protocol(capsys):
    claim = "source: s\noverrides: [model=gcn, dataset=karate]\nseeds: [0]\n"
    claim += "control: {name: c, overrides: []}\nmetrics: {accuracy: {published: 0.625}}"
    write("lab/paper/mine.yaml", claim)
    cli("-m task.stratify=true,false train.epochs=1")
    rows = reported("--config-dir lab").values()
    assert {row["protocol"].split()[0]: row["published"] for row in rows} == {
        "stratified": "0.625",
        "random": "",
    }
    assert "its paper has accuracy 62.50" in capsys.readouterr().out


def test_a_tuned_split_has_its_own_column():
    cli("-m split_seed=null,0 seed=1 train.epochs=1")
    assert len(reported()) == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("nowhere", "There is no folder"),
        ("model=gcnn", "Did you mean gcn?"),
        ("modle=gcn", "Did you mean model?"),
        ("metric=acuracy", "Did you mean accuracy?"),
        ("output=mine", "is not from the runner"),
    ],
)
def test_a_mistake_is_named(arguments, message, capsys):
    store("gcn", [0.5])
    write("mine/report.tex", "my paper")
    assert cli(f"report {arguments}") == 1
    assert message in capsys.readouterr().err
    assert Path("mine/report.tex").read_text() == "my paper"


def test_it_reads_nested_folders_skips_damage_and_imports_no_torch(monkeypatch):
    store("gcn", [0.5, 0.7, 0.9])
    write(sorted(Path("outputs/runs").iterdir())[-1] / "metrics.json", "{")
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = process("report", ".")
    assert "60.00 ± 14.14" in result.stdout
    assert "Left out" in result.stderr
    assert " torch\n" not in result.stderr

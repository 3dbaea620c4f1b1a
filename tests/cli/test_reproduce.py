from pathlib import Path
from statistics import fmean, stdev

import pytest
import yaml

from runner.catalogue import Catalogue
from runner.claims import Claim
from runner.job import Job
from runner.store import Store
from tests.support import cli, read_rows, write


def claim(metric="accuracy", **target):
    return {
        "source": "The planted fields",
        "overrides": ["dataset=academic", "train.epochs=15"],
        "seeds": [0, 1],
        "control": {"name": "untrained", "overrides": ["train.epochs=0"]},
        "metrics": {metric: target},
    }


def reproduce(content, more=""):
    write("my-lab/paper/toy.yaml", yaml.safe_dump(content))
    code = cli(f"reproduce toy --config-dir my-lab output_dir=ci {more}")
    (row,) = read_rows("ci/reproduce.csv")
    return code, row


PIN = {"mean": 0.70, "sd": 0.01, "control": 0.3}


@pytest.mark.parametrize(
    ("metric", "target", "mean", "status"),
    [
        ("accuracy", {}, 0.79, "reproduced"),
        ("accuracy", {}, 0.7899, "short"),
        ("rmse", {}, 0.2, "reproduced"),
        ("rmse", {}, 0.9, "short"),
        ("rmse", {"pinned": PIN}, 0.75, "regressed"),
        ("nmi", {}, 0.78, "reproduced"),
        ("ari", {}, 0.7799, "short"),
        ("accuracy", {"published_sd": 0.05}, 0.75, "reproduced"),
        ("accuracy", {"published_sd": 0.001}, 0.79, "reproduced"),
        ("accuracy", {"pinned": PIN}, 0.671, "short"),
        ("accuracy", {"pinned": PIN}, 0.669, "regressed"),
        ("accuracy", {"pinned": PIN | {"mean": 0.9}}, 0.85, "regressed"),
    ],
)
def test_the_rules(metric, target, mean, status):
    assert Claim(**claim(metric, published=0.8, **target)).status(metric, mean, 0) == status


@pytest.mark.parametrize(
    ("rival", "status"), [("train.lr=1e-5", "reproduced"), ("view=APVPA", "short")]
)
def test_an_ordering_holds_only_ahead_of_the_best_control(rival, status):
    content = claim(published=None)
    content["control"] = [content["control"], {"name": "rival", "overrides": [rival]}]
    code, row = reproduce(content)
    assert (code, row["status"], row["published"]) == (0, status, "")


@pytest.mark.parametrize("published", [81.5, -2.0])
def test_a_score_outside_a_fractions_range_is_refused(published):
    with pytest.raises(ValueError, match="as a fraction"):
        Claim(**claim(published=published))


def test_with_one_seed_the_folds_give_the_spread():
    overrides = ["dataset=necklaces", "task=graph_regression", "task.folds=3", "train.epochs=3"]
    _, row = reproduce(
        claim("rmse", published=None) | {"overrides": overrides, "seeds": [0], "folds": 3}
    )
    record, _ = Store(Path("ci")).records().values()
    assert float(row["sd"]) == stdev(record.findings["test_rmse_by_fold"].values())
    assert (row["status"], float(row["measured"]) < float(row["control"])) == ("reproduced", True)


def test_a_claim_reports_the_means_of_ordinary_runs_and_can_resume():
    code, row = reproduce(claim(published=0.6))
    scores = [float(run["test_accuracy"]) for run in read_rows("ci/results.csv")]
    assert (code, row["status"], row["seeds"]) == (0, "reproduced", "2")
    measured = [float(row[column]) for column in ("measured", "sd", "control")]
    assert measured == pytest.approx([fmean(scores[:2]), stdev(scores[:2]), fmean(scores[2:])])
    assert reproduce(claim(published=0.6), "resume=true") == (code, row)
    assert len(read_rows("ci/results.csv")) == 4


@pytest.mark.parametrize(
    ("more", "expected"),
    [("", (0, "short")), ("model=mlp", (1, "regressed")), ("train.lr=1e30", (1, "failed"))],
)
def test_only_a_regression_or_a_failure_fails_the_command(more, expected):
    code, row = reproduce(claim(published=1.0, pinned=PIN | {"mean": 0.8}), more)
    assert (code, row["status"]) == expected


def test_pinning_arms_the_gate_and_keeps_the_rest_of_the_file(capsys):
    path, command = Path("my-lab/paper/toy.yaml"), "reproduce toy --config-dir my-lab"
    text = "# Table 2\n" + yaml.safe_dump(claim(published=None) | {"source": "Müller"})
    write(path, text)
    assert (cli(f"{command} model=mlp"), "Not pinned" in capsys.readouterr().err) == (0, True)
    assert (cli(f"{command} --pin model=mlp"), path.read_text("utf-8")) == (1, text)
    assert cli(f"{command} --pin") == 0
    (row,), pinned = read_rows("outputs/reproduce.csv"), Claim.read(path)
    assert pinned.metrics["accuracy"].pinned.mean == round(float(row["measured"]), 4)
    assert (path.read_text("utf-8")[:9], pinned.source) == ("# Table 2", "Müller")
    assert cli(f"{command} model=mlp") == 1


@pytest.mark.parametrize("name", Catalogue().files("paper"))
def test_a_built_in_claim_is_valid_and_pinned(name):
    built_in = Claim.read(Catalogue().files("paper")[name])
    assert built_in.samples >= 3
    assert all(target.pinned for target in built_in.metrics.values())
    run = Job.compose(built_in.overrides)
    model, dataset = run.names["model"], run.names["dataset"]
    assert f"{model}-{dataset.removeprefix(f'{model}_')}" == name
    for control in (Job.compose(built_in.overrides + c.overrides) for c in built_in.controls):
        assert run.plan.settings.task == control.plan.settings.task
        assert run.setting_key != control.setting_key

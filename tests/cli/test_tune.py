import shlex
from pathlib import Path

import pytest
import yaml

from runner import experiment
from runner.catalogue import Catalogue
from runner.job import Job
from runner.tuning.space import default_space
from tests.support import QUIET, cli, process, read_rows, write, write_people

RATES = "dataset=planted train.lr=tag(log,interval(0.00001,0.1)) train.epochs=10"


def trials(folder="outputs"):
    rows = read_rows(sorted(Path(folder).glob("tuning/*/trials.csv"))[-1])
    return [(row["state"], row["val_accuracy"], row["overrides"]) for row in rows]


def test_a_search_prunes_and_its_file_repeats_the_winner(capsys):
    assert cli(f"tune {RATES} trials=14 seeds=2") == 0
    command = capsys.readouterr().out.rpartition("python -m runner ")[2]
    settings = yaml.safe_load(Path(shlex.split(command)[-1]).read_text())
    best = max((t for t in trials() if t[1]), key=lambda trial: float(trial[1]))
    assert best[2] == f"train.lr={settings['train.lr']}"
    assert settings["train.lr"] > 0.003
    assert "pruned" in [state for state, *_ in trials()]

    tried, scored = read_rows()[:14], read_rows()[14:]
    assert {(row["seed"], row["test_accuracy"]) for row in tried} == {("0", "")}
    assert not any(Path(row["run_dir"], "predictions.csv").exists() for row in tried)
    assert [row["seed"] for row in scored] == ["1", "2"]
    assert cli(f"{command} seed=2") == 0
    first, second, again = (
        read_rows(Path(r["run_dir"], "predictions.csv")) for r in read_rows()[14:]
    )
    assert again == second != first


def test_the_test_labels_sway_nothing_and_the_winner_is_scored_on_them_alone():
    job = f"dataset=files {write_people()} train.epochs=5"
    assert cli(f"tune {job} trials=3 seeds=1") == cli(job) == 0
    assert trials()[0][2] == ""
    *_, winner, plain = (read_rows(Path(r["run_dir"], "predictions.csv")) for r in read_rows()[3:])
    assert [row["split"] for row in winner] == [row["split"] for row in plain]

    header, *nodes = Path("nodes.csv").read_text().splitlines()
    parts = {row["id"]: row["split"] for row in plain}
    found = []
    for flip in {}, {"red": "blue", "blue": "red"}:
        lines = [f"{header},split"]
        for name, label, *rest in (node.split(",") for node in nodes):
            label = flip.get(label, label) if parts[name] == "test" else label
            lines.append(",".join([name, label, *rest, parts[name]]))
        write("nodes.csv", "\n".join(lines))
        assert cli(f"tune {job} trials=4 seeds=1") == 0
        found.append((trials(), float(read_rows()[-1]["test_accuracy"])))
    assert found[0][0] == found[1][0]
    assert found[0][1] == pytest.approx(1 - found[1][1])


def test_a_resumed_search_is_an_unbroken_one(monkeypatch):
    command, run, calls = f"tune {RATES} trials=5 seeds=0", experiment.run, []

    def stop_at_the_third(*arguments, **options):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return run(*arguments, **options)

    monkeypatch.setattr(experiment, "run", stop_at_the_third)
    assert [cli(command), cli(f"{command} resume=true"), len(calls)] == [130, 0, 6]
    assert cli(f"{command} output_dir=whole") == 0
    assert trials() == trials("whole")


def test_parallel_trials_from_a_file_share_one_study():
    write("space.yaml", "model.dim: [4, 8]\nmodel.layers: range(1, 3)\nmodel.norm: none,layer")
    search = "tune", "space=space.yaml", "trials=4", "jobs=2", "seeds=2", "train.epochs=3"
    assert process(*search, QUIET).returncode == 0
    assert [row["purpose"] for row in read_rows()] == ["tune"] * 4 + ["train"] * 2
    assert [overrides.count("=") for *_, overrides in trials()] == [3] * 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model=gcn,gat", "model cannot be searched"),
        ("task.stratify=true,false", "same data and split"),
        ("model.dimm=1,2", "Did you mean model.dim?"),
        ("train.lr=tag(log,interval(0,1))", "Cannot search train.lr"),
        ("model=adamic_adar task=link_prediction", "nothing to tune"),
        ("task=embedding train.epochs=1", "no validation score"),
        ("model=han", "This model needs metapaths"),
        ("metric=acuracy train.epochs=1", "Did you mean accuracy?"),
        ("space=none.yaml", "There is no file"),
        ("trials=0", "Invalid trials"),
    ],
)
def test_a_mistake_is_named(arguments, message, capsys):
    assert cli(f"tune {arguments}") == 1
    assert message in capsys.readouterr().err


def test_every_default_space_holds_only_valid_settings():
    catalogue = Catalogue()
    for name, model in catalogue.options("model").items():
        if model.keys() > {"about", "_target_"}:
            job = Job.compose([f"model={name}"])
            space = default_space(job, catalogue)
            for end in 0, -1:
                config = {
                    key: dict(x) if isinstance(x, dict) else x for key, x in job.config.items()
                }
                for key, values in space.items():
                    section, setting = key.split(".")
                    ends = getattr(values, "choices", None) or (values.low, values.high)
                    value = yaml.safe_load(ends[end]) if isinstance(ends[end], str) else ends[end]
                    config[section][setting] = value
                assert Job(config, job.names, []).plan.settings != job.plan.settings

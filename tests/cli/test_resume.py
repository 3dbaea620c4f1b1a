"""However a run is stopped, `resume=true` leads to the result of an unbroken one."""

import errno
import signal
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from runner import experiment
from runner.catalogue import Catalogue, ModelDeclaration
from runner.files import Paced
from runner.job import Job
from runner.store import Store
from tests.support import QUIET, cli, finished, folder_of, read_rows, write, write_people
from tests.whole.cells import small

DATA = {
    "series": "ripples",
    "signs": "signed",
    "snapshots": "temporal",
    "edge_features": "attributed",
    "bipartite_links": "bipartite",
    "metapaths": "academic dataset.authors=60",
    "metapath_links": "academic dataset.authors=60",
}
FORMULAS = "runner.models.baselines.heuristics", "runner.models.baselines.last_value"
TRAINED = {
    name: f"model={name} dataset={DATA.get(ModelDeclaration.of(model).reads, 'karate')} "
    + small(name)
    for name, model in Catalogue().options("model").items()
    if not model["_target_"].startswith(FORMULAS)
}
TRAINED["batch-norm"] = "model.norm=batch task=link_prediction"
for name in "diffpool", "dgcnn", "gin":
    TRAINED[name] = f"model={name} dataset=necklaces dataset.graphs=40 task.folds=1"
TRAINED["folds"] = "dataset=temporal task.steps=3"


@pytest.fixture
def _checkpoint_each_epoch(monkeypatch):
    monkeypatch.setattr(Paced, "least_seconds", 0)
    monkeypatch.setattr(Paced, "time_share", float("inf"))


def interrupt(overrides, after):
    def watch(epoch, _):
        if epoch == after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        experiment.run(Job.compose([*overrides.split(), QUIET]), watch=watch)


def outputs(record):
    folder = folder_of(record)
    files = {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.csv")}
    weights = torch.load(folder / "weights.pt", weights_only=True)
    return files, {name: x.tolist() for name, x in weights.items()}, record.test, record.best_epoch


@pytest.mark.usefixtures("_checkpoint_each_epoch")
@pytest.mark.parametrize("job", TRAINED.values(), ids=TRAINED)
def test_training_goes_on_from_its_checkpoint_to_the_same_result(job, caplog):
    job += " train.epochs=4"
    interrupt(job, after=2)
    resumed = finished(f"{job} resume=true")
    assert "checkpoint after epoch 2" in caplog.text
    assert outputs(resumed) == outputs(finished(job))
    assert [row["status"] for row in read_rows()] == ["finished"] * 2
    assert not list(Path("outputs").rglob("checkpoint.pt"))


@pytest.mark.usefixtures("_checkpoint_each_epoch")
def test_patience_and_the_best_weights_outlive_an_interruption():
    job = "dataset=planted train.lr=0.5 train.patience=6"
    whole = finished(job + " output_dir=other")
    interrupt(job, after=whole.best_epoch + 2)
    resumed = finished(f"{job} resume=true")
    assert (resumed.epochs, resumed.val) == (whole.best_epoch + 6, whole.val)


@pytest.mark.usefixtures("_checkpoint_each_epoch")
@pytest.mark.parametrize("change", ["data", "checkpoint", "library"])
def test_a_checkpoint_that_no_longer_fits_is_not_used(change, caplog):
    job = f"dataset=files {write_people()} train.epochs=4"
    interrupt(job, after=2)
    (folder,) = Path("outputs/runs").iterdir()
    if change == "data":
        write_people(seed=1)
    else:
        write(folder / {"checkpoint": "checkpoint.pt", "library": "versions.yaml"}[change], "other")
    assert outputs(finished(f"{job} resume=true")) == outputs(finished(job))
    assert "Continuing" not in caplog.text


def test_only_resume_skips_a_finished_job():
    cli("-m seed=0,1 train.epochs=2")
    cli("-m seed=0,1,2 train.epochs=2 resume=true")
    cli("train.epochs=3 resume=true")
    cli("train.epochs=2")
    runs = [(row["seed"], row["epochs"]) for row in read_rows()]
    assert runs == [("0", "2"), ("1", "2"), ("2", "2"), ("0", "3"), ("0", "2")]


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_sweep_is_finished_by_repeating_the_command(stop, capsys):
    sweep = "-m train.epochs=2,3,300,4 train.patience=null"
    hasty = "from runner.files import Paced; Paced.least_seconds = 0; import runner.__main__"
    command = [sys.executable, "-c", hasty, *sweep.split(), QUIET]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as job:
        next(line for line in job.stderr if line.startswith("epoch 30/"))
        job.send_signal(stop)
        table, said = job.communicate()
    assert "Traceback" not in said
    if stop != signal.SIGKILL:
        assert (job.returncode, "1 interrupted" in table) == (130, True)
        assert [row["status"] for row in read_rows()] == ["finished", "finished", "interrupted"]

    assert cli(f"{sweep} resume=true") == 0
    said = capsys.readouterr().err
    assert (said.count("already finished"), said.count("Continuing from")) == (2, 1)
    assert [row["epochs"] for row in read_rows()] == ["2", "3", "300", "4"]
    assert not list(Path("outputs").rglob(".part-*"))


def test_a_run_that_is_still_going_has_no_row_and_is_not_taken_over():
    job = "train.epochs=1 resume=true"
    with Store(Path("outputs").absolute()).running(Job.compose(job.split())) as going:
        assert finished(job).run_id != going.run_id
        assert len(read_rows()) == 1
    assert [row["status"] for row in read_rows()] == ["interrupted", "finished"]


@pytest.mark.parametrize("name", ["weights.pt", "predictions.csv", "metrics.json", "results.csv"])
def test_a_full_disk_spoils_nothing(name, monkeypatch, capsys):
    assert cli("train.epochs=1") == 0
    before, replace = read_rows(), Path.replace

    def refuse(scratch, path):
        if path.name == name:
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(scratch, path)

    with monkeypatch.context() as full:
        full.setattr(Path, "replace", refuse)
        assert cli("-m train.epochs=1 seed=1") == (name != "results.csv")
    assert "No space left" in capsys.readouterr().err
    assert read_rows()[:1] == before
    assert not list(Path("outputs").rglob(".part-*"))
    assert cli("-m train.epochs=1 seed=0,1 resume=true") == 0
    assert [row["status"] for row in read_rows()] == ["finished"] * 2

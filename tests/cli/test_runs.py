"""What a run leaves on disk and shows in the terminal."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
import yaml

from runner.catalogue import BUILT_IN, Catalogue, read_yaml
from runner.overrides import flattened
from runner.store import Store
from tests.support import QUIET, cli, finished, folder_of, plan, process, read_rows, write


def test_a_run_agrees_in_the_terminal_its_folder_and_results_csv(capsys):
    assert cli("model=han dataset=academic train.epochs=30") == 0
    (row,) = read_rows()
    folder, shown = Path(row["run_dir"]), capsys.readouterr()
    stored = json.loads((folder / "metrics.json").read_text())

    assert (row["status"], row["model"], row["seed"], row["epochs"]) == (
        "finished",
        "han",
        "0",
        "30",
    )
    assert float(row["test_macro_f1"]) == stored["test"]["macro_f1"]
    assert float(row["peak_memory_mb"]) > 50
    for value in *stored["test"].values(), *stored["findings"]["metapath_weights"].values():
        assert f"{value:.4f}" in shown.out
    best = min(read_rows(folder / "history.csv"), key=lambda epoch: float(epoch["val_loss"]))
    assert (int(best["epoch"]), best["val_macro_f1"]) == (stored["best_epoch"], row["val_macro_f1"])
    assert yaml.safe_load((folder / "config.yaml").read_text())["train"]["epochs"] == 30
    assert torch.__version__.startswith(
        yaml.safe_load((folder / "versions.yaml").read_text())["torch"]
    )
    assert "encoder.output.weight" in torch.load(folder / "weights.pt", weights_only=True)
    assert "epoch 30/30" in (folder / "run.log").read_text()
    assert "epoch 30/30" in shown.err
    assert "\r" not in shown.err


def test_a_terminal_gets_a_bar_in_place_of_lines(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert cli("train.epochs=20") == 0
    shown = capsys.readouterr().err
    assert "\r" in shown
    assert "0/20 [" in shown
    assert "epoch 20/20" not in shown


def test_a_seed_gives_the_same_run_alone_and_as_a_sweeps_third_job():
    job = "model=graphsage model.aggregator=lstm task=clustering task.supervised=false"
    job += " dataset=academic dataset.authors=60 train.epochs=3"
    assert process(*job.split(), "seed=2", QUIET).returncode == 0
    assert cli(f"-m {job} seed=0,1,2") == 0
    alone, first, _, third = (
        [Path(row["run_dir"], name).read_bytes() for name in ("history.csv", "predictions.csv")]
        for row in read_rows()
    )
    assert alone == third != first


def test_results_csv_is_rebuilt_from_folders_that_have_moved():
    records = [
        finished(f"task={task} train.epochs=1") for task in ("node_classification", "clustering")
    ]
    write("outputs/runs/damaged/metrics.json", "{")
    Path("outputs/results.csv").unlink()
    shutil.move("outputs", "moved")
    Store(Path("moved")).rebuild_results()
    rows = read_rows("moved/results.csv")
    assert [row["run_id"] for row in rows] == [record.run_id for record in records]
    assert [(bool(row["test_accuracy"]), bool(row["test_nmi"])) for row in rows] == [(1, 0), (0, 1)]
    assert Path(rows[0]["run_dir"], "weights.pt").exists()


def test_writers_that_share_a_folder_lose_no_row():
    record, store = finished("train.epochs=1"), Store(Path("outputs"))

    def finish_copy(number):
        copy = record.model_copy(update={"run_id": f"copy-{number}"})
        folder_of(copy).mkdir()
        store.save(copy)
        store.rebuild_results()

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(finish_copy, range(40)))
    assert len(read_rows()) == 41


def test_a_format_1_record_still_opens():
    stored = """{"format_version": 1, "run_id": "old", "status": "finished", "model": "han",
    "dataset": "academic", "task": "clustering", "seed": 4, "overrides": ["model=han"],
    "setting_key": "ab", "protocol": "p", "training": "t", "notes": ["n"],
    "files": {"e.csv": "00"}, "val": {"nmi": 0.5},
    "test": {"nmi": 0.25}, "findings": {"metapath_weights": {"APA": 1.0}}, "epochs": 9,
    "best_epoch": 8, "train_seconds": 1.5, "threads": 2, "peak_memory_mb": 400.5, "error": ""}"""
    write("outputs/runs/old/metrics.json", stored)
    (record,) = Store(Path("outputs")).records().values()
    assert record.model_dump(exclude_unset=True) == json.loads(stored)


def test_an_override_is_not_a_spreadsheet_formula():
    finished("++seed=1 train.epochs=1")
    assert read_rows()[0]["overrides"].startswith("'++seed=1")


@pytest.mark.parametrize("command", ["--help", "list"])
def test_help_and_list_do_not_import_torch(command, monkeypatch):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = process(command)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "runner.cli" in imported
    assert not imported & {"torch", "dgl", "numba", "wandb"}
    assert (result.returncode, "dblp" in result.stdout) == (0, True)


def test_every_built_in_option_and_tuned_file_is_valid():
    for group in "dataset", "task":  # tests/whole runs every model
        for name, option in Catalogue().options(group).items():
            if name in ("auto", "files", "tu"):
                continue  # they need a user's file
            section = getattr(plan(f"{group}={name}").settings, group)
            assert section["_target_"] == option["_target_"]
    for tuned in BUILT_IN.glob("tuned/*/*.yaml"):
        settings = plan(f"model={tuned.parent.name} dataset={tuned.stem}").settings.model_dump()
        assert flattened(read_yaml(tuned)).items() <= flattened(settings).items()


def test_cfg_prints_the_settings_from_anywhere_on_the_line(capsys):
    assert cli("dataset=cora --cfg job model=gat") == 0
    assert yaml.safe_load(capsys.readouterr().out)["model"]["heads"] == 8


def test_the_command_line_wins_over_a_tuned_file():
    widths = [plan(f"dataset=cora {more}").settings.model["dim"] for more in ("", "model.dim=5")]
    assert widths == [16, 5]

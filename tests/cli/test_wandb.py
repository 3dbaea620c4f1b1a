import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from runner.cli import main
from tests.support import process, read_rows


def read_back(run_id, *flags):
    (folder,) = Path("outputs/wandb").glob(f"offline-run-*-{run_id}")
    command = [sys.executable, "-m", "wandb", "leet", "inspect", "--json", *flags, str(folder)]
    quiet = os.environ | {"WANDB_ERROR_REPORTING": "false"}
    return subprocess.run(command, capture_output=True, text=True, check=True, env=quiet).stdout


@pytest.mark.usefixtures("empty_home")
def test_each_job_of_a_sweep_is_one_offline_run(proxied_requests):
    assert process("-m", "train.lr=0.01,1e30,0.02", "train.epochs=12").returncode == 1
    assert proxied_requests == []
    rows = read_rows()
    assert len(list(Path("outputs/wandb").glob("offline-run-*"))) == len(rows) == 3
    runs = [json.loads(read_back(row["run_id"], "--summary")) for row in rows]
    assert [run["config"]["train"]["lr"] for run in runs] == [0.01, 1e30, 0.02]
    assert [run["exit_code"] for run in runs] == [0, 1, 0]
    for row, run in zip(rows[::2], runs[::2], strict=True):
        for score in "val_accuracy", "test_accuracy", "test_macro_f1":
            assert run["summary"][score] == float(row[score])
    records = list(map(json.loads, read_back(rows[0]["run_id"]).splitlines()))
    (run,) = (record["run"] for record in records if "run" in record)
    assert run["tags"] == [f"sweep-{rows[0]['sweep']}"]
    assert run["run_group"].startswith("karate/node_classification/gcn/")
    assert sum("history" in record for record in records) == 12


@pytest.mark.usefixtures("empty_home", "proxied_requests")
@pytest.mark.parametrize(("key", "obstacle"), [("", "no API key"), ("0" * 40, "no route")])
def test_online_without_a_key_or_a_route_says_so_once_and_stays_offline(key, obstacle, monkeypatch):
    monkeypatch.setenv("WANDB_API_KEY", key)
    monkeypatch.setenv("WANDB_MODE", "online")
    monkeypatch.setenv("WANDB_BASE_URL", "http://127.0.0.1:9")
    result = process("-m", "seed=0,1", "train.epochs=2", timeout=60)
    assert (result.returncode, read_rows()[0]["status"]) == (0, "finished")
    assert result.stderr.count(obstacle) == 1
    assert len(list(Path("outputs/wandb").glob("offline-run-*"))) == 2


def test_wandb_failing_midway_keeps_the_result(monkeypatch, capsys):
    class Broken:
        def log(self, *_, **__):
            raise OSError("the service died")

    monkeypatch.setattr("runner.tracking._start", lambda *_: Broken())
    assert main(["train.epochs=2"]) == 0
    assert read_rows()[0]["test_accuracy"]
    assert capsys.readouterr().err.count("the service died") == 1

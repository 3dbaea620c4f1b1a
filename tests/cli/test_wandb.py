import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from runner.cli import main
from tests.support import process, read_rows


def read_back(run_id, *flags):
    (folder,) = Path("outputs/wandb").glob(f"offline-run-*-{run_id}")
    command = [sys.executable, "-m", "wandb", "leet", "inspect", "--json", *flags, str(folder)]
    quiet = os.environ | {"WANDB_ERROR_REPORTING": "false"}
    return subprocess.run(command, capture_output=True, text=True, check=True, env=quiet).stdout


@pytest.fixture
def _empty_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture
def proxied_requests(monkeypatch):
    """What is asked of a loopback proxy, which stands in for the whole network."""
    requests = []

    class Refuse(BaseHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.requestline)

    with HTTPServer(("127.0.0.1", 0), Refuse) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        for name in "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy":
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.server_port}")
        monkeypatch.delenv("no_proxy", raising=False)
        yield requests
        proxy.shutdown()


@pytest.mark.usefixtures("_empty_home")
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
    records = map(json.loads, read_back(rows[0]["run_id"]).splitlines())
    assert sum("history" in record for record in records) == 12


@pytest.mark.usefixtures("_empty_home", "proxied_requests")
def test_online_without_a_key_keeps_the_result(monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "online")
    monkeypatch.setenv("WANDB_BASE_URL", "http://127.0.0.1:9")
    result = process("train.epochs=2", timeout=60)
    assert (result.returncode, read_rows()[0]["status"]) == (0, "finished")
    assert "W&B failed" in result.stderr


def test_wandb_failing_midway_keeps_the_result(monkeypatch, capsys):
    class Broken:
        def log(self, *_, **__):
            raise OSError("the service died")

    monkeypatch.setattr("runner.tracking._start", lambda *_: Broken())
    assert main(["train.epochs=2"]) == 0
    assert read_rows()[0]["test_accuracy"]
    assert capsys.readouterr().err.count("the service died") == 1

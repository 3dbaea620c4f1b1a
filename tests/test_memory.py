"""A run that cannot fit is refused with an estimate, or fails with a message."""

import re
import subprocess
import sys
from functools import cache

import numpy as np
import psutil
import pytest

from runner import memory
from runner.datasets.subsets import miniature
from tests.support import QUIET, cli, plan, process, read_rows

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's counters and limits")
LARGE = (
    "dataset=planted dataset.nodes=100000 dataset.features=16 dataset.degree=10 "
    f"train.epochs=1 {QUIET}"
)


@cache
def torch_gigabytes():
    """A CUDA build takes twice as much as one for the CPU."""
    measure = "import psutil, torch; print(psutil.Process().memory_info().rss / 1e9)"
    return float(subprocess.check_output([sys.executable, "-c", measure]))


def run(command, monkeypatch, gigabytes):
    monkeypatch.setenv("RUNNER_MEMORY_GB", str(torch_gigabytes() + gigabytes))
    result = process(*command.split())
    assert "Traceback" not in result.stderr
    return read_rows()[-1]


def test_a_step_too_large_is_refused_with_a_true_estimate_and_advice(monkeypatch):
    command = f"{LARGE} model=graphsage model.dim=640 task.split=[0.05,0.05]"
    refused = run(command, monkeypatch, 0.9)
    assert refused["status"] == "skipped"
    assert float(refused["peak_memory_mb"]) / 1000 < torch_gigabytes() + 0.9
    estimate = 1000 * float(re.search(r"about ([\d.]+) GB", refused["error"])[1])
    used = float(run(command, monkeypatch, 100)["peak_memory_mb"])
    assert estimate == pytest.approx(used - float(refused["peak_memory_mb"]), rel=0.35)
    assert "train.batch_size=1024" in refused["error"]


@pytest.mark.parametrize(
    "overrides",
    [
        "model=dngr dataset=planted dataset.nodes=30000",
        "model=struc2vec model.compare=all dataset=planted dataset.nodes=30000",
        "model=gcn model.dim=10000000 model.layers=3",
        "model=node2vec model.dim=2000000000",
    ],
)
def test_quadratic_methods_and_huge_layers_are_refused_with_an_estimate(overrides, monkeypatch):
    monkeypatch.setenv("RUNNER_MEMORY_GB", "3")
    assert cli(overrides) == 1
    assert re.search(r"about [\d,.]+ GB", read_rows()[0]["error"])


def test_an_allocation_past_the_free_memory_fails_and_the_cap_is_lifted(monkeypatch):
    monkeypatch.setattr(memory, "free_bytes", lambda: 10**8)
    before = psutil.Process().rlimit(psutil.RLIMIT_DATA)
    with pytest.raises(MemoryError), memory.capped(threads=1):
        np.empty(10**9, np.uint8)
    assert psutil.Process().rlimit(psutil.RLIMIT_DATA) == before


def test_what_no_estimate_foresaw_ends_in_advice(monkeypatch):
    command = f"model=stgcn dataset=ripples dataset.nodes=3900 train.epochs=1 {QUIET}"
    row = run(command, monkeypatch, 0.6)
    assert row["error"] == "The run ran out of memory. Lower train.batch_size or model.dim."


@pytest.mark.parametrize("name", ["academic", "attributed", "temporal", "signed", "ripples"])
def test_a_miniature_has_its_share_of_each_part(name):
    chosen = plan(f"dataset={name}")
    whole = chosen.load_dataset()
    half = miniature(whole, 0.5)
    assert half.graph.num_edges() == pytest.approx(whole.graph.num_edges() / 2, abs=6)
    assert half.target_count == max(20, round(whole.target_count / 2))
    assert half.edge_data == whole.edge_data
    assert chosen.make_task(half, 0).protocol == chosen.make_task(whole, 0).protocol

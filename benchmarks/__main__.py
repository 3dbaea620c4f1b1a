"""`python -m benchmarks [WORD ...]` times the cases whose name contains a WORD, or all of them.

Every measurement is a fresh process, and ours is the ordinary command with all its logging.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple

from runner.catalogue import Table
from runner.display import print_table
from runner.records import Store

EPOCHS = 200
SEEDS = (0, 1, 2)
OURS = "graph-runner"


class Case(NamedTuple):
    model: str
    dataset: str
    peers: tuple[str, ...]
    peer_epochs: int = EPOCHS  # fewer where a full run would take the peer many minutes


class Sample(NamedTuple):
    process_seconds: float
    peak_mb: float
    epoch_seconds: float
    accuracy: float


CASES = [
    Case("han", "dblp", ("dgl",), peer_epochs=4),
    Case("han", "acm", ("dgl",), peer_epochs=10),
    Case("han", "imdb", ("dgl",)),
    Case("gcn", "cora", ("pyg", "pyg-sparse", "dgl")),
    Case("gcn", "citeseer", ("pyg", "pyg-sparse", "dgl")),
    Case("gat", "cora", ("pyg", "pyg-sparse", "dgl")),
    Case("gat", "citeseer", ("pyg", "pyg-sparse", "dgl")),
    Case("graphsage", "cora", ("pyg", "dgl")),
    Case("mlp", "cora", ("pyg", "pyg-sparse")),
]


def run_module(*arguments: str) -> tuple[float, float, str]:
    """A Python process's wall seconds, peak memory in MB and output."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen([sys.executable, "-m", *arguments], stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{' '.join(arguments)} failed:\n{errors.read()}")
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return seconds, peak_bytes / 1e6, output.read()


def measure(contestant: str, case: Case, seed: int, epochs: int) -> Sample:
    job = [f"model={case.model}", f"dataset={case.dataset}", f"seed={seed}"]
    job += [f"train.epochs={epochs}", "train.patience=null"]
    if contestant != OURS:
        seconds, peak, output = run_module("benchmarks.peer", contestant, *job)
        return Sample(seconds, peak, **json.loads(output))
    with tempfile.TemporaryDirectory() as folder:
        seconds, peak, _ = run_module("runner", *job, f"output_dir={folder}")
        (record,) = Store(Path(folder)).records().values()
    assert record.train_seconds is not None
    return Sample(seconds, peak, record.train_seconds / epochs, record.test["accuracy"])


def compare(case: Case) -> Table:
    measure(OURS, case, seed=0, epochs=1)  # downloads the data and compiles the kernels
    epochs = {OURS: EPOCHS} | dict.fromkeys(case.peers, case.peer_epochs)
    samples = defaultdict(list)
    for seed in SEEDS:
        for contestant in epochs:
            samples[contestant].append(measure(contestant, case, seed, epochs[contestant]))

    ours = median(sample.epoch_seconds for sample in samples[OURS])
    rows = []
    for contestant, taken in samples.items():
        process, peak, epoch, accuracy = zip(*taken, strict=True)
        whole = [f"{median(process):.1f}", f"{fmean(accuracy):.3f}"]
        rows.append(
            [
                contestant,
                f"{1000 * median(epoch):.2f}",
                f"{median(epoch) / ours:.1f}x",
                f"{max(peak):.0f}",
            ]
            + (whole if epochs[contestant] == EPOCHS else ["", ""])
        )
    header = ["", "ms per epoch", "over ours", "peak MB", "process s", "accuracy"]
    return Table(f"{case.model} on {case.dataset}", header, rows)


def start_up() -> Table:
    rows = [
        [command, f"{median(run_module('runner', command)[0] for _ in range(5)):.2f}"]
        for command in ("--help", "list")
    ]
    return Table("start-up", ["command", "process s"], rows)


def main(words: list[str]) -> None:
    def wanted(name: str) -> bool:
        return not words or any(word in name for word in words)

    if wanted("start-up"):
        print_table(start_up())
    for case in CASES:
        if wanted(f"{case.model}-{case.dataset}"):
            print_table(compare(case))


if __name__ == "__main__":
    main(sys.argv[1:])

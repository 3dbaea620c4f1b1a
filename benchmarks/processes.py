"""Every measurement is a fresh process, and ours is the ordinary command with all its logging."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean, median
from typing import NamedTuple
from unittest.mock import patch

from runner.records import Record
from runner.store import Store

OURS = "graph-runner"
SEEDS = (0, 1, 2)
# A process inherits its parent's peak memory, so a small one stands between.
_MEASURED = """
import resource, subprocess, sys, time
started = time.perf_counter()
status = subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print("", time.perf_counter() - started, peak, file=sys.stderr)
sys.exit(status)
"""


class Process(NamedTuple):
    seconds: float
    peak_mb: float
    output: str


def run_module(*arguments: str, python: str = sys.executable) -> Process:
    command = [sys.executable, "-S", "-c", _MEASURED, python, "-m", *arguments]
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode:
        sys.exit(f"{' '.join(arguments)} failed:\n{process.stderr}")
    seconds, peak = map(float, process.stderr.split()[-2:])
    return Process(seconds, peak * (1 if sys.platform == "darwin" else 1024) / 1e6, process.stdout)


@contextmanager
def cold() -> Iterator[None]:
    """Processes find no compiled kernel, as after installing."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, NUMBA_CACHE_DIR=folder):
        yield


def run_ours(*job: str) -> tuple[Process, Record]:
    with tempfile.TemporaryDirectory() as folder:
        process = run_module("runner", *job, f"output_dir={folder}")
        (record,) = Store(Path(folder)).records().values()
    return process, record


def against_peer(
    module: str, job: list[str], seeds: tuple[int, ...], metric: str
) -> list[list[str]]:
    """Median training seconds, their ratio and the mean score. The module prints the peer's two."""
    samples: dict[str, list[tuple[float, float]]] = {OURS: [], "pyg": []}
    for seed in seeds:
        _, record = run_ours(*job, f"seed={seed}")
        samples[OURS].append((record.train_seconds, record.test[metric]))
        samples["pyg"].append(json.loads(run_module(module, *job, f"seed={seed}").output))
    ours, rows = median(seconds for seconds, _ in samples[OURS]), []
    for name, taken in samples.items():
        seconds, score = median(x for x, _ in taken), fmean(x for _, x in taken)
        rows.append([name, f"{seconds:.2f}", f"{seconds / ours:.1f}x", f"{score:.3f}"])
    return rows

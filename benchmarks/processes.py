"""Every measurement is a fresh process, and ours is the ordinary command with all its logging."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from runner.records import Record
from runner.store import Store

OURS = "graph-runner"
SEEDS = (0, 1, 2)


class Process(NamedTuple):
    seconds: float
    peak_mb: float
    output: str


def run_module(*arguments: str, python: str = sys.executable) -> Process:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        started = time.perf_counter()
        process = subprocess.Popen([python, "-m", *arguments], stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        if status:
            sys.exit(f"{' '.join(arguments)} failed:\n{errors.read()}")
        peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return Process(seconds, peak_bytes / 1e6, output.read())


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

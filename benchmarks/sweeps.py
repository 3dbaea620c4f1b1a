"""What a sweep costs beside training, and how long a report takes."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from runner.catalogue import Table
from runner.records import read_record, write_record
from runner.store import Store

JOBS = 200
_MODELS = "gcn,gat,graphsage,mlp,node2vec"


def _seconds(*arguments: str) -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-m", "runner", *arguments], check=True, capture_output=True)
    return time.perf_counter() - started


def _overhead(folder: Path, jobs: int) -> list[str]:
    """With offline W&B. A sweep of one job gives the time to start, which is taken off."""
    common = "-m", "train.epochs=1", f"output_dir={folder}"
    once, whole = (_seconds(*common, f"seed=range({count})") for count in (1, jobs + 1))
    records = list(Store(folder).records().values())[-jobs:]
    overhead = (whole - once - sum(record.train_seconds or 0 for record in records)) / jobs
    return [f"{overhead:.3f}", *(f"{records[at].peak_memory_mb:.0f}" for at in (9, -1))]


def _fill(folder: Path, runs: int) -> None:
    """Copies of the folder's runs, as further seeds of ten datasets."""
    originals = list(Store(folder).records())
    for number in range(len(originals), runs):
        original, place = originals[number % len(originals)], number // len(originals)
        copy = shutil.copytree(
            original, folder / "runs" / f"0-copy-{number}", copy_function=os.link
        )
        names = {"run_id": copy.name, "dataset": f"data-{place % 10}", "seed": place}
        write_record(copy, read_record(copy).model_copy(update=names))


def costs() -> Table:
    with tempfile.TemporaryDirectory() as name:
        empty, full = Path(name, "empty"), Path(name, "full")
        rows = [["0", "", str(JOBS), *_overhead(empty, JOBS)]]
        _seconds("-m", f"model={_MODELS}", "dataset=planted", f"output_dir={full}")
        for runs in 1000, 10_000:
            _fill(full, runs)
            report = f"{_seconds('report', str(full)):.1f}"
            rows.append([str(runs), report, "30", *_overhead(full, 30)])
    header = ["stored runs", "report s", "jobs", "overhead s", "MB at job 10", "MB at the last"]
    return Table("sweeps", header, rows)

"""Reading a user's edge list. Writing one and loading it are each a process of this module."""

import json
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.processes import run_module
from runner.catalogue import Table
from runner.job import Job

FORMS = ("numbers", "names", "names, weights and times")


def write(form: str, edges: int, path: str) -> None:
    import numpy as np
    import polars as pl

    rng = np.random.default_rng(0)
    ends = (edges // 10 * rng.random((edges, 2)) ** [2, 1]).astype(int)
    rows = pl.DataFrame(ends, ["source", "target"])
    if "names" in form:
        rows = rows.select(("customer-" + pl.all().cast(pl.String)).name.keep())
    if "weights" in form:
        times = rng.integers(16 * 10**8, 17 * 10**8, edges)
        rows = rows.with_columns(weight=rng.uniform(1, 9, edges).round(2), time=times)
    rows.write_csv(path)


def load(path: str) -> None:
    import runner.datasets.user.load  # noqa: F401 (importing is not loading)

    started = time.perf_counter()
    _ = Job.compose(["dataset=files", f"dataset.edges={json.dumps(path)}"]).dataset
    print(time.perf_counter() - started)


def load_times() -> Table:
    rows = []
    for form in FORMS:
        for edges in 10**6, 10**7:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "edges.csv")
                run_module("benchmarks.loading", form, str(edges), str(path))
                process, size = run_module("benchmarks.loading", str(path)), path.stat().st_size
            costs = f"{size / 1e6:.0f}", f"{float(process.output):.1f}", f"{process.peak_mb:.0f}"
            rows.append([form, f"{edges:,}", *costs])
    return Table("loading", ["columns", "edges", "file MB", "seconds", "peak MB"], rows)


if __name__ == "__main__":
    match sys.argv[1:]:
        case [form, edges, path]:
            write(form, int(edges), path)
        case [path]:
            load(path)

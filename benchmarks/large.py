"""A million nodes with ten million edges and 100 features, from CSV files; and a tenth of that."""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.processes import OURS, run_module, run_ours
from runner.catalogue import Table
from runner.job import Job

SIZES = 100_000, 1_000_000
EPOCHS, BATCH_SIZE, FANOUT = 2, 1024, 10
_PEER_WORKERS = "0"  # on two cores, a worker process slows its loader down
_SAMPLED = f"model=graphsage train.batch_size={BATCH_SIZE} train.epochs={EPOCHS}"
_WALKED = "model=node2vec model.walks=1"


def generated(nodes: int) -> list[str]:
    sizes = f"dataset.nodes={nodes} dataset.features=100 dataset.classes=10 dataset.mixing=0.7"
    return ["dataset=planted", *sizes.split()]


def write(nodes: int, folder: Path) -> None:
    import polars as pl

    dataset = Job.compose(generated(nodes)).dataset
    source, target = (ends.numpy() for ends in dataset.graph.edges())
    edges = pl.DataFrame({"source": source, "target": target}).filter(source < target)
    edges.sample(fraction=1, shuffle=True, seed=0).write_csv(folder / "edges.csv")
    rows = pl.from_numpy(dataset.features[dataset.target], orient="row").with_row_index("id")
    rows = rows.with_columns(label=pl.Series(dataset.labels.as_text()))
    rows.write_csv(folder / "nodes.csv", float_precision=4)


def compare() -> Table:
    for job in _SAMPLED, _WALKED:
        run_ours(*generated(5000), *job.split())  # compiles the kernels
    rows = []
    for nodes in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            run_module("benchmarks.large", str(nodes), folder)
            files = [f"dataset.{name}={folder}/{name}.csv" for name in ("edges", "nodes")]
            process, record = run_ours("dataset=files", *files, *_SAMPLED.split())
            ours = record.train_seconds / EPOCHS
            rows.append(_row(nodes, f"{OURS}, graphsage", process, ours, ours, record.test))
            process = run_module("benchmarks.large_peer", str(nodes), _PEER_WORKERS)
            found = json.loads(process.output)
            name = f"DGL ({found['training']:.1f} s without validation)"
            rows.append(_row(nodes, name, process, found["epoch"], ours, found))
            process, record = run_ours("dataset=files", *files, *_WALKED.split())
            rows.append(
                _row(nodes, f"{OURS}, node2vec", process, record.train_seconds, None, record.test)
            )
    header = ["nodes", "", "s per epoch", "over ours", "process s", "peak MB", "accuracy"]
    return Table("large graphs", header, rows)


def _row(nodes, name, process, epoch, ours, scores) -> list[str]:
    return [
        f"{nodes:,}",
        name,
        f"{epoch:.1f}",
        f"{epoch / ours:.1f}x" if ours else "",
        f"{process.seconds:.0f}",
        f"{process.peak_mb:.0f}",
        f"{scores['accuracy']:.3f}",
    ]


if __name__ == "__main__":
    write(int(sys.argv[1]), Path(sys.argv[2]))

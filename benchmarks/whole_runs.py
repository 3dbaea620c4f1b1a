"""Runs that have no peer: what they cost, and how that grows with ten times the graph."""

from benchmarks.processes import run_ours
from runner.catalogue import Table

_RUNS = (
    "model=gtn dataset=gtn_dblp",
    "model=gatne dataset=amazon task.protocol=gatne",
    "model=bine dataset=bine_dblp task.protocol=bine",
    "model=bine dataset=bine_wiki task.protocol=bine",
    "model=dysat dataset=enron task.protocol=dysat task.steps=11",
)
_GROWING = {
    "model=gtn dataset=academic train.epochs=20 dataset.authors={0}": 3000,
    "model=metapath2vec dataset=academic model.walks=5 dataset.authors={0}": 3000,
    "model=gatne dataset=multiplex train.epochs=1 dataset.nodes={0}": 3000,
    "model=bine dataset=bipartite train.epochs=5 dataset.users={0} dataset.items={0}": 3000,
    "model=dysat dataset=temporal train.epochs=1 dataset.nodes={0}": 1000,
    "model=lase dataset=attributed train.epochs=20 dataset.nodes={0}": 10_000,
}


def costs() -> Table:
    rows = []
    for job in _RUNS:
        process, _ = run_ours(*job.split())
        rows.append([job, f"{process.seconds:.0f}", f"{process.peak_mb:.0f}"])
    return Table("whole runs", ["job", "process s", "peak MB"], rows)


def growth() -> Table:
    rows = []
    for job, size in _GROWING.items():
        small, large = (run_ours(*job.format(nodes).split()) for nodes in (size, 10 * size))
        seconds = [f"{record.train_seconds:.1f}" for _, record in (small, large)]
        rows.append([job.format(size), *seconds, f"{large[0].peak_mb:.0f}"])
    return Table("growth", ["job", "training s", "at 10x", "peak MB at 10x"], rows)

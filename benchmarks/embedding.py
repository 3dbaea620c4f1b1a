"""From a graph to vectors, beside gensim and PecanPy."""

import json
import os
import sys
import tempfile
from collections import defaultdict
from statistics import fmean, median
from typing import NamedTuple

from benchmarks.processes import OURS, SEEDS, run_module, run_ours
from runner.catalogue import Table

_PEER_PYTHON = os.environ.get("GENSIM_PYTHON", sys.executable)
_BLOGCATALOG = (
    "dataset=blogcatalog ~tuned task.protocol=top_k task.probe=plain task.stratify=false "
    "task.split=[0.5,0.01]"
)
_MILLION = "dataset=planted dataset.nodes=1000000 model.walks=2 model.walk_length=30"


class Case(NamedTuple):
    name: str
    job: str
    peer: str
    seeds: tuple[int, ...] = SEEDS


CASES = [
    Case("negative-blogcatalog", f"model=node2vec {_BLOGCATALOG}", "gensim"),
    Case("hierarchical-blogcatalog", f"model=deepwalk {_BLOGCATALOG}", "gensim"),
    Case(
        "biased-blogcatalog", f"model=node2vec model.p=0.25 model.q=0.25 {_BLOGCATALOG}", "pecanpy"
    ),
    Case("negative-million", f"model=node2vec {_MILLION}", "gensim", seeds=(0,)),
    Case("hierarchical-million", f"model=deepwalk {_MILLION}", "gensim", seeds=(0,)),
]


def measure(contestant: str, job: list[str]) -> tuple[float, float, float, float]:
    """Seconds, peak MB, micro-F1 and macro-F1."""
    if contestant == OURS:
        process, record = run_ours(*job)
        seconds, scores = record.train_seconds or 0, record.test
    else:
        with tempfile.TemporaryDirectory() as folder:
            run_module("benchmarks.embedding_exchange", contestant, folder, *job)
            process = run_module(
                "benchmarks.embedding_peer", contestant, folder, python=_PEER_PYTHON
            )
            scored = run_module("benchmarks.embedding_exchange", "score", folder, *job)
        seconds, scores = float(process.output), json.loads(scored.output)
    return seconds, process.peak_mb, scores["micro_f1"], scores["macro_f1"]


def compare(case: Case) -> Table:
    model, *_ = job = case.job.split()
    run_ours(model)  # compiles the kernels
    samples = defaultdict(list)
    for seed in case.seeds:
        for contestant in OURS, case.peer:
            samples[contestant].append(measure(contestant, [*job, f"seed={seed}"]))
    ours, rows = median(sample[0] for sample in samples[OURS]), []
    for contestant, taken in samples.items():
        seconds, peak, *scores = zip(*taken, strict=True)
        costs = [f"{median(seconds):.1f}", f"{median(seconds) / ours:.1f}x", f"{max(peak):.0f}"]
        rows.append([contestant, *costs, *(f"{fmean(values):.4f}" for values in scores)])
    return Table(case.name, ["", "seconds", "over ours", "peak MB", "micro-F1", "macro-F1"], rows)


def growth() -> Table:
    """Default settings on a generated graph, and on one of ten times the size."""
    rows = []
    for model in (
        "deepwalk",
        "node2vec",
        "line",
        "struc2vec",
        "sdne",
        "vgae",
        "graphsage_unsupervised",
    ):
        job = [f"model={model}", "dataset=planted", "task=embedding"]
        run_ours(f"model={model}", "train.epochs=1")  # compiles the kernels
        runs = [run_ours(*job, f"dataset.nodes={nodes}") for nodes in (1000, 10_000)]
        seconds = [f"{record.train_seconds:.1f}" for _, record in runs]
        rows.append([model, *seconds, *(f"{process.peak_mb:.0f}" for process, _ in runs)])
    header = ["model", "s, 1,000 nodes", "s, 10,000", "peak MB, 1,000", "peak MB, 10,000"]
    return Table("growth", header, rows)

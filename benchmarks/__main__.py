"""`python -m benchmarks [WORD ...]` times the cases whose name contains a WORD, or all of them."""

import sys
from functools import partial
from statistics import median

from benchmarks import (
    embedding,
    graph_level,
    large,
    loading,
    metapath2vec,
    neural,
    signed,
    sweeps,
    whole_runs,
)
from benchmarks.processes import run_module
from runner.catalogue import Table
from runner.display import print_table


def start_up() -> Table:
    rows = [
        [command, f"{median(run_module('runner', command).seconds for _ in range(5)):.2f}"]
        for command in ("--help", "list")
    ]
    return Table("start-up", ["command", "process s"], rows)


CASES = {
    "start-up": start_up,
    **{f"neural-{c.name}": partial(neural.compare, c) for c in neural.CASES},
    **{f"embedding-{c.name}": partial(embedding.compare, c) for c in embedding.CASES},
    **{f"signed-{c.model}-{c.dataset}": partial(signed.compare, c) for c in signed.CASES},
    "metapath2vec": metapath2vec.compare,
    "whole-runs": whole_runs.costs,
    "whole-growth": whole_runs.growth,
    "graph-level": graph_level.compare,
    "large": large.compare,
    "sweeps": sweeps.costs,
    "loading": loading.load_times,
    "embedding-growth": embedding.growth,
}

if __name__ == "__main__":
    for name, measure in CASES.items():
        if any(word in name for word in sys.argv[1:] or [""]):
            print_table(measure())

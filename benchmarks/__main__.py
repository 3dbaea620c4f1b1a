"""`python -m benchmarks [WORD ...]` times the cases whose name contains a WORD, or all of them."""

import sys
from functools import partial

from benchmarks import (
    autoencoders,
    embedding,
    everything,
    gpu,
    graph_level,
    large,
    loading,
    metapath2vec,
    neural,
    signed,
    sweeps,
    whole_runs,
)
from runner.display import print_table

CASES = {
    "every-command": everything.commands,
    **{f"every-model-{name}": partial(everything.model, name) for name in everything.MODELS},
    **{f"neural-{c.name}": partial(neural.compare, c) for c in neural.CASES},
    **{f"embedding-{c.name}": partial(embedding.compare, c) for c in embedding.CASES},
    **{f"signed-{c.model}-{c.dataset}": partial(signed.compare, c) for c in signed.CASES},
    "metapath2vec": metapath2vec.compare,
    "whole-runs": whole_runs.costs,
    "whole-growth": whole_runs.growth,
    **{f"graph-level-{c[0]}-{c[1]}": partial(graph_level.compare, *c) for c in graph_level.CASES},
    **{f"autoencoder-{name}": partial(autoencoders.compare, name) for name in ("gae", "vgae")},
    **{f"gpu-{c.name}": partial(gpu.compare, c) for c in gpu.CASES},
    "large": large.compare,
    "sweeps": sweeps.costs,
    "loading": loading.load_times,
    "embedding-growth": embedding.growth,
}

if __name__ == "__main__":
    for name, measure in CASES.items():
        if any(word in name for word in sys.argv[1:] or [""]):
            print_table(measure())

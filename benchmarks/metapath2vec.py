"""The time that metapath2vec takes to reach a validation score on DBLP, beside PyG's.

`python -m benchmarks.metapath2vec key=value ...` is the peer's process.
"""

import sys
import time
from statistics import median

import torch

from benchmarks.processes import OURS, SEEDS, run_module, run_ours
from runner.catalogue import Table
from runner.job import Job

JOB = "model=metapath2vec", "dataset=dblp"
GOAL = 0.9  # validation macro-F1
MOST_WALKS = 10
PEER_RATES = 0.01, 0.03, 0.1


def our_seconds(seed: int) -> float:
    """Our rate falls to zero over the walks, so each number of them is a run of its own."""
    for walks in range(1, MOST_WALKS + 1):
        _, record = run_ours(*JOB, f"seed={seed}", f"model.walks={walks}")
        if record.val["macro_f1"] >= GOAL:
            return record.train_seconds or 0
    return float("inf")


def peer_seconds(overrides: list[str]) -> float:
    """Scored, off the clock, after each walk from every author."""
    from torch_geometric.nn import MetaPath2Vec

    job = Job.compose(overrides)
    settings, graph = job.plan.settings, job.dataset.graph
    task, options = job.plan.make_task(job.dataset, settings.seed), settings.model
    path = list(map(graph.to_canonical_etype, job.dataset.metapaths[settings.view]))
    torch.manual_seed(settings.seed)
    model = MetaPath2Vec(
        {relation: torch.stack(graph.edges(etype=relation)).long() for relation in path},
        options["dim"],
        path,
        walk_length=options["walk_length"] - 1,
        context_size=options["window"] + 1,
        num_negative_samples=options["negatives"],
        sparse=True,
    )
    torch.nn.init.normal_(model.embedding.weight, std=0.1)  # learns sooner than PyG's std of 1
    optimizer, seconds = torch.optim.SparseAdam(list(model.parameters()), settings.train.lr), 0.0
    for _ in range(MOST_WALKS):
        started = time.perf_counter()
        for walks in model.loader(batch_size=128, shuffle=True):
            optimizer.zero_grad()
            model.loss(*walks).backward()
            optimizer.step()
        seconds += time.perf_counter() - started
        if task.validate({"author": model("author").detach()})["macro_f1"] >= GOAL:
            return seconds
    return float("inf")


def compare() -> Table:
    """The peer gets the rate that is best on the first seed."""
    run_ours(*JOB, "model.walks=1")  # downloads the data and compiles the kernels
    ours = median(map(our_seconds, SEEDS))

    def peer_run(seed: int, rate: float) -> float:
        return float(run_module(__name__, *JOB, f"seed={seed}", f"train.lr={rate}").output)

    first, rate = min((peer_run(SEEDS[0], rate), rate) for rate in PEER_RATES)
    peer = median([first, *(peer_run(seed, rate) for seed in SEEDS[1:])])
    rows = [[name, f"{s:.1f}", f"{s / ours:.1f}x"] for name, s in ((OURS, ours), ("pyg", peer))]
    return Table(f"metapath2vec to a macro-F1 of {GOAL}", ["", "seconds", "over ours"], rows)


if __name__ == "__main__":
    print(peer_seconds(sys.argv[1:]))

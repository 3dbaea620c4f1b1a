"""Set-up and 100 epochs of the signed models, beside torch-geometric-signed-directed.

`python -m benchmarks.signed SECONDS key=value ...` is the peer's process. It has the job's split,
widths, optimiser settings and probe, and gives up if its set-up alone takes that long.
"""

import json
import signal
import sys
import time
from statistics import fmean, median
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.processes import OURS, SEEDS, run_module, run_ours
from runner.assembly import view_for
from runner.catalogue import Table
from runner.job import Job

EPOCHS = 100
PATIENCE = 2.5  # the peer's set-up may take this many times our whole run, or a minute


class Case(NamedTuple):
    model: str
    dataset: str
    seeds: tuple[int, ...] = SEEDS
    peer_epochs: int = EPOCHS  # with fewer, the peer's time for the rest is projected


CASES = [
    *(Case(model, "bitcoin_alpha") for model in ("sgcn", "sigat", "sdgnn")),
    *(Case(model, "epinions", (0,), peer_epochs=3) for model in ("sgcn", "sigat", "sdgnn")),
]


def run_peer(limit: int, overrides: list[str]) -> dict[str, float]:
    from torch_geometric_signed_directed.nn import signed

    job = Job.compose(overrides)
    settings, task = job.plan.settings, job.plan.make_task(job.dataset, job.plan.settings.seed)
    view, dim = view_for(job.plan, task.training_data), settings.model["dim"]
    signs = (view.positive * 1 - view.negative * 1).tocoo()
    edges = torch.tensor(np.column_stack([signs.row, signs.col, signs.data])).long()
    torch.manual_seed(settings.seed)

    def give_up(*_: object) -> None:
        print(json.dumps({"seconds": limit, "set_up": float("inf"), "auc": 0}))
        sys.exit()

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(limit)
    started = time.perf_counter()
    if job.names["model"] == "sgcn":
        width, balance = settings.model["spectral_dim"], settings.model["balance"]
        model = signed.SGCN(view.nodes, edges, width, dim, lamb=balance)
    else:
        kind = signed.SiGAT if job.names["model"] == "sigat" else signed.SDGNN
        model = kind(view.nodes, edges, dim, dim)
    optimizer = torch.optim.Adam(
        model.parameters(), settings.train.lr, weight_decay=settings.train.weight_decay, fused=True
    )
    set_up, epochs = time.perf_counter() - started, []
    signal.alarm(0)
    for _ in range(settings.train.epochs):
        started = time.perf_counter()
        optimizer.zero_grad()
        model.loss().backward()
        optimizer.step()
        epochs.append(time.perf_counter() - started)
    with torch.no_grad():
        auc = task.probe({job.dataset.target: model()}).test["auc"]
    seconds = set_up + sum(epochs) + (EPOCHS - len(epochs)) * min(epochs)
    return {"seconds": seconds, "set_up": set_up, "auc": auc}


def compare(case: Case) -> Table:
    run_ours(f"model={case.model}", "dataset=signed")  # compiles the kernels
    ours, theirs = [], []
    for seed in case.seeds:
        job = f"model={case.model}", f"dataset={case.dataset}", f"seed={seed}"
        process, record = run_ours(*job, f"train.epochs={EPOCHS}")
        ours.append((record.train_seconds or 0, process.peak_mb, record.test["auc"]))
        limit = round(max(60, PATIENCE * ours[-1][0]))
        process = run_module(__name__, str(limit), *job, f"train.epochs={case.peer_epochs}")
        peer = json.loads(process.output)
        theirs.append((peer["seconds"], process.peak_mb, peer["auc"]))
    own, rows = median(sample[0] for sample in ours), []
    for name, samples in (OURS, ours), ("pygsd", theirs):
        seconds, peak, auc = zip(*samples, strict=True)
        score = f"{fmean(auc):.3f}" if name == OURS or case.peer_epochs == EPOCHS else ""
        rows.append(
            [
                name,
                f"{median(seconds):.1f}",
                f"{median(seconds) / own:.1f}x",
                f"{max(peak):.0f}",
                score,
            ]
        )
    set_up = (
        "given up, so its time is a lower bound"
        if peer["set_up"] > limit
        else f"{peer['set_up']:.1f} s"
    )
    title = f"{case.model}-{case.dataset} (the peer's set-up: {set_up})"
    return Table(title, ["", "seconds", "over ours", "peak MB", "AUC"], rows)


if __name__ == "__main__":
    print(json.dumps(run_peer(int(sys.argv[1]), sys.argv[2:])))

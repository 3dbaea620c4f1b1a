"""Epochs of the neural networks, beside the same models on DGL's and PyG's layers."""

import json
from collections import defaultdict
from statistics import fmean, median
from typing import NamedTuple

from benchmarks.processes import OURS, SEEDS, run_module, run_ours
from runner.catalogue import Table

EPOCHS = 200


class Case(NamedTuple):
    model: str
    dataset: str
    peers: tuple[str, ...]
    peer_epochs: int = EPOCHS  # fewer where a full run would take the peer many minutes
    settings: tuple[str, ...] = ()
    seeds: tuple[int, ...] = SEEDS

    @property
    def name(self) -> str:
        return " ".join([f"{self.model}-{self.dataset}", *self.settings])


class Sample(NamedTuple):
    process_seconds: float
    peak_mb: float
    epoch_seconds: float
    accuracy: float


CASES = [
    Case("han", "dblp", ("dgl",), peer_epochs=4),
    Case("han", "acm", ("dgl",), peer_epochs=10),
    Case("han", "imdb", ("dgl",)),
    Case("gcn", "cora", ("pyg", "pyg-sparse", "dgl")),
    Case("gcn", "citeseer", ("pyg", "pyg-sparse", "dgl")),
    Case("gat", "cora", ("pyg", "pyg-sparse", "dgl")),
    Case("gat", "citeseer", ("pyg", "pyg-sparse", "dgl")),
    Case("graphsage", "cora", ("pyg", "dgl")),
    Case("mlp", "cora", ("pyg", "pyg-sparse")),
    Case("chebnet", "cora", ("pyg",), peer_epochs=20),
    Case("sgc", "cora", ("pyg",)),
    Case("gfnn", "cora", ("pyg",)),
    *(Case(model, "cora", ("pyg-sparse",)) for model in ("appnp", "jknet", "monet", "ggnn")),
    Case("rgcn", "aifb", ("pyg", "pyg-fast", "dgl"), peer_epochs=20),
    Case("rgcn", "aifb", ("pyg", "pyg-fast", "dgl"), 20, ("model.bases=10",)),
    Case("rgcn", "gtn_dblp", ("pyg", "dgl"), peer_epochs=10),
    Case("gtn", "gtn_dblp", ("dgl",), 2, ("model.layers=1",), seeds=(0,)),
]


def measure(contestant: str, case: Case, seed: int, epochs: int) -> Sample:
    job = [f"model={case.model}", f"dataset={case.dataset}", f"seed={seed}", *case.settings]
    job += [f"train.epochs={epochs}", "train.patience=null"]
    if contestant != OURS:
        seconds, peak, output = run_module("benchmarks.neural_peer", contestant, *job)
        return Sample(seconds, peak, **json.loads(output))
    (seconds, peak, _), record = run_ours(*job)
    assert record.train_seconds is not None
    return Sample(seconds, peak, record.train_seconds / epochs, record.test["accuracy"])


def compare(case: Case) -> Table:
    measure(OURS, case, seed=0, epochs=1)  # downloads the data and compiles the kernels
    epochs = {OURS: EPOCHS} | dict.fromkeys(case.peers, case.peer_epochs)
    samples = defaultdict(list)
    for seed in case.seeds:
        for contestant in epochs:
            samples[contestant].append(measure(contestant, case, seed, epochs[contestant]))

    ours = median(sample.epoch_seconds for sample in samples[OURS])
    rows = []
    for contestant, taken in samples.items():
        process, peak, epoch, accuracy = zip(*taken, strict=True)
        whole = [f"{median(process):.1f}", f"{fmean(accuracy):.3f}"]
        rows.append(
            [
                contestant,
                f"{1000 * median(epoch):.2f}",
                f"{median(epoch) / ours:.1f}x",
                f"{max(peak):.0f}",
            ]
            + (whole if epochs[contestant] == EPOCHS else ["", ""])
        )
    header = ["", "ms per epoch", "over ours", "peak MB", "process s", "accuracy"]
    return Table(case.name, header, rows)

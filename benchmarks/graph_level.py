"""GIN on NCI1, beside the same model on PyG's layers and its loader.

`python -m benchmarks.graph_level key=value ...` is the peer's process.
"""

import copy
import json
import sys
import time
from statistics import fmean, median

import torch
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.processes import OURS, SEEDS, run_module, run_ours
from runner.catalogue import Table
from runner.datasets.dataset import NODE
from runner.job import Job

EPOCHS = 30
BATCH_SIZES = 32, 64, 128


def compare() -> Table:
    rows = []
    for size in BATCH_SIZES:
        job = ["model=gin", "dataset=nci1", "task.folds=1", f"train.batch_size={size}"]
        job += [f"train.epochs={EPOCHS}", "train.patience=null"]
        samples: dict[str, list[tuple[float, float]]] = {OURS: [], "pyg": []}
        for seed in SEEDS:
            _, record = run_ours(*job, f"seed={seed}")
            samples[OURS].append((record.train_seconds or 0, record.test["accuracy"]))
            peer = run_module("benchmarks.graph_level", *job, f"seed={seed}")
            samples["pyg"].append(json.loads(peer.output))
        ours = median(seconds for seconds, _ in samples[OURS])
        for name, taken in samples.items():
            seconds, accuracy = median(x for x, _ in taken), fmean(x for _, x in taken)
            figures = f"{1000 * seconds / EPOCHS:.0f}", f"{seconds / ours:.1f}x", f"{accuracy:.3f}"
            rows.append([str(size), name, *figures])
    return Table("gin-nci1", ["batch", "", "ms per epoch", "over ours", "accuracy"], rows)


class GINOnPyG(nn.Module):
    def __init__(self, features: int, classes: int, dim: int, layers: int, dropout: float) -> None:
        from torch_geometric import nn as pyg

        super().__init__()
        self.convs = nn.ModuleList(
            pyg.GINConv(pyg.MLP([width, dim, dim], plain_last=False))
            for width in [features] + [dim] * (layers - 1)
        )
        self.pool, self.dropout = pyg.global_add_pool, nn.Dropout(dropout)
        self.output = nn.Linear(features + layers * dim, classes)

    def forward(self, x: Tensor, edges: Tensor, owners: Tensor) -> Tensor:
        states = [x]
        for conv in self.convs:
            states.append(conv(states[-1], edges))
        first, *rest = (self.pool(h, owners) for h in states)
        return self.output(torch.cat([first, self.dropout(torch.cat(rest, dim=1))], dim=1))


def train_peer(job: Job) -> tuple[float, float]:
    from torch_geometric.data import Data
    from torch_geometric.loader import DataLoader

    data, settings = job.dataset, job.plan.settings
    graph_of, _, labels, _, (split, *_) = data.collection
    x, edges = torch.tensor(data.features[NODE]), torch.stack(data.graph.edges()).long()
    sizes, owners = torch.tensor(graph_of).bincount(), torch.tensor(graph_of)[edges[0]]
    local = (edges - (sizes.cumsum(0) - sizes)[owners]).split(owners.bincount().tolist(), dim=1)
    parts = zip(x.split(sizes.tolist()), local, torch.tensor(labels.classes), strict=True)
    graphs = [Data(rows, pairs.contiguous(), y=y) for rows, pairs, y in parts]
    train = DataLoader([graphs[i] for i in split.train], settings.train.batch_size, shuffle=True)
    val, test = (list(DataLoader([graphs[i] for i in part], 512)) for part in split[1:])

    torch.manual_seed(settings.seed)
    shape = (settings.model[key] for key in ("dim", "layers", "dropout"))
    model = GINOnPyG(x.shape[1], len(labels.names), *shape)
    optimizer = torch.optim.Adam(model.parameters(), settings.train.lr, fused=True)

    @torch.no_grad()
    def accuracy(batches: list[Data]) -> float:
        right = [model.eval()(b.x, b.edge_index, b.batch).argmax(1) == b.y for b in batches]
        return torch.cat(right).float().mean().item()

    best, weights, started = -1.0, model.state_dict(), time.perf_counter()
    for _ in range(settings.train.epochs):
        for batch in train:
            optimizer.zero_grad()
            logits = model.train()(batch.x, batch.edge_index, batch.batch)
            functional.cross_entropy(logits, batch.y).backward()
            optimizer.step()
        if (score := accuracy(val)) > best:
            best, weights = score, copy.deepcopy(model.state_dict())
    seconds = time.perf_counter() - started
    model.load_state_dict(weights)
    return seconds, accuracy(test)


if __name__ == "__main__":
    print(json.dumps(train_peer(Job.compose(sys.argv[1:]))))

"""Whole graphs of NCI1, beside the same models on PyG's layers and its loader.

`python -m benchmarks.graph_level key=value ...` is the peer's process.
"""

import copy
import json
import sys
import time

import torch
from torch.nn import functional

from benchmarks.processes import SEEDS, against_peer, run_ours
from runner.catalogue import Table
from runner.datasets.dataset import NODE
from runner.job import Job

_OTHERS = "dgcnn", "diffpool", "fingerprints", "mpnn", "ecc", "graph_network"
# A model, a batch size, epochs and seeds.
CASES = [("gin", 64, 30, SEEDS), *((model, 64, 5, (0,)) for model in _OTHERS)]


def compare(model: str, size: int, epochs: int, seeds: tuple[int, ...]) -> Table:
    job = [f"model={model}", "dataset=nci1", "task.folds=1", f"train.batch_size={size}"]
    job += [f"train.epochs={epochs}", "train.patience=null"]
    run_ours(f"model={model}", "dataset=necklaces", "task.folds=1", "train.epochs=1")  # compiles
    rows = against_peer("benchmarks.graph_level", job, seeds, "accuracy")
    header = ["", f"s for {epochs} epochs", "over ours", "accuracy"]
    return Table(f"{model}-nci1, batches of {size}", header, rows)


def train_peer(job: Job) -> tuple[float, float]:
    from torch_geometric.data import Data
    from torch_geometric.loader import DataLoader

    from benchmarks.graph_peer_models import PEERS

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
    shape = x.shape[1], len(labels.names), sizes[split.train]
    model = PEERS[job.names["model"]](settings.model, *shape)
    optimizer = torch.optim.Adam(model.parameters(), settings.train.lr, fused=True)

    @torch.no_grad()
    def accuracy(batches: list[Data]) -> float:
        right = [model.eval()(b).argmax(1) == b.y for b in batches]
        return torch.cat(right).float().mean().item()

    best, weights, started = -1.0, model.state_dict(), time.perf_counter()
    for _ in range(settings.train.epochs):
        for batch in train:
            optimizer.zero_grad()
            logits = model.train()(batch)
            (functional.cross_entropy(logits, batch.y) + model.penalty).backward()
            optimizer.step()
        if (score := accuracy(val)) > best:
            best, weights = score, copy.deepcopy(model.state_dict())
    seconds = time.perf_counter() - started
    model.load_state_dict(weights)
    return seconds, accuracy(test)


if __name__ == "__main__":
    print(json.dumps(train_peer(Job.compose(sys.argv[1:]))))

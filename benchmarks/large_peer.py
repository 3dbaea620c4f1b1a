"""GraphSAGE on DGL's `NeighborSampler`, `DataLoader` and `SAGEConv`, with our sizes and Adam.

As is usual, it drops no inputs, and validates on sampled neighbours. Both save it time.
"""

import json
import sys
import time

import runner  # noqa: F401 (prepares the import of DGL)

# isort: split
import dgl
import torch
from dgl.dataloading import DataLoader, NeighborSampler
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.large import BATCH_SIZE, EPOCHS, FANOUT, generated
from runner.job import Job


class Sage(nn.Module):
    def __init__(self, widths: list[int], dropout: float) -> None:
        super().__init__()
        self.first, self.second = (dgl.nn.SAGEConv(*widths[at : at + 2], "mean") for at in (0, 1))
        self.dropout = nn.Dropout(dropout)

    def forward(self, blocks: list[dgl.DGLGraph], x: Tensor) -> Tensor:
        return self.second(blocks[1], self.dropout(self.first(blocks[0], x).relu()))


def main(nodes: int, workers: int) -> None:
    job = Job.compose(["model=graphsage", *generated(nodes)])
    data, settings = job.dataset, job.plan.settings
    graph = dgl.graph(tuple(ends.long() for ends in data.graph.edges()), num_nodes=nodes)
    graph.create_formats_()
    x, y = torch.from_numpy(data.features[data.target]), torch.from_numpy(data.labels.classes)
    train, val, test = map(torch.from_numpy, job.plan.make_task(data, 0).split)
    widths = [x.shape[1], settings.model["dim"], len(data.labels.names)]
    model = Sage(widths, settings.model["dropout"])
    rates = {"lr": settings.train.lr, "weight_decay": settings.train.weight_decay}
    optimizer = torch.optim.Adam(model.parameters(), fused=True, **rates)

    def loader(seeds: Tensor, fanout: int, size: int = BATCH_SIZE) -> DataLoader:
        sampler = NeighborSampler([fanout] * 2)
        return DataLoader(graph, seeds, sampler, batch_size=size, shuffle=True, num_workers=workers)

    @torch.no_grad()
    def accuracy(batches: DataLoader) -> float:
        model.eval()
        hits = [model(b, x[inputs]).argmax(1) == y[seeds] for inputs, seeds, b in batches]
        return torch.cat(hits).float().mean().item()

    training, started = 0.0, time.perf_counter()
    for _ in range(EPOCHS):
        model.train()
        training -= time.perf_counter()
        for inputs, seeds, blocks in loader(train, FANOUT):
            optimizer.zero_grad()
            functional.cross_entropy(model(blocks, x[inputs]), y[seeds]).backward()
            optimizer.step()
        training += time.perf_counter()
        accuracy(loader(val, FANOUT))
    times = {"epoch": (time.perf_counter() - started) / EPOCHS, "training": training / EPOCHS}
    print(json.dumps(times | {"accuracy": accuracy(loader(test, -1, 32 * BATCH_SIZE))}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

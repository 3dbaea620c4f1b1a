"""GAE and VGAE on Cora, beside PyG's `GAE` and `VGAE` given sparse features.

`python -m benchmarks.autoencoders key=value ...` is the peer's process.
"""

import json
import sys
import time

import torch
from torch import Tensor, nn

from benchmarks.processes import SEEDS, against_peer
from runner.catalogue import Table
from runner.job import Job
from runner.tasks.pair_scores import ANY_TYPE


def compare(model: str) -> Table:
    job = [f"model={model}", "dataset=cora", "task=link_prediction", "task.probe=dot"]
    rows = against_peer("benchmarks.autoencoders", job, SEEDS, "auc")
    return Table(f"{model}-cora", ["", "training s", "over ours", "AUC"], rows)


def train_peer(job: Job) -> tuple[float, float]:
    from torch_geometric import nn as pyg

    settings, is_variational = job.plan.settings, job.names["model"] == "vgae"
    task = job.plan.make_task(job.dataset, settings.seed)
    data, dim, hidden = task.training_data, settings.model["dim"], settings.model["hidden"]
    x = torch.tensor(data.features[data.target].toarray()).float().to_sparse_csr()
    edges = torch.stack(data.graph.edges()).long()

    class Encoder(nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.first = pyg.GCNConv(x.shape[1], hidden, cached=True)
            self.second = pyg.GCNConv(hidden, dim * (1 + is_variational), cached=True)

        def forward(self) -> Tensor | tuple[Tensor, ...]:
            z = self.second(self.first(x, edges).relu(), edges)
            return z.chunk(2, dim=1) if is_variational else z

    torch.manual_seed(settings.seed)
    model = (pyg.VGAE if is_variational else pyg.GAE)(Encoder())
    optimizer = torch.optim.Adam(model.parameters(), settings.train.lr, fused=True)
    started = time.perf_counter()
    for _ in range(settings.train.epochs):
        optimizer.zero_grad()
        # Random pairs are quicker than PyG's own `negative_sampling`.
        loss = model.recon_loss(model.encode(), edges, torch.randint_like(edges, len(x)))
        (loss + model.kl_loss() / len(x) if is_variational else loss).backward()
        optimizer.step()
    seconds = time.perf_counter() - started
    with torch.no_grad():
        auc, _ = model.test(model.eval().encode(), *map(torch.from_numpy, task.test[ANY_TYPE]))
    return seconds, float(auc)


if __name__ == "__main__":
    print(json.dumps(train_peer(Job.compose(sys.argv[1:]))))

"""`python -m benchmarks.neural_peer PEER key=value ...` trains a peer's version of that job.

It has the job's data, split, sizes and optimiser settings. Like the runner it validates after each
step and keeps the best weights, but it logs nothing. It prints its seconds and accuracy as JSON.
"""

import copy
import json
import sys
import time

import torch
from torch import nn
from torch.nn import functional

from benchmarks.classic_peer_models import CLASSICS
from benchmarks.neural_peer_models import HANOnGATConv, HANOnPyG, on_dgl, on_pyg
from benchmarks.relational_peer_models import GTNOnProducts, RGCNOnDGL, RGCNOnPyG
from runner.job import Job
from runner.models.devices.moving import moved
from runner.models.views import MetapathView, View
from runner.models.views.build import build_view
from runner.runtime import choose_device


def build(peer: str, job: Job, view: View, one_hot: bool, classes: int) -> nn.Module:
    name, settings = job.names["model"], job.plan.settings.model
    if isinstance(view, MetapathView):
        width = view.features[view.target].shape[1]
        kind = HANOnGATConv if peer == "dgl" else HANOnPyG
        return kind(settings, list(view.graphs.values()), width, classes)
    if name == "gtn":
        return GTNOnProducts(settings, view, classes)
    if name == "rgcn" and peer == "dgl":
        return RGCNOnDGL(settings, view, classes, one_hot)
    if name == "rgcn":
        return RGCNOnPyG(settings, view, classes, fast=peer == "pyg-fast")
    if name in CLASSICS:
        return CLASSICS[name](settings, view.graph, view.features.shape[1], classes)
    on_library = on_dgl if peer == "dgl" else on_pyg
    return on_library(name, settings, view.graph, view.features.shape[1], classes)


def main(peer: str, overrides: list[str]) -> None:
    job = Job.compose(overrides)
    train, dataset = job.plan.settings.train, job.plan.load_dataset()
    device = choose_device(job.plan.settings.device)
    view, x = build_view(dataset, job.plan.declaration.reads), None
    if dataset.features:
        rows = view.features[view.target] if isinstance(view, MetapathView) else view.features
        x = rows @ torch.eye(rows.shape[1])
        x = (x.to_sparse_csr() if peer == "pyg-sparse" else x).to(device)
    truth, training, validation, test = (
        torch.tensor(part, device=device) for part in (dataset.labels.classes, *dataset.split)
    )
    torch.manual_seed(job.plan.settings.seed)
    model = build(peer, job, moved(view, device), x is None, len(dataset.labels.names)).to(device)
    optimizer = torch.optim.Adam(
        model.parameters(), train.lr, weight_decay=train.weight_decay, fused=True
    )

    best_loss, best_weights, seconds = float("inf"), model.state_dict(), []
    for _ in range(train.epochs):
        started = time.perf_counter()
        optimizer.zero_grad()
        functional.cross_entropy(model.train()(x)[training], truth[training]).backward()
        optimizer.step()
        with torch.no_grad():
            loss = functional.cross_entropy(model.eval()(x)[validation], truth[validation]).item()
        if loss < best_loss:
            best_loss, best_weights = loss, copy.deepcopy(model.state_dict())
        seconds.append(time.perf_counter() - started)

    model.load_state_dict(best_weights)
    with torch.no_grad():
        accuracy = (model(x)[test].argmax(1) == truth[test]).float().mean().item()
    # The first epoch also converts graph formats, which a short run would overweigh.
    print(json.dumps({"epoch_seconds": sum(seconds[1:]) / len(seconds[1:]), "accuracy": accuracy}))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2:])

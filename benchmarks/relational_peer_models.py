"""R-GCN on DGL's and PyG's layers, and GTN on DGL's explicit sparse products."""

from collections.abc import Mapping
from typing import Any

import dgl
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from runner.models.views import RelationView


def typed_edges(view: RelationView) -> tuple[Tensor, Tensor]:
    """The [2, edges] ends, and each edge's relation, in rising order."""
    parts = list(view.graph.links.values())
    relations = np.arange(len(parts)).repeat([part.nnz for part in parts])
    return torch.tensor(np.hstack([part.coords for part in parts])).long(), torch.tensor(relations)


class RGCNOnPyG(nn.Module):
    """With `x=None`, PyG's layers look up one-hot inputs."""

    def __init__(
        self, settings: Mapping[str, Any], view: RelationView, classes: int, fast: bool
    ) -> None:
        from torch_geometric import nn as pyg

        super().__init__()
        layer, dim = pyg.FastRGCNConv if fast else pyg.RGCNConv, settings["dim"]
        self.edges, self.dropout = typed_edges(view), nn.Dropout(settings["dropout"])
        self.first, self.second = (
            layer(*size, len(view.graph.links), settings["bases"], is_sorted=True)
            for size in ((view.features.shape[1], dim), (dim, classes))
        )

    def forward(self, x: Tensor | None) -> Tensor:
        hidden = self.first(x if x is None else self.dropout(x), *self.edges).relu()
        return self.second(self.dropout(hidden), *self.edges)


class RGCNOnDGL(nn.Module):
    """As in DGL's example, nodes without features have one learned vector for all relations."""

    def __init__(
        self, settings: Mapping[str, Any], view: RelationView, classes: int, one_hot: bool
    ) -> None:
        super().__init__()
        ends, self.relations = typed_edges(view)
        self.graph, dim = dgl.graph(tuple(ends), num_nodes=view.nodes), settings["dim"]
        degrees = np.hstack([links.sum(0)[links.col] for links in view.graph.links.values()])
        self.norm = 1 / torch.tensor(degrees).float()[:, None]
        self.learned = nn.Parameter(torch.randn(view.nodes, dim)) if one_hot else None
        self.dropout = nn.Dropout(settings["dropout"])
        basis = ("basis", settings["bases"]) if settings["bases"] else ()
        self.first, self.second = (
            dgl.nn.RelGraphConv(*size, len(view.graph.links), *basis)
            for size in ((dim if one_hot else view.features.shape[1], dim), (dim, classes))
        )

    def forward(self, x: Tensor | None) -> Tensor:
        h = self.learned if x is None else x
        for layer in self.first, self.second:
            h = layer(self.graph, self.dropout(h), self.relations, self.norm, presorted=True)
            h = h.relu() if layer is self.first else h
        return h


class GTNOnProducts(nn.Module):
    """One layer: a deeper product of DBLP's relations has over a hundred million entries."""

    def __init__(self, settings: Mapping[str, Any], view: RelationView, classes: int) -> None:
        super().__init__()
        assert settings["layers"] == 1
        (ends, relations), count = typed_edges(view), len(view.graph.links)
        self.graph = dgl.add_self_loop(dgl.graph(tuple(ends), num_nodes=view.nodes)).int()
        self.relations = functional.pad(relations, (0, view.nodes), value=count)
        channels, dim, self.speed = (settings[k] for k in ("channels", "dim", "selection_speed"))
        self.selection = nn.Parameter(torch.zeros(channels, 2, count + 1))
        self.dropout = nn.Dropout(settings["dropout"])
        self.project = nn.Linear(view.features.shape[1], dim, bias=False)
        self.dense = nn.Sequential(
            nn.Linear(channels * dim, dim), nn.ReLU(), nn.Linear(dim, classes)
        )

    def forward(self, x: Tensor) -> Tensor:
        x, channels = self.project(self.dropout(x)), []
        for shares in (self.speed * self.selection).softmax(2):
            steps = [self.graph.local_var() for _ in shares]
            for step, share in zip(steps, shares, strict=True):
                step.edata["w"] = share[self.relations]
            product = dgl.adj_product_graph(*steps, "w")
            weights = product.edata["w"][:, None]
            total = dgl.ops.copy_e_sum(product, weights) + 1
            channels.append((dgl.ops.u_mul_e_sum(product, x, weights) + x) / total)
        return self.dense(self.dropout(torch.cat(channels, dim=1).relu()))

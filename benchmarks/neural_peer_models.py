"""Our models as a user of PyG or DGL would write them, on those libraries' own layers."""

from collections.abc import Callable, Mapping
from typing import Any

import dgl
import torch
from torch import Tensor, nn
from torch.nn import functional


def dropped(x: Tensor, rate: float, training: bool) -> Tensor:
    if not (x.is_sparse_csr and training):
        return functional.dropout(x, rate, training)
    values = functional.dropout(x.values(), rate)
    return torch.sparse_csr_tensor(x.crow_indices(), x.col_indices(), values, x.shape)


class TwoLayers(nn.Module):
    """dropout, layer, activation, dropout, layer. Sparse input is dropped out as sparse."""

    def __init__(
        self,
        layers: list[nn.Module],
        call: Callable[[nn.Module, Tensor], Tensor],
        activation: Callable[[Tensor], Tensor],
        dropout: float,
    ) -> None:
        super().__init__()
        self.layers, self.call, self.activation = nn.ModuleList(layers), call, activation
        self.dropout = nn.Dropout(dropout)

    def forward(self, x: Tensor) -> Tensor:
        x = dropped(x, self.dropout.p, self.training)
        hidden = self.activation(self.call(self.layers[0], x))
        return self.call(self.layers[1], self.dropout(hidden))


def on_pyg(
    name: str, settings: Mapping[str, Any], graph: dgl.DGLGraph, features: int, classes: int
) -> nn.Module:
    from torch_geometric import nn as pyg

    dim, dropout = settings["dim"], settings["dropout"]
    sizes = (features, dim), (dim, classes)
    edges = torch.stack(graph.edges()).long()
    layers: list[nn.Module]
    if name == "mlp":
        layers = [pyg.Linear(*size) for size in sizes]
        return TwoLayers(layers, lambda layer, x: layer(x), functional.relu, dropout)
    if name == "gat":
        heads = settings["heads"]
        layers = [
            pyg.GATConv(features, dim // heads, heads, dropout=dropout),
            pyg.GATConv(dim, classes, dropout=dropout),
        ]
        return TwoLayers(layers, lambda layer, x: layer(x, edges), functional.elu, dropout)
    if name == "gcn":
        layers = [pyg.GCNConv(*size, cached=True) for size in sizes]
    else:
        layers = [pyg.SAGEConv(*size) for size in sizes]
    return TwoLayers(layers, lambda layer, x: layer(x, edges), functional.relu, dropout)


def on_dgl(
    name: str, settings: Mapping[str, Any], graph: dgl.DGLGraph, features: int, classes: int
) -> nn.Module:
    dim, dropout = settings["dim"], settings["dropout"]
    sizes = (features, dim), (dim, classes)
    if name == "gat":
        heads = settings["heads"]
        layers = [
            dgl.nn.GATConv(features, dim // heads, heads, attn_drop=dropout),
            dgl.nn.GATConv(dim, classes, 1, attn_drop=dropout),
        ]
    elif name == "gcn":
        layers = [dgl.nn.GraphConv(*size) for size in sizes]
    else:
        layers = [dgl.nn.SAGEConv(*size, "mean") for size in sizes]
    graph = graph if name == "graphsage" else dgl.add_self_loop(graph)
    activation = functional.elu if name == "gat" else functional.relu
    return TwoLayers(layers, lambda layer, x: layer(graph, x).flatten(1), activation, dropout)


class HANOnGATConv(nn.Module):
    def __init__(
        self, settings: Mapping[str, Any], graphs: list[dgl.DGLGraph], features: int, classes: int
    ) -> None:
        super().__init__()
        dim, heads, dropout = settings["dim"], settings["heads"], settings["dropout"]
        self.graphs = graphs
        self.convs = nn.ModuleList(
            dgl.nn.GATConv(features, dim // heads, heads, dropout, dropout) for _ in graphs
        )
        hidden = settings["semantic_dim"]
        self.importance = nn.Sequential(
            nn.Linear(dim, hidden), nn.Tanh(), nn.Linear(hidden, 1, bias=False)
        )
        self.output = nn.Linear(dim, classes)

    def forward(self, x: Tensor) -> Tensor:
        pairs = zip(self.convs, self.graphs, strict=True)
        z = functional.elu(torch.stack([conv(graph, x).flatten(1) for conv, graph in pairs]))
        beta = self.importance(z).mean(1, keepdim=True).softmax(0)
        return self.output((beta * z).sum(0))


class HANOnPyG(nn.Module):
    """PyG's layer shares one projection among the metapaths, where ours has one for each."""

    def __init__(
        self, settings: Mapping[str, Any], graphs: list[dgl.DGLGraph], features: int, classes: int
    ) -> None:
        from torch_geometric.nn import HANConv

        super().__init__()
        dim, heads, dropout = settings["dim"], settings["heads"], settings["dropout"]
        self.edges = {
            ("node", f"path{number}", "node"): torch.stack(graph.edges()).long()
            for number, graph in enumerate(graphs)
        }
        self.conv = HANConv(features, dim, (["node"], list(self.edges)), heads, dropout=dropout)
        self.dropout, self.output = nn.Dropout(dropout), nn.Linear(dim, classes)

    def forward(self, x: Tensor) -> Tensor:
        return self.output(self.conv({"node": self.dropout(x)}, self.edges)["node"])

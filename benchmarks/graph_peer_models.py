"""The models of whole graphs as a user of PyG would write them. Each takes a batch."""

import math
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_geometric import nn as pyg
from torch_geometric.utils import to_dense_adj, to_dense_batch

Settings = Mapping[str, Any]


def _perceptron(in_dim: int, dim: int, out_dim: int, dropout: float = 0) -> nn.Module:
    return nn.Sequential(
        nn.Linear(in_dim, dim), nn.ReLU(), nn.Dropout(dropout), nn.Linear(dim, out_dim)
    )


def _widths(s: Settings, features: int) -> list[int]:
    return [features] + [s["dim"]] * (s["layers"] - 1)


def _bare_edges(batch: Any) -> Tensor:
    return torch.ones(batch.num_edges, 1)


class Peer(nn.Module):
    penalty: Tensor | float = 0.0


class GIN(Peer):
    def __init__(self, s: Settings, features: int, classes: int, sizes: Tensor) -> None:
        super().__init__()
        self.convs = nn.ModuleList(
            pyg.GINConv(pyg.MLP([width, s["dim"], s["dim"]], plain_last=False))
            for width in _widths(s, features)
        )
        self.dropout = nn.Dropout(s["dropout"])
        self.output = nn.Linear(features + s["layers"] * s["dim"], classes)

    def forward(self, batch: Any) -> Tensor:
        states = [batch.x]
        for conv in self.convs:
            states.append(conv(states[-1], batch.edge_index))
        first, *rest = (pyg.global_add_pool(h, batch.batch) for h in states)
        return self.output(torch.cat([first, self.dropout(torch.cat(rest, dim=1))], dim=1))


class DGCNN(Peer):
    def __init__(self, s: Settings, features: int, classes: int, sizes: Tensor) -> None:
        super().__init__()
        k, outputs = max(10, int(sizes.float().quantile(s["kept"]))), [s["dim"]] * s["layers"] + [1]
        self.convs = nn.ModuleList(
            map(pyg.GCNConv, [features, *outputs[:-1]], outputs, strict=True)
        )
        self.sort = pyg.SortAggregation(k)
        self.read = nn.Sequential(
            nn.Conv1d(1, 16, sum(outputs), sum(outputs)), nn.ReLU(), nn.MaxPool1d(2),
            nn.Conv1d(16, 32, 5), nn.ReLU(), nn.Flatten(),
            _perceptron((k // 2 - 4) * 32, 128, classes, s["dropout"]),
        )  # fmt: skip

    def forward(self, batch: Any) -> Tensor:
        states = [batch.x]
        for conv in self.convs:
            states.append(conv(states[-1], batch.edge_index).tanh())
        return self.read(self.sort(torch.cat(states[1:], dim=1), batch.batch)[:, None])


class _DenseBlock(nn.Module):
    def __init__(self, s: Settings, features: int) -> None:
        super().__init__()
        self.convs = nn.ModuleList(pyg.DenseSAGEConv(w, s["dim"]) for w in _widths(s, features))
        self.norms = nn.ModuleList(nn.BatchNorm1d(s["dim"]) for _ in self.convs)

    def forward(self, x: Tensor, links: Tensor, mask: Tensor | None) -> Tensor:
        states = [x]
        for conv, norm in zip(self.convs, self.norms, strict=True):
            h = conv(states[-1], links, mask).relu()
            states.append(norm(h.flatten(0, 1)).view_as(h))
        return torch.cat(states[1:], dim=2)


class DiffPool(Peer):
    def __init__(self, s: Settings, features: int, classes: int, sizes: Tensor) -> None:
        super().__init__()
        wide, self.weights = s["layers"] * s["dim"], (s["link_weight"], s["entropy_weight"])
        widths, largest = [features] + [wide] * s["pools"], int(sizes.max())
        self.embed = nn.ModuleList(_DenseBlock(s, width) for width in widths)
        self.assign = nn.ModuleList(_DenseBlock(s, width) for width in widths[:-1])
        self.clusters = nn.ModuleList(
            nn.Linear(wide, max(2, math.ceil(largest * s["ratio"] ** (1 + level))))
            for level in range(s["pools"])
        )
        self.output = _perceptron(wide * len(widths), s["dim"], classes)

    def forward(self, batch: Any) -> Tensor:
        (x, mask), self.penalty, peaks = to_dense_batch(batch.x, batch.batch), 0.0, []
        links = to_dense_adj(batch.edge_index, batch.batch)
        for embed, assign, clusters in zip(self.embed, self.assign, self.clusters, strict=False):
            z, logits = embed(x, links, mask), clusters(assign(x, links, mask))
            peaks.append(z.amax(1))
            (x, links, *losses), mask = pyg.dense_diff_pool(z, links, logits, mask), None
            self.penalty += self.weights[0] * losses[0] + self.weights[1] * losses[1]
        return self.output(torch.cat([*peaks, self.embed[-1](x, links, None).amax(1)], dim=1))


class Fingerprints(Peer):
    def __init__(self, s: Settings, features: int, classes: int, sizes: Tensor) -> None:
        super().__init__()
        self.convs = nn.ModuleList(
            pyg.MFConv(width, s["dim"], s["most_degree"]) for width in _widths(s, features)
        )
        self.hashes = nn.ModuleList(nn.Linear(s["dim"], s["bits"]) for _ in self.convs)
        self.output = _perceptron(s["bits"], s["dim"], classes)

    def forward(self, batch: Any) -> Tensor:
        h, shares = batch.x, 0
        for conv, to_bits in zip(self.convs, self.hashes, strict=True):
            h = conv(h, batch.edge_index).relu()
            shares = shares + to_bits(h).softmax(1)
        return self.output(pyg.global_add_pool(shares, batch.batch))


class MPNN(Peer):
    def __init__(self, s: Settings, features: int, classes: int, sizes: Tensor) -> None:
        super().__init__()
        dim, self.steps = s["dim"], s["layers"]
        self.conv = pyg.NNConv(dim, dim, _perceptron(1, s["edge_dim"], dim**2), root_weight=False)
        self.input, self.update = nn.Linear(features, dim), nn.GRUCell(dim, dim)
        self.pool, self.output = pyg.Set2Set(dim, 3), _perceptron(2 * dim, dim, classes)

    def forward(self, batch: Any) -> Tensor:
        h = self.input(batch.x).relu()
        for _ in range(self.steps):
            h = self.update(self.conv(h, batch.edge_index, _bare_edges(batch)), h)
        return self.output(self.pool(h, batch.batch))


class ECC(Peer):
    def __init__(self, s: Settings, features: int, classes: int, sizes: Tensor) -> None:
        super().__init__()
        dim, self.dropout = s["dim"], s["dropout"]
        self.convs = nn.ModuleList(
            pyg.NNConv(width, dim, _perceptron(1, s["edge_dim"], width * dim), aggr="mean")
            for width in _widths(s, features)
        )
        self.norms = nn.ModuleList(nn.BatchNorm1d(dim) for _ in self.convs)
        self.output = _perceptron(dim, dim, classes)

    def forward(self, batch: Any) -> Tensor:
        h = batch.x
        for conv, norm in zip(self.convs, self.norms, strict=True):
            h = norm(conv(h, batch.edge_index, _bare_edges(batch))).relu()
            h = functional.dropout(h, self.dropout, self.training)
        return self.output(pyg.global_mean_pool(h, batch.batch))


class _Update(nn.Sequential):
    def __init__(self, parts: int, dim: int) -> None:
        super().__init__(_perceptron(parts * dim, dim, dim), nn.LayerNorm(dim))

    def forward(self, *parts: Tensor) -> Tensor:
        return super().forward(torch.cat(parts, dim=1))


class GraphNetwork(Peer):
    """What PyG's `MetaLayer` leaves its user to write."""

    def __init__(self, s: Settings, features: int, classes: int, sizes: Tensor) -> None:
        super().__init__()
        dim, self.usual_size = s["dim"], sizes.float().mean()
        self.of_nodes, self.of_edges = nn.Linear(features, dim), nn.Linear(1, dim)
        self.blocks = nn.ModuleList(
            nn.ModuleList(_Update(parts, dim) for parts in (4, 3, 3)) for _ in range(s["layers"])
        )
        self.output = _perceptron(2 * dim, dim, classes)

    def forward(self, batch: Any) -> Tensor:
        (senders, receivers), of_node, count = batch.edge_index, batch.batch, batch.num_graphs
        h, e = self.of_nodes(batch.x), self.of_edges(_bare_edges(batch))
        u, of_edge = h.new_zeros(count, h.shape[1]), of_node[receivers]
        for edge, node, graph in self.blocks:
            ends = h.index_select(0, senders), h.index_select(0, receivers)
            e = e + edge(e, *ends, u.index_select(0, of_edge))
            h = h + node(pyg.global_add_pool(e, receivers, len(h)), h, u.index_select(0, of_node))
            u = u + graph(
                *map(pyg.global_mean_pool, (e, h), (of_edge, of_node), [count] * 2, strict=True), u
            )
        return self.output(torch.cat([u, pyg.global_add_pool(h, of_node) / self.usual_size], dim=1))


PEERS = {
    "gin": GIN, "dgcnn": DGCNN, "diffpool": DiffPool, "fingerprints": Fingerprints, "mpnn": MPNN,
    "ecc": ECC, "graph_network": GraphNetwork,
}  # fmt: skip

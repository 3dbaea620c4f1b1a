"""The classic node models as a user of PyG would write them, with every cache it offers on."""

from collections.abc import Callable, Mapping
from typing import Any

import dgl
import torch
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.neural_peer_models import TwoLayers, dropped

Settings = Mapping[str, Any]


class Composed(nn.Module):
    def __init__(self, call: Callable[[Tensor, bool], Tensor], *parts: nn.Module) -> None:
        super().__init__()
        self.parts, self.call = nn.ModuleList(parts), call

    def forward(self, x: Tensor) -> Tensor:
        return self.call(x, self.training)


def _pyg() -> Any:
    from torch_geometric import nn as pyg

    return pyg


def _edges(graph: dgl.DGLGraph) -> Tensor:
    return torch.stack(graph.edges()).long()


def chebnet(s: Settings, graph: dgl.DGLGraph, features: int, classes: int) -> nn.Module:
    sizes, edges = [(features, s["dim"]), (s["dim"], classes)], _edges(graph)
    layers = [_pyg().ChebConv(*size, s["order"] + 1) for size in sizes]
    return TwoLayers(layers, lambda f, x: f(x, edges, lambda_max=2), functional.relu, s["dropout"])


def sgc(s: Settings, graph: dgl.DGLGraph, features: int, classes: int) -> nn.Module:
    conv, edges = _pyg().SGConv(features, classes, s["hops"], cached=True), _edges(graph)
    return Composed(lambda x, _: conv(x, edges), conv)


def gfnn(s: Settings, graph: dgl.DGLGraph, features: int, classes: int) -> nn.Module:
    rest = nn.ReLU(), nn.Dropout(s["dropout"]), nn.Linear(s["dim"], classes)
    return nn.Sequential(sgc(s, graph, features, s["dim"]), *rest)


def appnp(s: Settings, graph: dgl.DGLGraph, features: int, classes: int) -> nn.Module:
    layers, edges = [nn.Linear(features, s["dim"]), nn.Linear(s["dim"], classes)], _edges(graph)
    mlp = TwoLayers(layers, lambda layer, x: layer(x), functional.relu, s["dropout"])
    spread = _pyg().APPNP(s["hops"], s["teleport"], s["edge_dropout"], cached=True)
    return Composed(lambda x, _: spread(mlp(x), edges), mlp, spread)


def jknet(s: Settings, graph: dgl.DGLGraph, features: int, classes: int) -> nn.Module:
    widths, edges = [features] + [s["dim"]] * (s["layers"] - 1), _edges(graph)
    convs = [_pyg().GCNConv(width, s["dim"], cached=True) for width in widths]
    output = nn.Linear(s["dim"] * s["layers"], classes)

    def call(x: Tensor, training: bool) -> Tensor:
        states = [x]
        for conv in convs:
            states.append(conv(dropped(states[-1], s["dropout"], training), edges).relu())
        return output(dropped(torch.cat(states[1:], dim=1), s["dropout"], training))

    return Composed(call, output, *convs)


def monet(s: Settings, graph: dgl.DGLGraph, features: int, classes: int) -> nn.Module:
    """GMMConv takes no sparse input, so it is given that already multiplied by its own weights."""
    edges = _edges(dgl.add_self_loop(graph))
    degrees = edges[1].bincount().rsqrt()[edges].T

    def layer(in_dim: int, out_dim: int) -> nn.Module:
        conv = _pyg().GMMConv(in_dim, out_dim, 2, s["kernels"], root_weight=False)
        place = nn.Linear(2, 2)

        def call(x: Tensor, _: bool) -> Tensor:
            z = x @ conv.g
            return conv.propagate(edges, x=(z, z), edge_attr=place(degrees).tanh()) + conv.bias

        return Composed(call, conv, place)

    layers = [layer(features, s["dim"]), layer(s["dim"], classes)]
    return TwoLayers(layers, lambda f, x: f(x), functional.relu, s["dropout"])


def ggnn(s: Settings, graph: dgl.DGLGraph, features: int, classes: int) -> nn.Module:
    first, last, edges = nn.Linear(features, s["dim"]), nn.Linear(s["dim"], classes), _edges(graph)
    conv = _pyg().GatedGraphConv(s["dim"], s["layers"])
    hidden = Composed(lambda x, _: conv(first(x), edges), first, conv)
    return TwoLayers([hidden, last], lambda f, x: f(x), lambda x: x, s["dropout"])


CLASSICS = {make.__name__: make for make in (chebnet, sgc, gfnn, appnp, jknet, monet, ggnn)}

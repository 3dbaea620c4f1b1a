"""DGL's own operators and layers give the same on a device as DGL's library does on the CPU."""

import copy
from types import SimpleNamespace

import dgl
import pytest
import torch
from dgl import nn as layers

from runner.models.devices import operators
from runner.models.devices.moving import moved
from runner.models.graphs import to_graph
from runner.models.layers.attend import attend
from tests.support import assert_same_function, random_links

NODES, EDGES = 12, 40


def multigraph():
    """Its edges are in no order, some repeat, and the last node receives none."""
    return dgl.graph(tuple(torch.randint(NODES - 1, (2, EDGES))), num_nodes=NODES)


def assert_same_on(device, function, graph, *inputs):
    inputs = [x.requires_grad_() for x in inputs]
    there = function(moved(graph, device), *(x.to(device) for x in inputs))
    assert there.device == device
    here = function(graph, *inputs)
    assert_same_function(there.cpu().nan_to_num(0, 7, -7), here.nan_to_num(0, 7, -7), inputs)


@pytest.mark.parametrize("reducer", ["sum", "mean", "max", "min"])
@pytest.mark.parametrize(
    ("message", "shapes"),
    [
        ("copy_u", [(NODES, 2, 3)]),
        ("copy_u", [(NODES,)]),
        ("copy_e", [(EDGES, 3)]),
        ("u_mul_e", [(NODES, 3), (EDGES, 1)]),
        ("u_mul_e", [(NODES, 2, 3), (EDGES, 2, 1)]),
        ("u_mul_e", [(NODES, 2, 3), (EDGES, 1, 3)]),
        ("u_sub_e", [(NODES, 3), (EDGES, 3)]),
    ],
)
def test_reductions(device, message, shapes, reducer):
    function = getattr(dgl.ops, f"{message}_{reducer}")
    assert_same_on(device, function, multigraph(), *map(torch.randn, shapes))


@pytest.mark.parametrize("shape", [(3,), (2, 3)])
@pytest.mark.parametrize("name", ["u_dot_v", "u_add_v", "v_sub_u", "e_mul_v", "e_dot_u"])
def test_messages(device, name, shape):
    inputs = [torch.randn(EDGES if of == "e" else NODES, *shape) for of in name.split("_")[::2]]
    assert_same_on(device, getattr(dgl.ops, name), multigraph(), *inputs)


@pytest.mark.parametrize("by", ["src", "dst"])
def test_edge_softmax_of_large_logits(device, by):
    def softmax(graph, logits):
        return dgl.ops.edge_softmax(graph, logits, norm_by=by)

    assert_same_on(device, softmax, multigraph(), 200 + torch.randn(EDGES, 2, 1))


@pytest.mark.parametrize("reducer", ["sum", "mean", "max"])
def test_readouts(device, reducer):
    def readout(_, rows):
        return dgl.ops.segment_reduce(torch.tensor([3, 0, 5]).to(rows.device), rows, reducer)

    assert_same_on(device, readout, multigraph(), torch.randn(8, 4))


@pytest.mark.parametrize(
    "make",
    [
        lambda: layers.GraphConv(4, 3),
        lambda: layers.GATConv(4, 3, 2),
        lambda: layers.GATv2Conv(4, 3, 2),
        lambda: layers.SAGEConv(4, 3, "pool"),
        lambda: layers.SAGEConv(4, 3, "lstm"),
        lambda: layers.GINConv(),
        lambda: layers.APPNPConv(2, 0.1),
        lambda: layers.SGConv(4, 3, 2),
        lambda: layers.EdgeConv(4, 3),
    ],
)
def test_stock_layers_run_unchanged(device, make):
    layer = make()

    def run(graph, x):
        return copy.deepcopy(layer).to(x.device)(graph, x)

    assert_same_on(device, run, dgl.add_self_loop(multigraph()), torch.randn(NODES, 4))


@pytest.mark.parametrize("density", [0.05, 0.6])
def test_attention_by_edge_and_by_mask_equals_the_fused_kernel(device, density):
    graph = to_graph(random_links(30, 20, density), bipartite=True)
    assert_same_on(device, attend, graph, *map(torch.randn, [(30, 2, 5), (30, 2), (20, 2)]))


def test_a_dgl_that_has_the_device_does_the_work(device, monkeypatch):
    monkeypatch.setattr(operators, "dgl_runs_on", lambda _: True)
    monkeypatch.setattr(dgl.utils, "to_dgl_context", str)
    index = SimpleNamespace(ctx=dgl.ndarray.cpu(), _cache={}, copy_to=lambda to: f"copy on {to}")
    run = operators._on_any_device(lambda graph, *_: graph, "gspmm")
    assert run(index, "copy_lhs", "sum", torch.ones(1).to(device)) == f"copy on {device}"

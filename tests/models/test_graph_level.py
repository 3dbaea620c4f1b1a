"""Each graph-level model on a batch, against its equations on each graph alone."""

import dgl
import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.nn import functional

from runner.datasets.collections import numbered, undirected
from runner.datasets.dataset import NODE, Dataset
from runner.models.layers.norm_relu import NormReLU
from runner.models.layers.readout import Readout
from runner.models.layers.sums import neighbour_sum
from runner.models.segments import Segments
from runner.models.views.batches import Batches
from runner.models.views.build import build_view
from tests.models.test_classics import affine
from tests.support import assert_same_function, plan, randomise

ORDER = np.array([2, 0, 3, 1])


def collection(seed=0):
    """Four graphs with their nodes shuffled together. One is a lone node."""
    rng = np.random.default_rng(seed)
    graph_of = rng.permutation(np.arange(4).repeat([6, 1, 14, 9]))
    edges = np.array(
        np.nonzero(np.triu(graph_of[:, None] == graph_of, 1) & (rng.random((30, 30)) < 0.4))
    )
    graph = undirected(edges, 30, rng.standard_normal((edges.shape[1], 2)))
    features = {NODE: rng.standard_normal((30, 5)).astype(np.float32)}
    return Dataset(graph, features=features, collection=numbered(graph_of))


def dense_graphs(dataset, order=ORDER):
    """Each graph's features, adjacency and [receiver, sender] edge features."""
    senders, receivers = (end.long() for end in dataset.graph.edges())
    a, e = torch.zeros(30, 30), torch.zeros(30, 30, 2)
    a[receivers, senders], e[receivers, senders] = 1, dataset.graph.edata["feature"]
    for graph in order:
        own = np.flatnonzero(dataset.collection.graph_of == graph)
        yield torch.tensor(dataset.features[NODE][own]), a[own][:, own], e[own][:, own]


def check(overrides, equations):
    dataset, chosen = collection(), plan(overrides)
    view = build_view(dataset, chosen.declaration.reads)
    batch = Batches(view, dataset.collection.graph_of)(ORDER)
    model = randomise(chosen.make_model(batch, 3)).eval()
    expected = torch.stack([equations(model, *graph) for graph in dense_graphs(dataset)])
    used = [p for name, p in model.named_parameters() if not name.startswith("output.w")]
    used = [p for p in used if p is not getattr(getattr(model, "output", None), "bias", None)]
    ours = model.of_graphs(batch)
    scale = expected.abs().max().item()
    assert_same_function(ours / scale, expected / scale, used)
    return model


def edge_inputs(inputs, e):
    return functional.pad(inputs.standardise(e), (0, 1), value=1)


def filtered(network, a, e, h):
    """The sum over j of h_j times the edge's own matrix."""
    hidden = functional.pad((e @ network.hidden.weight).relu(), (0, 1), value=1)
    parts = network.mixture.project.weight.unflatten(1, (hidden.shape[2], -1))
    return torch.einsum("ij,jc,ijcd->id", a, h, torch.einsum("ijk,ckd->ijcd", hidden, parts))


def set2set(lstm, h):
    theirs = dgl.nn.Set2Set(h.shape[1], 3, 1)
    weights = {f"lstm.{name}_l0": weight for name, weight in lstm.named_parameters()}
    return torch.func.functional_call(theirs, weights, (dgl.graph(([], []), num_nodes=len(h)), h))[
        0
    ]


@given(st.integers(0, 100), st.lists(st.integers(0, 3), min_size=1, max_size=6))
def test_a_batch_is_its_graphs_side_by_side(seed, order):
    dataset = collection(seed)
    batch = Batches(build_view(dataset, "edges"), dataset.collection.graph_of)(np.array(order))
    x, a, e = zip(*dense_graphs(dataset, order), strict=True)
    assert torch.equal(batch.features, torch.cat(x))
    assert batch.graph.edges()[::-1][0].tolist() == torch.block_diag(*a).nonzero()[:, 0].tolist()
    senders, receivers = (end.long() for end in batch.graph.edges())
    first_column = torch.block_diag(*(each[..., 0] for each in e))
    assert torch.equal(batch.edge_features[:, 0], first_column[receivers, senders])


@pytest.mark.parametrize("options", ["model.dim=16", "model.dim=5 model.learn_epsilon=true"])
def test_gin(options):
    def equations(model, x, a, _):
        states = [x]
        for layer in model.layers:
            own = 1 + (0 if layer.epsilon is None else layer.epsilon)
            hidden = layer.first_norm((own * states[-1] + a @ states[-1]) @ layer.first.weight)
            states.append(layer.second_norm(hidden @ layer.second.weight))
        return affine(model.from_inputs, x.sum(0)) + affine(
            model.from_states, torch.cat(states[1:], 1).sum(0)
        )

    check(f"model=gin model.layers=2 {options}", equations)


def test_mpnn():
    def equations(model, x, a, e):
        h, e = affine(model.input, x).relu(), edge_inputs(model.edge_inputs, e)
        for _ in range(3):
            h = model.update(filtered(model.message, a, e, h), h)
        return model.readout.output(set2set(model.readout.set2set.lstm, h))

    check("model=mpnn model.dim=4 model.edge_dim=3", equations)


def test_ecc():
    def equations(model, h, a, e):
        mean, e = a / a.sum(1, keepdim=True).clamp(min=1), edge_inputs(model.edge_inputs, e)
        for layer in model.layers:
            h = layer.norm(h @ layer.own.weight + filtered(layer.filters, mean, e, h))
        return model.readout.output(h.mean(0))

    check("model=ecc model.dim=6 model.layers=2", equations)


def test_neural_fingerprints():
    def equations(model, h, a, _):
        fingerprint = 0
        for layer, to_bits in zip(model.layers, model.hashes, strict=True):
            by_degree = layer.project.weight.chunk(4, dim=1)
            rows = [v @ by_degree[min(3, int(d))] for v, d in zip(h + a @ h, a.sum(1), strict=True)]
            h = (torch.stack(rows) + layer.bias).relu()
            fingerprint = fingerprint + affine(to_bits, h).softmax(1).sum(0)
        return model.output(fingerprint)

    check("model=fingerprints model.dim=4 model.bits=7 model.most_degree=3", equations)


def test_graph_network():
    def equations(model, x, a, e):
        receivers, senders = a.nonzero().T
        e = model.edge_input[1](edge_inputs(model.edge_input[0], e)[receivers, senders])
        h, u = affine(model.node_input, x), torch.zeros(4)
        for block in model.blocks:
            e = e + block.edge(torch.cat([e, h[senders], h[receivers], u.expand_as(e)], 1))
            arrived = (receivers == torch.arange(len(h))[:, None]).float() @ e
            h = h + block.node(torch.cat([arrived, h, u.expand_as(h)], 1))
            u = u + block.graph(torch.cat([e.sum(0) / max(1, len(e)), h.mean(0), u]))
        return model.readout(torch.cat([u, h.sum(0) / 7.5]))

    check("model=graph_network model.dim=4 model.layers=2", equations)


def test_dgcnn():
    def equations(model, h, a, _):
        looped, states = a + torch.eye(len(a)), []
        for layer, bias in zip(model.layers, model.biases, strict=True):
            states.append(
                h := (looped / looped.sum(1, keepdim=True) @ h @ layer.weight + bias).tanh()
            )
        rows = torch.stack(sorted(torch.cat(states, 1), key=lambda row: -row[-1].item()))
        signal = functional.pad(rows, (0, 0, 0, 10))[:10].flatten()[None]
        kernel = model.per_node.weight.T[:, None]
        first = functional.conv1d(signal, kernel, model.per_node.bias, stride=rows.shape[1]).relu()
        return model.output(model.along(first).flatten())

    assert check("model=dgcnn model.dim=4 model.layers=2", equations).k == 10


def test_diffpool_and_its_losses():
    penalties = []

    def block(module, a, h):
        mean, states = a / (a.sum(1, keepdim=True) + 1e-6), []
        for own, neighbours, norm in zip(module.own, module.neighbours, module.norms, strict=True):
            states.append(h := norm((affine(own, h) + mean @ h @ neighbours.weight).relu()))
        return torch.cat(states, 1)

    def equations(model, x, a, _):
        summaries = []
        for embed, assign, last in zip(model.embed, model.assign, model.to_clusters, strict=False):
            z, s = block(embed, a, x), affine(last, block(assign, a, x)).softmax(1)
            summaries.append(z.max(0).values)
            entropy = torch.special.entr(s).sum(1).mean()
            penalties.append(2 * (a - s @ s.T).norm() / len(a) + 3 * entropy)
            x, a = s.T @ z, s.T @ a @ s
        return model.output(torch.cat([*summaries, block(model.embed[-1], a, x).max(0).values]))

    options = "model.dim=3 model.layers=2 model.pools=2 model.ratio=0.4"
    model = check(f"model=diffpool {options} model.link_weight=2 model.entropy_weight=3", equations)
    assert [last.weight.shape[1] for last in model.to_clusters] == [6, 3]
    assert model.penalty.item() == pytest.approx(sum(penalties).item() / 4, rel=1e-3)


@pytest.mark.parametrize("width", [3, 16])
@pytest.mark.parametrize("pooling", ["sum", "mean", "max", "set2set", "virtual"])
def test_readouts(pooling, width):
    h, sizes = torch.randn(9, width, requires_grad=True), [4, 1, 4]
    readout = randomise(Readout(pooling, width, 2))
    pool = {
        "sum": lambda rows: rows.sum(0),
        "mean": lambda rows: rows.mean(0),
        "max": lambda rows: rows.amax(0),
        "set2set": lambda rows: set2set(readout.set2set.lstm, rows),
        "virtual": lambda rows: rows[-1],
    }[pooling]
    expected = readout.output(torch.stack(list(map(pool, h.split(sizes)))))
    ours = readout(Segments(torch.tensor(sizes)), h)
    assert_same_function(ours, expected, [h, *readout.parameters()])


def test_the_fused_normalisation_is_torchs():
    ours, theirs = randomise(NormReLU(32)), nn.BatchNorm1d(32)
    theirs.weight, theirs.bias = ours.weight, ours.bias
    x = (50 + 3 * torch.randn(40, 32)).requires_grad_()
    out = ours(x)
    assert "Fused" in type(out.grad_fn).__name__
    assert_same_function(out, theirs(x).relu(), [x, ours.weight, ours.bias])
    torch.testing.assert_close(ours.eval()(x), theirs.eval()(x).relu(), rtol=1e-4, atol=1e-4)


def test_the_kernels_refuse_rows_that_do_not_fit():
    with pytest.raises(ValueError, match="do not fit"):
        neighbour_sum(collection().graph, torch.ones(5, 16))
    with pytest.raises(ValueError, match="do not fit"):
        Segments(torch.tensor([3, 3])).sum(torch.ones(5, 16))

"""The classic node models against DGL's layers, or their equations in dense form."""

import dgl
import numpy as np
import pytest
import scipy.sparse as sp
import torch
from torch import distributions
from torch.nn import functional

from runner.datasets.dataset import EDGE, NODE, Dataset, build_graph
from runner.models.embedding.dngr import ppmi
from runner.models.embedding.graph2gauss import divergences
from runner.models.gnn.fastgcn import sampled_layers
from runner.models.views.build import build_view
from runner.tasks.pair_probes import Gaussian
from tests.support import assert_same_function, plan, random_links, randomise, train

N = 20
DIRECTED = random_links(N)
LINKS = DIRECTED + DIRECTED.T


def built(overrides, links=LINKS, sparse=False, out=(3,)):
    x = torch.randn(N, 12) * (torch.rand(N, 12) < (0.12 if sparse else 2))
    chosen = plan(overrides)
    dataset = Dataset(build_graph({EDGE: links}), features={NODE: x.numpy()})
    view = build_view(dataset, chosen.declaration.reads)
    return randomise(chosen.make_model(view, *out)).eval(), view, x


def received(links):
    return torch.tensor(links.toarray().T, dtype=torch.float32)


def normalised(a):
    return a / torch.outer(a.sum(1), a.sum(0)).clamp(min=1e-9).sqrt()


def smoothing(links):
    return normalised(received(links) + torch.eye(N))


def affine(layer, x):
    return x @ layer.weight + (0 if layer.bias is None else layer.bias)


def same(model, view, expected):
    assert_same_function(model(view), expected, list(model.parameters()))


@pytest.mark.parametrize("order", [1, 2, 4])
def test_chebnet_sums_chebyshev_polynomials(order):
    model, view, x = built(f"model=chebnet model.layers=1 model.order={order}")
    values, vectors = torch.linalg.eigh(-normalised(received(LINKS)).double())
    (layer,), angles = model.layers, values.clamp(-1, 1).acos()
    filters = [(vectors * (k * angles).cos() @ vectors.T).float() for k in range(order + 1)]
    weights = layer.project.weight.chunk(order + 1, dim=1)
    same(model, view, sum(t @ x @ w for t, w in zip(filters, weights, strict=True)) + layer.bias)


@pytest.mark.parametrize("sparse", [False, True])
def test_sgc_and_gfnn_smooth_the_features(sparse):
    model, view, x = built("model=gfnn model.hops=3", DIRECTED, sparse)
    assert isinstance(view.features, torch.Tensor) != sparse
    hidden = affine(model.hidden.linear, smoothing(DIRECTED).matrix_power(3) @ x)
    same(model, view, affine(model.output, hidden.relu()))


def test_appnp_approaches_personalised_pagerank():
    model, view, x = built("model=appnp model.layers=1 model.hops=80 model.teleport=0.2")
    pagerank = 0.2 * (torch.eye(N) - 0.8 * smoothing(LINKS)).inverse()
    same(model, view, pagerank @ affine(model.layers[0].linear, x))


@pytest.mark.parametrize("aggregator", ["concat", "max", "lstm"])
def test_jknet_reads_every_layer(aggregator):
    model, view, x = built(f"model=jknet model.layers=3 model.dim=4 model.aggregator={aggregator}")
    states = [x]
    for layer in model.layers:
        states.append((smoothing(LINKS) @ states[-1] @ layer.project.weight + layer.bias).relu())
    h = torch.stack(states[1:], dim=1)
    if aggregator == "lstm":
        h = (model.jump.att(model.jump.lstm(h)[0]).softmax(1) * h).sum(1)
    else:
        h = h.flatten(1) if aggregator == "concat" else h.max(1).values
    same(model, view, affine(model.output, h))


def test_monet_is_dgls_gmmconv():
    model, view, x = built("model=monet model.layers=1", DIRECTED, sparse=True)
    (layer,), graph = model.layers, dgl.add_self_loop(dgl.graph(DIRECTED.nonzero(), num_nodes=N))
    degrees = torch.stack([graph.in_degrees()[end.long()] for end in graph.edges()], dim=1)
    weights = {"mu": layer.means, "inv_sigma": layer.inverse_sds, "bias": layer.bias}
    weights["fc.weight"] = layer.mixture.project.weight.T
    inputs = graph, x, layer.coordinates(degrees.rsqrt()).tanh()
    theirs = torch.func.functional_call(dgl.nn.GMMConv(12, 3, 2, 3, "mean"), weights, inputs)
    same(model, view, theirs)


def test_gaan_gates_its_heads():
    model, view, x = built("model=gaan model.layers=1 model.dim=6 model.heads=2", DIRECTED)
    (layer,), rows = model.layers, []
    q, k, v, pooled, own_gate, mean_gate, own = affine(layer.project, x).split(layer.widths, dim=1)
    for i, linked in enumerate(received(DIRECTED).bool()):
        if not linked.any():
            rows.append(own[i])
            continue
        attention = (k[linked] * q[i]).view(-1, 2, 3).sum(2, keepdim=True).softmax(0)
        heads = (attention * functional.leaky_relu(v[linked], 0.1).view(-1, 2, 3)).sum(0)
        gate = own_gate[i] + pooled[linked].amax(0) @ layer.gate.weight + mean_gate[linked].mean(0)
        rows.append(own[i] + (gate.sigmoid()[:, None] * heads).flatten() @ layer.output.weight)
    same(model, view, torch.stack(rows))


@pytest.mark.parametrize("dim", [5, 32])
def test_ggnn_is_dgls_gated_convolution(dim):
    model, view, x = built(f"model=ggnn model.dim={dim}", DIRECTED)
    weights = {f"gru.{name}": weight for name, weight in model.update.named_parameters()}
    weights |= {"linears.0.weight": model.message.weight.T, "linears.0.bias": model.message.bias}
    inputs = view.graph, affine(model.input, x)
    h = torch.func.functional_call(dgl.nn.GatedGraphConv(dim, dim, 3, 1), weights, inputs)
    same(model, view, affine(model.output, h))


def test_fastgcn_scores_as_gcn_and_samples_without_bias():
    model, view, x = built("model=fastgcn model.dim=4")
    s = smoothing(LINKS)
    same(model, view, affine(model.later[0], s @ affine(model.first, s @ x).relu()))

    estimates, counts = [], torch.zeros(N)
    for _ in range(400):
        read, (lower, upper) = sampled_layers(view.graph, 2, 8)
        assert len(read) <= 8
        estimates.append(upper @ (lower @ torch.eye(N)[read]))
        counts[read] += 1
    assert (torch.stack(estimates).mean(0) - s @ s).abs().max() < 0.15
    chances = s.square().sum(0) / s.square().sum()
    assert (counts / 400 - (1 - (1 - chances) ** 8)).abs().max() < 0.09


def test_graph2gauss_ranks_by_kl_divergence():
    model, view, _ = built(
        "model=graph2gauss model.hidden=8 model.dim=3 model.variances=true", out=()
    )
    mean, variance = model.gaussians(view)
    pairs = np.random.default_rng(0).integers(N, size=(2, 30))
    first, second = (distributions.Normal(mean[end], variance[end].sqrt()) for end in pairs)
    forth, back = (
        distributions.kl_divergence(*p).sum(1) for p in ((second, first), (first, second))
    )
    torch.testing.assert_close(divergences(mean, variance, pairs), forth, rtol=1e-3, atol=1e-3)
    scores = Gaussian().scores(model(view), model(view))(pairs)
    torch.testing.assert_close(scores, -forth - back, rtol=1e-3, atol=1e-2)


def test_graph2gauss_draws_a_node_at_each_distance():
    model, _, _ = built("model=graph2gauss model.hidden=8 model.hops=2", out=())
    distances = sp.csgraph.shortest_path(LINKS, unweighted=True).clip(max=3)
    for hop, partners in enumerate(model.draw_partners(), start=1):
        assert ((partners >= 0) == (distances == hop).any(1)).all()
        assert (distances[np.arange(N), partners][partners >= 0] == hop).all()


def test_dngr_takes_the_ppmi_of_random_surfing():
    links = (random_links(300, density=0.02) * np.arange(300)).tocsr()
    onward = links.toarray() / links.sum(1).clip(min=1)[:, None]
    at, visits = np.eye(300), 0
    for _ in range(4):
        at = 0.9 * at @ onward + 0.1 * np.eye(300)
        visits = visits + at
    ratios = visits * visits.sum() / np.outer(visits.sum(1), visits.sum(0))
    np.testing.assert_allclose(ppmi(links, 4, 0.1), np.log(ratios.clip(min=1)), atol=1e-4)


@pytest.mark.parametrize("steps", [1, 10])  # a sparse matrix, and a dense one
def test_dngrs_loss_is_the_whole_squared_error(steps):
    model, view, _ = built(f"model=dngr model.dim=4 model.hidden=[6] model.steps={steps}", out=())
    rows = ppmi(view.links, steps, 0.02)
    decoded = functional.pad(model.decoder(model.encoder(rows)), (0, 1), value=1) @ model.output.T
    expected = (decoded - rows).square().sum() / N
    assert_same_function(next(model.losses(view)), expected, list(model.parameters()))


@pytest.mark.parametrize(
    "model",
    [
        "chebnet",
        "sgc",
        "gfnn",
        "appnp",
        "jknet",
        "monet",
        "gaan",
        "ggnn",
        "fastgcn",
        "dngr",
        "gin",
        "mpnn",
        "ecc",
        "fingerprints",
        "graph_network",
    ],
)
def test_edges_find_planted_classes_without_features(model):
    dataset = plan("dataset=planted dataset.nodes=200 dataset.features=0 dataset.mixing=0.1")
    trained = train(f"model={model} train.epochs=25", dataset.load_dataset())
    assert trained.outcome.test["accuracy"] > 0.6

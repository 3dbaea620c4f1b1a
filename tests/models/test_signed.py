"""SGCN, SiGAT and SDGNN against brute force, DGL's operators, and a planted graph."""

from itertools import permutations, product

import dgl
import numpy as np
import pytest
import scipy.sparse as sp
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.nn import functional

from runner.datasets.dataset import SIGN, Dataset, listed_graph
from runner.models.graphs import set_self_loops, to_graph
from runner.models.signed.motif_layer import MotifLayer, Neighbourhoods
from runner.models.signed.sgcn import spectral_inputs
from runner.models.signed.sigat import motifs
from runner.models.signed.triads import Triads
from runner.models.views.build import build_view
from tests.support import assert_same_function, finished, plan, random_links, randomise, train

# The signs of the edges u-w and w-v with which each shape agrees with balance and status.
CONSISTENT = {1: "A++ B++ B-- C-- D++ D--", -1: "A+- A-+ B-+ C+- C-+ D+-"}


def random_signs(seed=0, nodes=12, direction=True):
    links = random_links(nodes, density=0.35, seed=seed)
    signs = np.random.default_rng(seed).choice([1, 1, -1], links.nnz)
    graph = listed_graph(np.array(links.nonzero()), nodes, {SIGN: signs})
    view = build_view(Dataset(graph), "signs", direction=direction)
    return view, view.positive.toarray() * 1 - view.negative.toarray()


def triangles(s):
    """(u, v, shape and signs) for each third node of each edge u -> v."""
    for u, v, w in permutations(range(len(s)), 3):
        legs = {"A": (s[u, w], s[w, v]), "B": (s[u, w], s[v, w])}
        legs |= {"C": (s[w, u], s[v, w]), "D": (s[w, u], s[w, v])}
        for shape, (first, second) in legs.items():
            if s[u, v] and first and second:
                yield u, v, shape + " +-"[first] + " +-"[second]


@given(st.integers(0, 1000))
def test_the_38_motifs_and_the_triangle_counts_are_brute_forces(seed):
    view, s = random_signs(seed)
    names = product((1, -1), map("".join, product("ABCD", "+-", "+-")))
    triadic, counts = {name: np.zeros(s.shape, bool) for name in names}, np.zeros(s.shape)
    for u, v, kind in triangles(s):
        triadic[s[u, v], kind][u, v] = True
        counts[u, v] += kind in CONSISTENT[s[u, v]]
    simple = [m for x in (1, -1) for m in (s == x, x == s.T, (s == x) | (x == s.T))]
    expected = sorted(m.tolist() for m in [*simple, *triadic.values()])
    assert sorted(m.toarray().tolist() for m in motifs(view)) == expected
    triads = Triads.of(view)
    assert triads.consistent().tolist() == counts[*triads.edges].tolist()


@pytest.mark.parametrize("attention", [True, False])
def test_the_motif_layer_is_a_gat_for_each_set_and_an_mlp(attention):
    sets = [random_links(15, seed=seed) for seed in range(3)] + [sp.csr_array((15, 15), dtype=bool)]
    layer, x = randomise(MotifLayer(4, 5, attention=attention)), torch.randn(15, 5).requires_grad_()
    parts = [x]
    for index, members in enumerate(sets):
        graph = to_graph(set_self_loops(members, True).T)
        z = x @ layer.weights[index] + layer.biases[index]
        receiving, sending = (z @ layer.vectors[:, index].T).T * attention
        logits = functional.leaky_relu(dgl.ops.u_add_v(graph, sending, receiving), 0.1)
        parts.append(dgl.ops.u_mul_e_sum(graph, z, dgl.ops.edge_softmax(graph, logits)[:, None]))
    expected = layer.output(layer.hidden(torch.cat(parts, dim=1)).tanh())
    trained = [p for name, p in layer.named_parameters() if attention or name != "vectors"]
    assert_same_function(layer(Neighbourhoods(sets), x), expected, [x, *trained])


def neighbours(s, u, sign):
    return np.flatnonzero((s[u] == sign) | (s[:, u] == sign))


def test_sigats_loss_is_the_papers():
    view, s = random_signs()
    model = randomise(plan("model=sigat model.dim=4").make_model(view))
    z, expected = model(view), 0
    for u in range(len(s)):
        friends, foes = neighbours(s, u, 1), neighbours(s, u, -1)
        balance = max(1, len(friends) // max(1, len(foes)))
        expected -= functional.logsigmoid(z[friends] @ z[u]).sum()
        expected -= balance * functional.logsigmoid(-z[foes] @ z[u]).sum()
    assert_same_function(next(model.losses(view)), expected / len(s), list(model.parameters()))


def test_sdgnns_loss_is_its_authors():
    view, s = random_signs()
    model = randomise(plan("model=sdgnn model.dim=4 model.triangle_weight=2").make_model(view))
    z, expected, counts = model(view), 0, torch.zeros(s.shape)
    for u, v, kind in triangles(s):
        counts[u, v] += kind in CONSISTENT[s[u, v]]
    status, logits = model.status(z).sigmoid(), model.classifier(z)
    for u, sign in product(range(len(s)), (1, -1)):
        if len(near := neighbours(s, u, sign)):
            expected -= functional.logsigmoid(sign * z[near] @ z[u]).mean()
        if len(out := np.flatnonzero(s[u] == sign)):
            delta = status[u, 0] - status[out, 1]
            expected += 5 * (delta + 0.5 if sign > 0 else 0.5 - delta).relu().square().sum()
            fit = functional.logsigmoid(sign * (logits[u, 0] + logits[out, 1]))
            expected -= 2 * (counts[u, out] * fit).mean()
    assert_same_function(next(model.losses(view)), expected / len(s), list(model.parameters()))


def test_sgcn_follows_its_equations_and_its_loss():
    view, s = random_signs(direction=False)
    assert (s == s.T).all()
    options = "model=sgcn model.dim=6 model.layers=3 model.spectral_dim=4 model.balance=5"
    model = randomise(plan(options).make_model(view))
    plus, minus = (functional.normalize(torch.tensor(s == x).float(), p=1) for x in (1, -1))
    x = model.inputs
    b = model.balanced[0](torch.hstack([plus @ x, x])).tanh()
    u = model.unbalanced[0](torch.hstack([minus @ x, x])).tanh()
    for balanced, unbalanced in zip(model.balanced[1:], model.unbalanced[1:], strict=True):
        inputs = torch.hstack([plus @ b, minus @ u, b]), torch.hstack([plus @ u, minus @ b, u])
        b, u = balanced(inputs[0]).tanh(), unbalanced(inputs[1]).tanh()
    z = torch.hstack([b, u])

    (pi, pj, pk), (ni, nj, nk) = triples = model.draw()
    assert [set(s[a, b]) for a, b in ((pi, pj), (ni, nj), (pi, pk), (ni, nk))] == [
        {1},
        {-1},
        {0},
        {0},
    ]
    assert (pi != pk).all()
    pairs = [(pi, pj), (ni, nj), (np.r_[pi, ni], np.r_[pk, nk])]
    expected = 0
    for label, (i, j) in enumerate(pairs):
        logits = model.classifier(z[i])[:, :3] + model.classifier(z[j])[:, 3:]
        expected += functional.cross_entropy(logits, torch.full((len(i),), label)) / 3
    d = (z[:, None] - z).square().sum(2)
    expected += 5 * ((d[pi, pj] - d[pi, pk]).relu().mean() + (d[ni, nk] - d[ni, nj]).relu().mean())
    assert_same_function(model.loss(model(view), triples), expected, list(model.parameters()))


def test_the_first_spectral_input_is_the_leading_eigenvector():
    view = build_view(plan("dataset=signed").load_dataset(), "signs", direction=False)
    values, vectors = np.linalg.eigh(view.positive.toarray() * 1.0 - view.negative.toarray())
    first = functional.normalize(spectral_inputs(view, 8)[:, 0], dim=0).numpy()
    assert abs(first @ vectors[:, abs(values).argmax()]) > 0.999


@pytest.mark.parametrize(
    "model", ["sgcn model.spectral_dim=4", "sigat", "sdgnn", "sdgnn model.aggregator=mean"]
)
def test_camps_are_found_from_signs_and_random_signs_are_at_chance(model):
    job = f"model={model} dataset=signed train.lr=0.01"
    camps, noise = (finished(f"{job} dataset.mixing={m}").test["auc"] for m in (0.05, 1))
    assert camps > 0.85
    assert noise == pytest.approx(0.5, abs=0.07)


@pytest.mark.parametrize("model", ["sgcn", "sigat", "sdgnn"])
@pytest.mark.parametrize("sign", [1, -1])
def test_one_edge_of_one_sign_trains(model, sign):
    dataset = Dataset(listed_graph(np.array([[0], [1]]), 2, {SIGN: np.array([sign])}))
    trained = train(f"model={model} task=embedding train.epochs=2", dataset)
    assert trained.model(trained.view).isfinite().all()

"""Whole models against their equations, and on planted and awkward graphs."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp
import torch
from torch.nn import functional

from runner.datasets.dataset import EDGE, NODE, Dataset, build_graph
from runner.models.views.build import build_view
from tests.models.test_attend import dense_attention, mix
from tests.support import assert_same_function, finished, plan, random_links, randomise

GRAPH_MODELS = ["model=gcn", "model=gat"] + [
    f"model=graphsage model.aggregator={name}" for name in ("mean", "gcn", "pool", "lstm")
]


def plain_view(links, x):
    return build_view(Dataset(build_graph({EDGE: links}), features={NODE: x.numpy()}), "graph")


@pytest.mark.parametrize("norm", ["none", "layer", "batch"])
@pytest.mark.parametrize("residual", [False, True])
def test_a_deep_gcn_follows_its_equations(residual, norm):
    links, x = random_links(20) + random_links(20).T, torch.randn(20, 5)
    view = plain_view(links, x)
    options = (
        f"model.layers=3 model.dim=8 model.dropout=0 model.residual={residual} model.norm={norm}"
    )
    model = randomise(plan(options).make_model(view, 3))

    looped = torch.tensor(links.toarray()) + torch.eye(20)
    normalised = looped / torch.outer(looped.sum(0), looped.sum(0)).sqrt()
    h = x
    for depth, layer in enumerate(model.layers):
        skip = 0 if not residual else h if depth == 1 else h @ model.skips[depth].weight
        h = normalised @ h @ layer.project.weight + layer.bias + skip
        if depth < 2 and norm != "none":
            axis, affine = int(norm == "layer"), model.finishers[depth][0]
            variance, mean = torch.var_mean(h, axis, correction=0, keepdim=True)
            h = (h - mean) / (variance + 1e-5).sqrt() * affine.weight + affine.bias
        h = h.relu() if depth < 2 else h
    assert_same_function(model(view), h, list(model.parameters()))


@pytest.mark.parametrize("semantic", ["global", "per_node"])
def test_han_follows_its_equations(semantic):
    chosen = plan(f"model=han model.semantic={semantic} dataset=academic dataset.authors=15")
    dataset = chosen.load_dataset()
    x = {"author": torch.randn(15, 4), "paper": torch.randn(30, 7)}
    dataset = replace(
        dataset,
        features={kind: rows.numpy() for kind, rows in x.items()},
        metapaths={"APA": ["author-paper", "paper-author"], "PA": ["paper-author"]},
    )
    view = build_view(dataset, "metapaths")
    model = randomise(chosen.make_model(view, 3)).eval()

    wrote = np.zeros((30, 15))
    wrote[tuple(end.numpy() for end in dataset.graph.edges(etype="paper-author"))] = 1
    z = []
    for layer, links, start in zip(
        model.node_levels[0].attentions, (wrote.T @ wrote, wrote), ("author", "paper"), strict=True
    ):
        h = (x[start] @ layer.project.weight).view(-1, 8, 8)
        own = (x["author"] @ (layer.project_targets or layer.project).weight).view(-1, 8, 8)
        logits = (h * layer.source_vector).sum(-1), (own * layer.target_vector).sum(-1)
        alpha = dense_attention(sp.csr_array(links > 0), *logits)
        z.append(functional.elu(mix(alpha, h).flatten(1) + layer.bias))
    level = model.semantic_levels[0]
    scores = [
        torch.tanh(h @ level.hidden.weight + level.hidden.bias) @ level.query.weight for h in z
    ]
    beta = torch.stack([s if semantic == "per_node" else s.mean() for s in scores]).softmax(0)
    expected = (beta[0] * z[0] + beta[1] * z[1]) @ model.output.weight + model.output.bias

    assert_same_function(model(view), expected, list(model.parameters()))
    reported = model.findings()["metapath_weights"]
    assert reported == pytest.approx(
        {"APA": beta[0].mean().item(), "PA": beta[1].mean().item()}, abs=1e-5
    )


def test_han_learns_to_ignore_the_metapath_that_is_noise():
    record = finished("model=han dataset=academic")
    assert record.test["accuracy"] > 0.9
    assert record.findings["metapath_weights"]["AIA"] < 0.1


@pytest.mark.parametrize("model", [*GRAPH_MODELS, "model=han model.layers=2"])
def test_edges_beat_features_alone_on_a_planted_graph(model):
    common = "dataset=academic view=APVPA train.epochs=60"
    blind = finished(f"model=mlp {common}").test["accuracy"]
    assert 0.45 < blind < finished(f"{model} {common}").test["accuracy"] - 0.15


@pytest.mark.parametrize("model", GRAPH_MODELS)
def test_a_node_without_in_edges_keeps_its_own_features(model):
    chain = sp.csr_array(np.eye(4, k=1) * [1, 1, 1, 0])  # 0 -> 1 -> 2, and 3 is isolated
    x = torch.randn(4, 5)
    encoder = plan(model).make_model(plain_view(chain, x), 3).eval()

    def rows_changed_by(node):
        edited = x.clone()
        edited[node] += 1
        before, after = encoder(plain_view(chain, x)), encoder(plain_view(chain, edited))
        assert before.isfinite().all()
        return (before != after).any(1).nonzero().flatten().tolist()

    assert [rows_changed_by(node) for node in range(4)] == [[0, 1, 2], [1, 2], [2], [3]]


@pytest.mark.parametrize("model", [*GRAPH_MODELS, "model=mlp"])
@pytest.mark.parametrize("options", ["model.layers=1", "model.residual=true model.norm=batch"])
def test_a_graph_without_edges_trains(model, options):
    view = plain_view(sp.csr_array((5, 5)), torch.randn(5, 3))
    encoder = plan(f"{model} {options}").make_model(view, None)
    out = encoder(view)
    out.square().sum().backward()
    assert out.shape == (5, 64)
    assert all(p.grad is None or p.grad.isfinite().all() for p in encoder.parameters())


@pytest.mark.parametrize("model", [name for name in GRAPH_MODELS if "lstm" not in name])
def test_renumbering_the_nodes_only_reorders_the_rows(model):
    links, x, order = random_links(25), torch.randn(25, 6), torch.randperm(25).numpy()
    encoder = plan(model).make_model(plain_view(links, x), 4).eval()
    renumbered = encoder(plain_view(links[order][:, order], x[order]))
    torch.testing.assert_close(renumbered, encoder(plain_view(links, x))[order])

import numpy as np
import pytest
import torch
from torch.nn import functional

from runner.models.views.build import build_view
from tests.support import assert_same_function, finished, load_files, plan, randomise

SMALL = "model=lase model.dim=6 model.dropout=0 dataset=attributed dataset.nodes=12"


def built(options):
    chosen = plan(f"{SMALL} {options}")
    dataset = chosen.load_dataset()
    view = build_view(dataset, "edge_features")
    return dataset, view, randomise(chosen.make_model(view, 3))


@pytest.mark.parametrize("variant", ["sage", "concat", "rw"])
def test_lase_follows_its_equations(variant):
    dataset, view, model = built(f"model.variant={variant} dataset.degree=2")
    (v, u), raw = (end.long() for end in dataset.graph.edges()), dataset.graph.edata["feature"]
    e, f = (raw - raw.mean(0)) / raw.std(0, correction=0), view.features
    means = functional.normalize(functional.one_hot(u, 12).T.float(), p=1)
    h = model.embed(f)
    for layer in model.layers:
        a, b = layer.node_gate.weight.T
        gates = (h[u] @ a + h[v] @ b + layer.edge_gate(e)[:, 0]).sigmoid()[:, None]
        if variant == "concat":
            weight = torch.vstack([layer.neighbours.weight, layer.link.weight])
            mean = means @ (gates * torch.hstack([h[v], e])) @ weight
        else:
            mean = layer.neighbours(means @ (gates * h[v] * layer.link(e).sigmoid()))
        h = mean * layer.own(f) if variant == "rw" else torch.hstack([layer.own(h), mean])
        h = (h + layer.bias).relu()
    expected = model.output(functional.normalize(h))
    assert_same_function(model(view), expected, list(model.parameters()))


def estimates(variant, sampler, count):
    torch.manual_seed(0)
    _, view, model = built(f"model.variant={variant} model.sampler={sampler} model.samples=2")
    layer = model.layers[0]
    inputs = view.edges, torch.randn(12, 6) * torch.rand(12, 1) * 3, 2 * view.edge_features
    with torch.no_grad():
        exact = layer.eval().aggregate(*inputs, len(inputs[1]))
        return exact, torch.stack(
            [layer.train().aggregate(*inputs, len(inputs[1])) for _ in range(count)]
        )


@pytest.mark.parametrize(
    ("variant", "sampler"),
    [("rw", "uniform"), ("rw", "gate"), ("sage", "variance"), ("concat", "variance")],
)
def test_the_sampled_sum_is_unbiased(variant, sampler):
    exact, sampled = estimates(variant, sampler, 1000)
    assert sampled.std(0).max() > 0.05
    assert ((sampled.mean(0) - exact).abs() <= 4.5 * sampled.std(0) / 1000**0.5 + 1e-5).all()


def test_the_minimal_variance_sampler_has_the_least():
    uniform, gate, least = (
        estimates("rw", sampler, 300)[1].var(0).sum() for sampler in ("uniform", "gate", "variance")
    )
    assert least < 0.9 * gate < 0.9 * uniform


def test_only_the_amplifier_learns_a_product_of_neighbour_and_link():
    job = "dataset=attributed dataset.nodes=1500 model.dropout=0 model.dim=32 train.epochs=80"
    sage, concat, gcn = (
        finished(f"{job} model={model}").test["accuracy"]
        for model in ("lase model.layers=1", "lase model.layers=1 model.variant=concat", "gcn")
    )
    assert sage > 0.88
    assert max(concat, gcn) < 0.68


def test_a_users_edge_features_may_be_missing_constant_or_of_any_scale():
    edges = "source,target,type,bytes,flag\na,b,x,1e9,1\nb,c,x,,1\nc,d,x,3e9,1\nd,a,y,5,1\n"
    view = build_view(load_files(edges), "edge_features")
    model = plan("model=lase").make_model(view, 2)
    scaled = model.standardise(view.edge_features)[view.edges[2]]
    np.testing.assert_allclose(scaled[:, 0], [-1, 0, -1, 0, 0, 1, 1, 0], atol=1e-6)
    assert not scaled[:, 1:].any()
    assert model(view).isfinite().all()

"""R-GCN and GTN against DGL's layer and the papers' equations in dense form."""

from dataclasses import replace

import dgl
import numpy as np
import pytest
import scipy.sparse as sp
import torch

from runner.datasets.dataset import NODE, Dataset, adjacency, both_ways, build_graph
from runner.datasets.targets import Labels
from runner.models.features import SparseRows
from runner.models.views.build import build_view
from tests.support import assert_same_function, finished, plan, random_links, randomise, train


@pytest.fixture
def library():
    """Typed, with a directed relation, isolated nodes and a pair that two relations share."""
    cites = random_links(14, seed=1)
    relations = both_ways("paper", "author", random_links(14, 9, density=0.3)) | {
        ("paper", "cites", "paper"): cites,
        ("paper", "like", "paper"): cites + cites.T,
    }
    return Dataset(build_graph(relations), target="paper")


def with_inputs(dataset, form):
    rng, sizes = np.random.default_rng(0), {"paper": 14, "author": 9}
    filled = {"dense": 1, "sparse": 0.15, "none": 0}[form]
    rows = {k: rng.normal(size=(n, 6)) * (rng.random((n, 6)) < filled) for k, n in sizes.items()}
    view = build_view(replace(dataset, features=rows if filled else {}), "relations")
    return view, view.features @ torch.eye(view.features.shape[1])


def test_a_directed_relation_gains_its_reverse_and_a_symmetric_one_does_not(library):
    links = {r[1]: m for r, m in build_view(library, "relations").graph.links.items()}
    assert sorted(links) == ["author-paper", "cites", "cites-reversed", "like", "paper-author"]
    assert (links["cites"] != links["cites-reversed"].T).nnz == 0
    assert (links["paper-author"].tocsr()[:14, 14:] != library.links("paper-author")).nnz == 0


@pytest.mark.parametrize("form", ["dense", "sparse", "none"])
@pytest.mark.parametrize("bases", ["null", 2])
def test_an_rgcn_layer_is_dgls(library, form, bases):
    view, x = with_inputs(library, form)
    model = plan(f"model=rgcn model.layers=1 model.bases={bases}").make_model(view, 4)
    (layer,) = randomise(model).eval().layers
    parts = [*view.graph.links.values(), sp.eye_array(view.nodes, format="coo")]
    if layer.coefficients is None:
        weights = torch.zeros(len(parts) * x.shape[1], 4).index_copy(0, layer.keys, layer.weight)
        theirs = {"linear_r.W": weights.view(len(parts), -1, 4)}
    else:
        shared = layer.weight.view(-1, 2, 4).transpose(0, 1).contiguous()
        theirs = {"linear_r.W": shared, "linear_r.coeff": layer.coefficients}
    basis = () if layer.coefficients is None else ("basis", 2)
    oracle = dgl.nn.RelGraphConv(x.shape[1], 4, len(parts), *basis, self_loop=False)
    graph = dgl.graph(tuple(torch.tensor(np.hstack([m.coords for m in parts])).long()))
    types = torch.tensor(np.arange(len(parts)).repeat([m.nnz for m in parts]))
    norm = torch.tensor(np.hstack([1 / m.sum(0)[m.col] for m in parts])).float()[:, None]
    expected = torch.func.functional_call(
        oracle, theirs | {"h_bias": layer.bias}, (graph, x, types, norm)
    )
    assert_same_function(model(view), expected, list(model.parameters()))


def test_rgcn_keeps_rows_only_for_the_nodes_that_send(library):
    view, _ = with_inputs(library, "none")
    first = plan("model=rgcn").make_model(view, 3).layers[0]
    senders = sum(len(set(links.row)) for links in view.graph.links.values())
    assert len(first.weight) == senders + view.nodes


@pytest.mark.parametrize("trained", ["dense", "sparse"])
def test_rgcn_takes_inputs_in_the_other_form(library, trained):
    view, x = with_inputs(library, trained)
    model = plan("model=rgcn").make_model(view, 3).eval()
    other = x if trained == "sparse" else SparseRows.of(sp.csr_array(x.numpy()))
    torch.testing.assert_close(model(replace(view, features=other)), model(view))


@pytest.mark.parametrize("layers", [1, 2, 3])
def test_gtn_equals_the_explicit_products(library, layers):
    view, x = with_inputs(library, "dense")
    model = plan(f"model=gtn model.layers={layers} model.selection_speed=2").make_model(view, 3)
    randomise(model).eval()
    eye = torch.eye(view.nodes)
    by_receiver = [torch.tensor(links.toarray().T).float() for links in view.graph.links.values()]
    candidates, channels = torch.stack([*by_receiver, eye]), []
    for selection in model.selection:
        steps = torch.einsum("sr,rij->sij", (2 * selection).softmax(1), candidates)
        product = steps[1] @ steps[0]
        for step in steps[2:]:
            product = step @ (product / product.sum(1, keepdim=True))
        looped = product + eye
        channels.append(looped / looped.sum(1, keepdim=True) @ x @ model.project.weight)
    expected = model.output(model.hidden(torch.cat(channels, dim=1).relu()))
    assert_same_function(model(view), expected, list(model.parameters()))
    assert torch.autograd.grad(model(view).sum(), model.selection)[0].abs().min() > 0


def test_gtns_metapath_weights_sum_over_the_ways_to_take_them():
    graph = build_graph(both_ways("a", "b", random_links(5, 4, density=0.8)))
    model = plan("model=gtn model.layers=1 model.channels=1 model.selection_speed=1").make_model(
        build_view(Dataset(graph, target="a"), "relations"), 2
    )
    with torch.no_grad():  # a-b, b-a, identity
        model.selection.copy_(torch.tensor([[[0.5, 0.3, 0.2], [0.1, 0.6, 0.3]]]).log())
    expected = {"a-b > b-a": 0.5 * 0.6, "b-a": 0.3 * 0.3 + 0.2 * 0.6, "identity": 0.2 * 0.3}
    assert model.findings()["metapath_weights"] == pytest.approx(expected)


def test_gtn_finds_the_edge_type_that_holds_the_labels():
    job = "model=gtn dataset=multiplex task=node_classification model.layers=1 train.epochs=60"
    record = finished(job)
    assert record.test["accuracy"] > 0.9
    assert set(next(iter(record.findings["metapath_weights"])).split(" > ")) == {"type1"}


def test_rgcn_tells_apart_relations_that_gcn_merges():
    """A node's class is whether its red neighbour or its blue one is marked."""
    rng, nodes = np.random.default_rng(0), np.arange(200)
    classes, marked = rng.integers(2, size=200), rng.integers(100, size=(2, 200)) * 2
    relations = {
        (NODE, name, NODE): adjacency(marked[side] + (classes == side), nodes, (200, 200))
        for side, name in enumerate(["red", "blue"])
    }
    marks = np.eye(2)[nodes % 2]
    dataset = Dataset(build_graph(relations), features={NODE: marks}, labels=Labels(classes, "ab"))
    rgcn, gcn = (train(f"model={m} train.epochs=40", dataset).outcome.test for m in ("rgcn", "gcn"))
    assert rgcn["accuracy"] > 0.95
    assert gcn["accuracy"] < 0.7

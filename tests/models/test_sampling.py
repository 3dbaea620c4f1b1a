"""Blocks of sampled neighbours, against the whole graph."""

import numpy as np
import pytest
import torch

from runner.assembly import view_for
from runner.datasets.dataset import NODE
from runner.models.devices.moving import CPU
from runner.models.graphs import to_adjacency, to_graph
from runner.models.layers.sums import neighbour_sum
from runner.models.sampling import passes
from runner.models.sampling.blocks import Hidden, cutter_of
from runner.models.views import GraphView
from tests.support import assert_same_function, finished, plan, random_links, randomise, train

PLANTED = "dataset=planted dataset.nodes=150 dataset.degree=6"
OPEN_METAPATH = "+dataset.metapaths.IA=[institute-author]"
CASES = [
    f"model=gcn {PLANTED} dataset.features=8 model.residual=true model.norm=batch",
    f"model=gcn {PLANTED} model.layers=3 model.residual=true model.head=linear",
    f"model=gat {PLANTED} dataset.features=8",
    f"model=gin {PLANTED} model.learn_epsilon=true",
    f"model=mlp {PLANTED} dataset.features=8",
    *(f"model=graphsage {PLANTED} model.aggregator={a}" for a in ("mean", "gcn", "pool")),
    f"model=graphsage {PLANTED} dataset.features=8",
    "model=rgcn dataset=academic",
    f"model=rgcn {PLANTED} dataset.features=8 model.bases=2",
    f"model=han dataset=academic model.layers=2 model.semantic=per_node {OPEN_METAPATH}",
    *(f"model=lase dataset=attributed model.variant={v}" for v in ("sage", "concat", "rw")),
]


def built(overrides):
    chosen = plan(overrides)
    data = chosen.load_dataset().for_training()
    view = view_for(chosen, data)
    return randomise(chosen.make_model(view, 3)).eval(), view, data


@pytest.mark.parametrize("overrides", CASES)
def test_with_every_neighbour_a_batch_has_the_whole_graphs_outputs_and_gradients(overrides):
    model, view, _ = built(overrides)
    nodes = np.random.default_rng(0).permutation(view.nodes)[:17]
    whole = model(view)
    batch, scale = passes.sampled(model, view, CPU, nodes, [None] * model.depth), whole.std().item()
    assert_same_function(batch / scale, whole[nodes] / scale, list(model.parameters()))


@pytest.mark.parametrize("overrides", [*CASES, "model=han dataset=academic model.layers=2"])
def test_layer_by_layer_inference_is_exact(overrides, monkeypatch):
    monkeypatch.setattr(passes, "_BLOCK_SIZE", 300 if "academic" not in overrides else 3000)
    model, view, _ = built(overrides)
    calls, layer = [], model.layer
    with torch.no_grad():
        whole = model(view)
        monkeypatch.setattr(model, "layer", lambda *given: calls.append(1) or layer(*given))
        blocked = passes.layer_by_layer(model, view, CPU)
    assert len(calls) > model.depth or "mlp" in overrides
    torch.testing.assert_close(blocked / whole.std(), whole / whole.std(), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("overrides", [case for case in CASES if "model=han" not in case])
def test_hiding_a_batchs_links_is_like_removing_them_from_the_graph(overrides):
    model, view, data = built(overrides)
    relation = data.graph.canonical_etypes[0]
    ends = relation[::2]
    pairs = np.stack([end.numpy()[::5] for end in data.graph.edges(etype=relation)]).astype(int)
    nodes = np.unique(pairs + np.array([[view.rows[kind].start] for kind in ends]))
    with torch.no_grad():
        batch = passes.sampled(model, view, CPU, nodes, [None] * model.depth, Hidden(ends, pairs))
        without = model(view_for(plan(overrides), data.without_pairs(*ends, pairs)))[nodes]
        assert "mlp" in overrides or not torch.allclose(without, model(view)[nodes], atol=1e-3)
    torch.testing.assert_close(batch / batch.std(), without / batch.std(), rtol=1e-4, atol=1e-4)


def test_a_metapath_from_another_type_loses_the_hidden_links_too():
    _, view, data = built(f"model=han dataset=academic {OPEN_METAPATH}")
    authors, institutes = (end.numpy() for end in data.graph.edges(etype="author-institute"))
    hidden = Hidden(("author", "institute"), np.stack([authors[:4], institutes[:4]]).astype(int))
    (block,) = cutter_of(view).blocks(view, authors[:6].astype(int), [None], hidden)
    assert block.graphs["IA"].in_degrees().tolist() == [0, 0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    "overrides", ["task=link_prediction", "task=embedding", "dataset=signed", "dataset=multiplex"]
)
def test_training_never_shows_a_batch_its_own_links(overrides, monkeypatch):
    seen, sampled = [], passes.sampled

    def spy(model, view, device, nodes, fanouts, hidden):
        seen.append(hidden.pairs)
        return sampled(model, view, device, nodes, fanouts, hidden)

    monkeypatch.setattr(passes, "sampled", spy)
    overrides += " train.epochs=1 train.batch_size=50"
    links = to_adjacency(train(overrides, plan(overrides).load_dataset()).view.graph)
    asked = {frozenset(pair) for pair in np.hstack(seen).T.tolist()}
    assert len(seen) > 1
    assert asked >= {frozenset(pair) for pair in np.transpose(links.nonzero()).tolist()}


def test_a_sample_is_of_real_neighbours_and_its_sum_has_no_bias():
    links, nodes = random_links(40, density=0.3), np.array([39, 7, 3, 20])
    view = GraphView(to_graph(links), torch.eye(40), rows={NODE: slice(0, 40)})
    sums = []
    for _ in range(400):
        (block,) = cutter_of(view).blocks(view, nodes, [3], None)
        assert block.graph.in_degrees().tolist() == links.sum(0)[nodes].clip(max=3).tolist()
        sums.append(neighbour_sum(block.graph, block.features.dense))
    mean, expected = torch.stack(sums).mean(0), torch.tensor(links.toarray().T[nodes])
    assert ((mean > 0) == expected).all()
    torch.testing.assert_close(mean, expected.float(), atol=0.4, rtol=0)


@pytest.mark.parametrize(
    ("overrides", "metric", "least"),
    [
        (f"model=gcn {PLANTED} dataset.mixing=0", "accuracy", 0.8),
        (f"model=gat {PLANTED} dataset.mixing=0 train.lr=0.05", "accuracy", 0.8),
        (f"model=graphsage {PLANTED} dataset.mixing=0 model.aggregator=lstm", "accuracy", 0.6),
        (f"model=gin {PLANTED} dataset.mixing=0 train.fanouts=all", "accuracy", 0.8),
        ("model=han dataset=academic", "accuracy", 0.8),
        ("model=rgcn dataset=academic train.fanouts=[5,all]", "accuracy", 0.8),
        ("model=lase dataset=attributed task=node_classification", "accuracy", 0.6),
        (f"model=gcn {PLANTED} dataset.mixing=0 task=link_prediction", "auc", 0.7),
        ("model=gcn dataset=academic task=link_prediction train.batch_size=400", "auc", 0.6),
        ("model=gcn dataset=academic task=clustering", "nmi", 0.5),
    ],
)
def test_batches_learn(overrides, metric, least):
    record = finished(f"train.batch_size=64 train.epochs=12 {overrides}")
    assert record.test[metric] > least

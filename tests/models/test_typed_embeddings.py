"""metapath2vec, GATNE and BiNE: their walks, negatives and equations, and planted graphs."""

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
import torch
from torch.nn import functional

from runner.datasets.dataset import Dataset, both_ways, build_graph
from runner.errors import IncompatibleError, UserError
from runner.models.embedding.skipgram import NegativeSampling
from runner.models.heterogeneous import bine, gatne
from runner.models.kernels.walks import END
from runner.models.kernels.windows import Partition, edge_windows
from runner.models.views.build import build_view
from tests.support import assert_same_function, finished, plan, random_links, randomise, train


def walker(options=""):
    chosen = plan(f"model=metapath2vec dataset=academic dataset.authors=60 {options}")
    view = build_view(chosen.load_dataset(), "metapath_links", chosen.settings.view)
    return view, chosen.make_model(view)


def test_a_walk_repeats_one_metapath_along_real_edges():
    view, model = walker()
    links = build_view(plan("dataset=academic dataset.authors=60").load_dataset(), "links")
    assert links.rows == view.rows
    initials = np.concatenate([[k[0]] * (r.stop - r.start) for k, r in view.rows.items()])
    (walks,) = model.corpus(1, 9)
    assert sorted(walks[:, 0]) == list(range(60))
    assert {"".join(row) for row in initials[walks]} == {"apapapapa", "apvpapvpa", "aiaiaiaia"}
    assert links.links[walks[:, :-1].ravel(), walks[:, 1:].ravel()].all()


def test_a_chosen_metapath_leaves_out_the_types_that_it_does_not_pass():
    view, _ = walker("view=APA")
    assert list(view.rows) == ["author", "paper"]
    assert "Ignored: institute, venue nodes." in view.notes


def test_typed_negatives_need_negative_sampling():
    with pytest.raises(UserError, match="objective=negative"):
        walker("model.typed_negatives=true model.objective=hierarchical")


def negatives_of(outputs, tokens, parts=1):
    """Pairs of a predicted token and one of its negatives."""
    windows = edge_windows(tokens, tokens)
    found = []
    for part in range(parts):
        positions, rows, signs = outputs.targets(windows, Partition(parts, 7))(part)
        groups, slots = np.nonzero(signs < 0)
        found.append([windows.tokens[positions[groups]], rows[groups, slots]])
    return np.hstack(found)


@pytest.mark.parametrize("parts", [1, 2])
def test_typed_negatives_have_the_tokens_type_and_follow_its_counts(parts):
    counts, kinds = np.arange(1.0, 61), [slice(0, 25), slice(25, 30), slice(30, 60)]
    tokens = np.random.default_rng(0).choice(np.r_[0:25, 30:60], 20_000)
    own, drawn = negatives_of(NegativeSampling(counts, 5, kinds), tokens, parts)
    assert (np.digitize(own, [25, 30]) == np.digitize(drawn, [25, 30])).all()
    assert len(drawn) > 0.9 * 5 * len(tokens)
    if parts == 1:
        shares, expected = np.bincount(drawn[own < 25]) / np.sum(own < 25), counts[:25] ** 0.75
        assert shares == pytest.approx(expected / expected.sum(), abs=0.005)


@pytest.mark.parametrize("model", ["metapath2vec", "metapath2vec_pp"])
def test_the_metapath_decides_what_is_learned(model):
    job = f"model={model} dataset=academic model.walks=10 model.dim=16"
    fields, noise = (finished(f"{job} view={v}").test["accuracy"] for v in ("APVPA", "AIA"))
    assert fields > 0.9
    assert noise < 0.5


@pytest.mark.parametrize("aggregator", ["mean", "pool"])
@pytest.mark.parametrize("name", ["gatne", "gatne_inductive"])
def test_gatne_follows_its_equations(name, aggregator):
    chosen = plan(
        f"model={name} model.dim=6 model.edge_dim=4 model.aggregator={aggregator} "
        "dataset=multiplex dataset.nodes=20 dataset.degree=2"
    )
    dataset = chosen.load_dataset()
    view = build_view(dataset, chosen.declaration.reads, direction=False)
    model = randomise(chosen.make_model(view))
    base, short = model.base, model.short
    if name == "gatne_inductive":
        x = torch.tensor(dataset.features["node"])
        base, short = (x @ layer.weight + layer.bias for layer in (base, short))
    e, expected = short.view(20, 3, 4), torch.empty(20, 3, 6)
    for node in range(20):
        u = []
        for index, edge_type in enumerate(dataset.edge_types):
            others = set(dataset.links(edge_type)[[node]].indices) or {node}
            near = e[list(others), index]
            u.append(near.mean(0) if aggregator == "mean" else model.pool(near).relu().amax(0))
        for r, u_all in enumerate([torch.stack(u)] * 3):
            a = (torch.tanh(u_all @ model.keys[r].weight) @ model.queries[r].weight).softmax(0)
            v = base[node] + a[:, 0] @ u_all @ model.lifts[r].weight
            expected[node, r] = v / v.norm()
    trained = [p for key, p in model.named_parameters() if key != "contexts"]
    assert_same_function(model(view), expected, trained)


def test_gatnes_loss_is_noise_contrastive():
    """On one edge every walk is known, and a mean over many steps covers the noise."""
    chosen = plan("model=gatne model.dim=4 model.walks=400 model.walk_length=2 model.negatives=3")
    links = sp.csr_array(np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]]))
    view = build_view(Dataset(build_graph({("node", "e", "node"): links})), "relation_links")
    model = randomise(chosen.make_model(view))
    noise = torch.tensor(np.diff(np.log([1, 2, 3, 4])) / np.log(4)).float()
    logits = model(view)[:2, 0] @ model.contexts.T + np.log(1 / 3) - (3 * noise).log()
    expected = -functional.logsigmoid(logits[[0, 1], [1, 0]]).mean()
    expected -= 3 * (functional.logsigmoid(-logits) @ noise).mean()
    assert torch.stack(list(model.losses(view))).mean().item() == pytest.approx(
        expected.item(), rel=0.02
    )


def test_gatne_beats_one_vector_for_all_edge_types():
    job = "dataset=multiplex task.probe=cosine model.dim=32"
    each, one = (finished(f"model={m} {job}").test["auc"] for m in ("gatne", "deepwalk"))
    assert each > max(0.85, one + 0.04)


def test_gatne_refuses_a_graph_past_its_limit(monkeypatch):
    monkeypatch.setattr(gatne, "_MOST_VALUES", 1000)
    with pytest.raises(IncompatibleError, match="300 nodes in 3 edge types"):
        train("model=gatne task=embedding", plan("dataset=multiplex").load_dataset())


@pytest.fixture
def shop():
    weights = random_links(9, 7, density=0.5) * np.random.default_rng(1).integers(1, 6, (9, 7))
    graph = build_graph(both_ways("user", "item", sp.csr_array(weights)), weighted=True)
    return build_view(Dataset(graph, target="user"), "bipartite_links", weights=True).links


def test_bines_steps_follow_the_projection_that_it_never_builds(shop):
    projection = (shop @ shop).toarray()
    for start in 3, 11:
        second = bine.ProjectionWalker(shop, 0.5)(np.full(40_000, start, np.int32))[:, 1]
        shares = np.bincount(np.where(second == END, start, second), minlength=16) / len(second)
        assert shares == pytest.approx(projection[start] / projection[start].sum(), abs=0.01)


def test_each_of_bines_steps_is_the_last_with_the_stop_chance():
    everyone = sp.csr_array(nx.to_scipy_sparse_array(nx.complete_bipartite_graph(500, 2)) * 1.0)
    walks = bine.ProjectionWalker(everyone, 0.25)(np.zeros(20_000, np.int32))
    assert (walks != END).mean(0)[:5] == pytest.approx([1, 1, 0.75, 0.75**2, 0.75**3], abs=0.015)


def test_bines_centrality_is_hits(shop):
    hubs, authorities = nx.hits(nx.from_scipy_sparse_array(sp.triu(shop), create_using=nx.DiGraph))
    scores = bine.hits_scores(shop)
    for side, theirs in (range(9), hubs), (range(9, 16), authorities):
        assert scores[side] / scores[side].sum() == pytest.approx(
            [theirs[n] for n in side], abs=1e-5
        )
    counts = np.bincount(bine._starts(scores, slice(0, 9), 32))
    assert (counts.min(), counts[scores[:9].argmax()]) == (1, 32)


def test_bines_negatives_are_of_the_same_side_and_never_a_twin():
    tastes = sp.csr_array(np.eye(4)[np.arange(20) % 4])
    links = sp.block_array([[None, tastes], [tastes.T, None]], format="csr")
    outputs = bine.DissimilarNegatives(links, 4, [slice(0, 20), slice(20, 24)])
    own, drawn = negatives_of(outputs, np.arange(24).repeat(200))
    assert ((own < 20) == (drawn < 20)).all()
    assert {*zip(own[own < 20] % 4, drawn[own < 20] % 4, strict=True)} == {
        (a, b) for a in range(4) for b in range(4) if a != b
    }


def test_bine_recommends_where_popularity_is_useless():
    job = "dataset=bipartite task.probe=dot"
    full, explicit, popular = (
        finished(f"{job} {model}").test["recall_at_10"]
        for model in (
            "model=bine model.dim=32 model.walks=4 model.alpha=0.5 model.beta=0.5 model.gamma=3",
            "model=bine model.dim=32 model.walks=4 model.alpha=0 model.beta=0 model.gamma=3",
            "model=popularity",
        )
    )
    assert popular < 0.08
    assert full > max(0.5, explicit + 0.1)


def test_bine_takes_the_two_most_linked_types_of_a_richer_graph():
    view = build_view(plan("dataset=academic").load_dataset(), "bipartite_links")
    assert list(view.rows) == ["author", "paper"]

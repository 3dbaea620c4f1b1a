"""Each embedding method against its equations, and on graphs whose answer is known."""

import networkx as nx
import numpy as np
import pytest
import torch
from torch.distributions import Normal, kl_divergence
from torch.nn import functional

from runner.errors import IncompatibleError, UserError
from tests.support import assert_same_function, embed, plain, plan, randomise, train

SHORT_WALKS = "model.dim=24 model.walk_length=20 model.window=4"
KERNEL_MODELS = [
    f"deepwalk {SHORT_WALKS}",
    f"node2vec model.p=2 model.q=0.5 train.epochs=3 {SHORT_WALKS}",
    "line model.order=first model.dim=24",
    "line model.order=second model.dim=24",
    "line model.dim=24",
]
GRADIENT_MODELS = [
    f"{name} train.epochs=50" for name in ("sdne", "gae", "vgae", "graphsage_unsupervised")
]
STRUC2VEC = f"struc2vec train.epochs=1 {SHORT_WALKS}"
CHAIN = nx.path_graph(4, nx.DiGraph)


def name_of(options):
    return options.split()[0]


@pytest.fixture(scope="module")
def planted():
    """Large enough for training to use two threads."""
    return plan("dataset=planted dataset.nodes=600 dataset.mixing=0.2").load_dataset()


def untrained(options, graph):
    built = train(f"task=embedding train.epochs=0 {options}", plain(graph))
    return randomise(built.model), built.view


def cosines(vectors):
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    return unit @ unit.T


@pytest.mark.parametrize("model", KERNEL_MODELS + GRADIENT_MODELS, ids=name_of)
def test_planted_communities_are_found(model, planted):
    before, after = (
        train(f"model={model} {more}", planted).outcome.test["accuracy"]
        for more in ("train.epochs=0", "")
    )
    assert 1 - after < min(0.1, (1 - before) / 2)


@pytest.mark.parametrize("model", [*KERNEL_MODELS, *GRADIENT_MODELS, STRUC2VEC], ids=name_of)
def test_a_seed_gives_identical_vectors(model, planted):
    brief = f"model={model} train.epochs=1 task=embedding" + " model.walks=2" * ("walk_" in model)
    brief += " model.samples=5" * model.startswith("line")
    runs = (train(f"{brief} seed={seed}", planted) for seed in "112")
    first, again, other = (run.model(run.view).tolist() for run in runs)
    assert first == again != other


@pytest.mark.parametrize("model", [*KERNEL_MODELS, *GRADIENT_MODELS, STRUC2VEC], ids=name_of)
def test_every_node_of_an_awkward_graph_gets_a_finite_row(model):
    lonely = nx.empty_graph(5)
    lonely.add_edges_from([(0, 1), (2, 2)])
    for graph in lonely, CHAIN, nx.complete_graph(2), nx.star_graph(30):
        vectors = embed(f"model={model}", graph)
        assert (len(vectors), np.isfinite(vectors).all()) == (len(graph), True)


@pytest.mark.parametrize("model", [*KERNEL_MODELS, *GRADIENT_MODELS, STRUC2VEC], ids=name_of)
def test_a_graph_without_edges_is_refused(model):
    with pytest.raises(IncompatibleError, match="learns from edges"):
        embed(f"model={model}", nx.empty_graph(3))


@pytest.mark.parametrize("model", [*KERNEL_MODELS, "sdne"], ids=name_of)
def test_weights_alone_reveal_the_communities_of_a_complete_graph(model):
    graph = nx.complete_graph(30)
    nx.set_edge_attributes(
        graph, {(u, v): 1 if (u - v) % 2 else 20 for u, v in graph.edges}, "weight"
    )
    more = "model.subsample=0" * ("walk" in model)
    vectors = embed(f"model={model} {more}", graph)
    alike = cosines(vectors - vectors.mean(0))
    assert alike[::2, ::2].min() > alike[::2, 1::2].max()


def test_lines_first_order_joins_neighbours_and_its_second_those_that_share_them():
    blocks = nx.disjoint_union_all([nx.complete_bipartite_graph(4, 4)] * 10)
    first, second = (
        cosines(embed(f"model=line model.order={order} model.samples=2000", blocks))[0]
        for order in ("first", "second")
    )
    assert first[4:8].min() > 0.8 > first[8:].max()
    assert second[:4].min() > 0.8 > second[4:].max()


def test_line_puts_both_orders_side_by_side_at_unit_length():
    vectors = embed("model=line model.dim=20", nx.karate_club_graph())
    np.testing.assert_allclose(np.linalg.norm(vectors.reshape(34, 2, 10), axis=2), 1, rtol=1e-5)


def test_sdnes_loss_is_its_dense_equation():
    graph = nx.gnp_random_graph(15, 0.3, seed=0, directed=True)
    nx.set_edge_attributes(graph, {(u, v): 1 + u for u, v in graph.edges}, "weight")
    model, view = untrained("model=sdne model.hidden=[7,5] model.dim=3 model.alpha=2", graph)
    x = torch.tensor(nx.to_numpy_array(graph), dtype=torch.float32)
    x /= x[x > 0].mean()
    y = model.encoder(x)
    rebuilt = functional.linear(model.decoder(y), model.output[:, :-1], model.output[:, -1])
    second = ((rebuilt - x) * torch.where(x > 0, 5, 1)).square().sum()
    first = (x * (y[:, None] - y).square().sum(2)).sum()
    assert_same_function(next(model.losses(view)), (second + 2 * first) / 15, [*model.parameters()])


@pytest.fixture
def small():
    return nx.gnp_random_graph(12, 0.3, seed=1)


def test_gaes_loss_averages_to_the_weighted_loss_over_all_pairs(small):
    model, _ = untrained("model=gae", small)
    z, a = torch.randn(12, 4) * 0.7, torch.tensor(nx.to_numpy_array(small)) > 0
    logits, ones = z @ z.T, a | torch.eye(12, dtype=bool)
    dense = functional.softplus(-logits[ones]).sum() / a.sum()
    dense += functional.softplus(logits[~ones]).mean()
    drawn = torch.stack([model.reconstruction_loss(z) for _ in range(2000)])
    assert abs(drawn.mean() - dense / 2) < 0.005


def test_vgae_decodes_a_draw_adds_its_divergence_and_embeds_the_mean(small):
    model, view = untrained("model=vgae", small)
    mean, log_sd = model.gcn(view).chunk(2, dim=1)
    torch.manual_seed(1)
    expected = model.reconstruction_loss(Normal(mean, log_sd.exp()).rsample())
    expected += kl_divergence(Normal(mean, log_sd.exp()), Normal(0, 1)).sum() / 12**2
    torch.manual_seed(1)
    assert_same_function(next(model.losses(view)), expected, [*model.parameters()])
    assert model(view).equal(mean)


def test_unsupervised_graphsages_loss_averages_to_its_equation(small):
    model, view = untrained("model=graphsage_unsupervised model.walk_length=2 model.dim=3", small)
    z, a = model(view).detach(), torch.tensor(nx.to_numpy_array(small))
    steps, noise = a / a.sum(1, keepdim=True), a.sum(1) ** 0.75
    near, far = functional.softplus(-z @ z.T), functional.softplus(z @ z.T)
    expected = (steps * near + 20 * noise / noise.sum() * far).sum(1).mean()
    drawn = torch.stack([next(model.losses(view)).detach() for _ in range(400)])
    assert abs(drawn.mean() - expected) < 4 * drawn.std() / len(drawn) ** 0.5


def test_unsupervised_graphsage_pairs_a_start_with_what_it_reaches_and_never_with_padding():
    model, view = untrained("model=graphsage_unsupervised", CHAIN)
    pairs = sorted(map(tuple, model.walk_pairs(view.graph).T))
    assert pairs == sorted(nx.transitive_closure(CHAIN).edges)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("model=line model.dim=5", "must be even"),
        ("model=deepwalk train.weight_decay=0.1", "no weight decay"),
        ("model=node2vec train.lr=1e9", "diverged"),
        ("model=node2vec model.q=0", "model.q=0"),
    ],
)
def test_a_bad_setting_is_named(options, message):
    with pytest.raises(UserError, match=message):
        embed(options, nx.karate_club_graph())

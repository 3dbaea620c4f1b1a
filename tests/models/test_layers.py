"""Each layer against DGL's, given the same weights."""

import dgl
import numpy as np
import pytest
import scipy.sparse as sp
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.func import functional_call

from runner.models.features import SparseRows, to_features
from runner.models.gnn.gat import GATLayer
from runner.models.gnn.gcn import GCNLayer
from runner.models.gnn.graphsage import SAGELayer
from runner.models.graphs import to_graph
from runner.models.layers.attention import GraphAttention
from runner.models.layers.dropout import Dropout
from runner.models.layers.neighbour_lstm import NeighbourLSTM, reading_order
from tests.support import assert_same_function, random_links, randomise

NODES, WIDTH = 30, 6
LINKS = random_links(NODES)


def stock_graph(links=LINKS):
    return dgl.graph(links.nonzero(), num_nodes=NODES, idtype=torch.int64)


def assert_matches(ours, theirs, weights, graph):
    x = torch.randn(NODES, WIDTH, requires_grad=True)
    expected = functional_call(theirs, weights, (graph, x)).flatten(1)
    assert_same_function(ours(to_graph(LINKS), x), expected, [x, *ours.parameters()])


def gat_weights(layer, source_name="fc.weight"):
    return {
        source_name: layer.project.weight.T,
        "attn_l": layer.source_vector[None],
        "attn_r": layer.target_vector[None],
        "bias": layer.bias,
    }


def test_gcn():
    ours = randomise(GCNLayer(WIDTH, 4))
    weights = {"weight": ours.project.weight, "bias": ours.bias}
    assert_matches(ours, dgl.nn.GraphConv(WIDTH, 4), weights, dgl.add_self_loop(stock_graph()))


@pytest.mark.parametrize(("heads", "width"), [(8, 8), (1, 7), (3, 20)])
def test_gat(heads, width):
    ours = randomise(GATLayer(WIDTH, heads * width, heads, dropout=0))
    theirs = dgl.nn.GATConv(WIDTH, width, heads)
    assert_matches(ours, theirs, gat_weights(ours), dgl.add_self_loop(stock_graph()))


def test_gat_can_average_its_heads():
    ours = randomise(GATLayer(WIDTH, 5, heads=3, dropout=0, average=True))
    x = torch.randn(NODES, WIDTH)
    weights = gat_weights(ours) | {"bias": ours.bias.repeat(3)}
    graph = dgl.add_self_loop(stock_graph())
    per_head = functional_call(dgl.nn.GATConv(WIDTH, 5, 3), weights, (graph, x))
    assert_same_function(ours(to_graph(LINKS), x), per_head.mean(1), list(ours.parameters()))


def test_attention_between_two_node_types():
    links = random_links(12, 9, density=0.4)
    ours = randomise(GraphAttention(5, 8, heads=2, dropout=0, target_dim=3))
    x = torch.randn(12, 5), torch.randn(9, 3)
    weights = gat_weights(ours, "fc_src.weight") | {"fc_dst.weight": ours.project_targets.weight.T}
    theirs = dgl.nn.GATConv((5, 3), 4, 2, allow_zero_in_degree=True)
    graph = dgl.heterograph({("a", "to", "b"): links.nonzero()}, {"a": 12, "b": 9})
    expected = functional_call(theirs, weights, (graph, x)).flatten(1)
    assert_same_function(ours(to_graph(links, bipartite=True), *x), expected, [*ours.parameters()])


@pytest.mark.parametrize("aggregator", ["mean", "gcn", "pool"])
def test_graphsage(aggregator):
    ours = randomise(SAGELayer(WIDTH, 4, aggregator, dim=WIDTH, limit=1))
    weights = {"fc_neigh.weight": ours.project.weight.T}
    if aggregator == "gcn":
        weights["bias"] = ours.bias
    else:
        weights |= {"fc_self.weight": ours.own.weight.T, "fc_self.bias": ours.bias}
    if aggregator == "pool":
        pool = ours.summarise.linear
        weights |= {"fc_pool.weight": pool.weight.T, "fc_pool.bias": pool.bias}
    assert_matches(ours, dgl.nn.SAGEConv(WIDTH, 4, aggregator), weights, stock_graph())


@pytest.mark.parametrize("limit", [3, NODES])
def test_the_neighbour_lstm_is_torchs_lstm_on_each_list(limit):
    ours, graph = randomise(NeighbourLSTM(WIDTH, 5, limit)).eval(), to_graph(LINKS)
    x = torch.randn(NODES, WIDTH, requires_grad=True)

    def in_torch_order(gates):
        return gates.unflatten(0, (4, 5))[[0, 1, 3, 2]].flatten(0, 1)

    weights = {
        "weight_ih": in_torch_order(ours.from_input.weight.T),
        "weight_hh": in_torch_order(ours.from_state.weight.T),
        "bias_ih": in_torch_order(ours.from_input.bias),
        "bias_hh": torch.zeros(20),
    }
    cell, (nodes, steps) = torch.nn.LSTMCell(WIDTH, 5), reading_order(graph, limit, 0)
    expected = [None] * NODES
    for rank, node in enumerate(nodes.tolist()):
        read = [int(step[rank]) for step in steps if rank < len(step)]
        neighbours = set(np.flatnonzero(LINKS.toarray()[:, node]))
        assert set(read) <= neighbours
        assert len(set(read)) == len(read) == min(limit, len(neighbours))
        state = torch.zeros(5), torch.zeros(5)
        for neighbour in read:
            state = functional_call(cell, weights, (x[neighbour], state))
        expected[node] = state[0]
    assert_same_function(ours(graph, x), torch.stack(expected), [x, *ours.parameters()])


def test_the_lstm_samples_a_hubs_neighbours_evenly():
    star = np.zeros((7, 7), bool)
    star[1:, 0] = True
    graph = to_graph(sp.csr_array(star))
    read = [torch.cat(reading_order(graph, 2, seed)[1]) for seed in range(900)]
    for step in torch.stack(read).T:
        np.testing.assert_allclose(np.bincount(step)[1:], 150, rtol=0.25)


@given(st.integers(1, 20), st.integers(1, 20), st.floats(0, 1))
def test_sparse_rows_multiply_like_the_dense_matrix(rows, columns, density):
    matrix = sp.random_array((rows, columns), density=density, format="csr", random_state=0)
    weight = torch.randn(columns, 3, requires_grad=True)
    dense = torch.tensor(matrix.toarray(), dtype=torch.float32)
    assert_same_function(SparseRows.of(matrix) @ weight, dense @ weight, [weight])


def test_only_mostly_empty_features_are_kept_sparse():
    assert isinstance(to_features(np.eye(20)), SparseRows)
    assert torch.equal(to_features(sp.csr_array(np.ones((3, 2)))), torch.ones(3, 2))


@pytest.mark.parametrize("sparse", [False, True])
def test_dropout_drops_at_its_rate_in_training_only(sparse):
    ones = SparseRows.of(sp.csr_array(np.ones((301, 101)))) if sparse else torch.ones(301, 101)
    dropout = Dropout(0.75)
    first, second = (dropout(ones) @ torch.eye(101) for _ in range(2))
    assert first.unique().tolist() == [0, 4]
    assert first.mean() == pytest.approx(1, abs=0.04)
    assert (first * second).mean() == pytest.approx(1, abs=0.1)
    assert dropout.eval()(ones) is ones

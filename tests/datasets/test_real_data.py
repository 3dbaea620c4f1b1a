"""The real files give the sizes that the papers state or that were counted independently."""

import numpy as np
import pytest

from runner.datasets.metapaths import metapath_graph
from runner.models.views.build import build_view
from tests.support import finished, plan

pytestmark = pytest.mark.real_data


@pytest.mark.parametrize(
    ("name", "shape", "ones", "split", "unlabelled", "metapaths"),
    [
        ("cora", (2708, 1433), 49216, [140, 500, 1000], 0, []),
        ("citeseer", (3327, 3703), 105165, [120, 500, 1000], 15, []),
        ("dblp", (4057, 334), 48810, [800, 400, 2857], 0, [11113, 5000495, 6776335]),
        ("acm", (3025, 1870), 253300, [600, 300, 2125], 0, [29281, 2210761]),
        ("imdb", (4780, 1232), 23480, [300, 300, 2687], 1493, [98010, 21018]),
    ],
)
def test_sizes(name, shape, ones, split, unlabelled, metapaths):
    dataset = plan(f"dataset={name}").load_dataset()
    features = dataset.features[dataset.target]
    assert (features.shape, features.nnz) == (shape, ones)
    assert [len(part) for part in dataset.split] == split
    assert len(np.unique(np.concatenate(dataset.split))) == sum(split)
    assert np.sum(dataset.labels.classes < 0) == unlabelled
    assert dataset.labels.classes[np.concatenate(dataset.split)].min() == 0
    assert [metapath_graph(dataset, name).links.nnz for name in dataset.metapaths] == metapaths


@pytest.mark.parametrize(
    ("name", "edges", "homophily"), [("cora", 5278, 0.81), ("citeseer", 4552, 0.7355)]
)
def test_planetoid_rows_are_in_node_order(name, edges, homophily):
    dataset = plan(f"dataset={name}").load_dataset()
    first, second = (dataset.labels.classes.clip(0)[end] for end in dataset.graph.edges())
    assert (len(first), np.mean(first == second)) == (2 * edges, pytest.approx(homophily, abs=1e-4))


@pytest.mark.parametrize(
    ("name", "shape", "edges", "classes", "split"),
    [
        ("photo", (7650, 745), 119081, 8, [4590, 1530, 1530]),
        ("cs", (18333, 6805), 81894, 15, [10999, 3666, 3668]),
        ("physics", (34493, 8415), 247962, 5, [20695, 6898, 6900]),
    ],
)
def test_sizes_of_the_larger_graphs_whose_features_stay_sparse(name, shape, edges, classes, split):
    dataset = plan(f"dataset={name}").load_dataset()
    features = dataset.features[dataset.target]
    assert (features.shape, features.format) == (shape, "csr")
    assert (dataset.graph.num_edges(), len(dataset.labels.names)) == (2 * edges, classes)
    assert [len(part) for part in dataset.split] == split
    assert len(np.unique(np.concatenate(dataset.split))) == shape[0]


def test_dblp_matches_table_2_of_the_han_paper():
    graph = plan("dataset=dblp").load_dataset().graph
    assert [graph.num_nodes(kind) for kind in ("paper", "venue", "term")] == [14328, 20, 8789]
    assert [graph.num_edges(f"paper-{kind}") for kind in ("author", "venue", "term")] == [
        19645,
        14328,
        88420,
    ]


@pytest.mark.parametrize(
    ("name", "nodes", "edges", "classes", "labels"),
    [
        ("blogcatalog", 10312, 333983, 39, 14476),
        ("ppi", 3890, 37845, 50, 6640),
        ("wikipedia_pos", 4777, 92295, 40, 6770),
        ("wiki", 2405, 11596, 17, 2405),
        ("grqc", 5242, 14484, 0, 0),
        ("airports_brazil", 131, 1003, 4, 131),
        ("airports_europe", 399, 5993, 4, 399),
        ("airports_usa", 1190, 13599, 4, 1190),
    ],
)
def test_sizes_of_graphs_without_features(name, nodes, edges, classes, labels):
    dataset = plan(f"dataset={name}").load_dataset()
    assert (dataset.target_count, build_view(dataset, "links").links.nnz) == (nodes, 2 * edges)
    assert dataset.is_weighted == (name == "wikipedia_pos")
    given = "|".join(dataset.labels.as_text()).split("|") if dataset.labels else []
    assert (len(set(given)), len(given)) == (classes, labels)


@pytest.mark.parametrize(
    ("name", "edges", "test_classes"),
    [
        ("gtn_dblp", 2 * (19645 + 14328), [897, 445, 809, 706]),
        ("gtn_acm", 2 * (9936 + 3025), [694, 670, 761]),
        ("gtn_imdb", 2 * (4661 + 13983), [343, 724, 1272]),
        ("aifb", 58086, [15, 6, 3, 12]),
    ],
)
def test_sizes_of_typed_graphs(name, edges, test_classes):
    dataset = plan(f"dataset={name}").load_dataset()
    assert dataset.graph.num_edges() == edges
    assert sorted(np.bincount(dataset.labels.classes[dataset.split.test])) == sorted(test_classes)


@pytest.mark.parametrize(
    ("job", "expected"),
    [
        ("amazon task.protocol=gatne model=common_neighbours", {"auc": 0.961}),
        (
            "twitter task.protocol=gatne task.edge_types=[type1] model=degree_product",
            {"auc": 0.928},
        ),
        ("bine_wiki task.protocol=bine model=popularity", {"auc": 0.9438, "ap": 0.9579}),
        (
            "bine_dblp task.protocol=bine model=popularity",
            {"f1_at_10": 0.1111, "ndcg_at_10": 0.2625, "map_at_10": 0.2057, "mrr_at_10": 0.3276},
        ),
    ],
)
def test_baselines_under_the_papers_protocols(job, expected):
    scores = finished(f"dataset={job}").test
    assert {name: scores[name] for name in expected} == pytest.approx(expected, abs=6e-4)


@pytest.mark.parametrize(
    ("name", "nodes", "positive", "negative"),
    [
        ("bitcoin_alpha", 3783, 22650, 1536),
        ("bitcoin_otc", 5881, 32029, 3563),
        ("bitcoin_alpha dataset.directed=false", 3783, 2 * 12769, 2 * 1312),
        ("wikirfa", 11259, 178096 - 80, None),
        ("slashdot", 82140, 425072, 124130),
        ("epinions", 131828, 841372 - 573, None),
    ],
)
def test_sizes_of_signed_graphs(name, nodes, positive, negative):
    view = build_view(plan(f"dataset={name}").load_dataset(), "signs")
    counts = (view.positive.nnz, view.negative.nnz) if negative else (view.edges, None)
    assert (view.nodes, *counts) == (nodes, positive, negative)


@pytest.mark.parametrize(
    ("name", "nodes", "pairs", "messages"),
    [("enron", 143, 2347, 22784), ("uci", 1809, 16822, 56459)],
)
def test_sizes_of_temporal_graphs(name, nodes, pairs, messages):
    graph = plan(f"dataset={name}").load_dataset().graph
    once = np.less_equal(*(ends.numpy() for ends in graph.edges()))
    assert (graph.num_nodes(), once.sum()) == (nodes, pairs)
    assert graph.edata["weight"][once].sum() == messages

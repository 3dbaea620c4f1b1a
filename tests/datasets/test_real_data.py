"""The real files give the sizes that the papers state or that were counted independently."""

import numpy as np
import pytest

from runner.models.views.build import build_view
from tests.support import plan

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
    assert [dataset.reachable(steps).nnz for steps in dataset.metapaths.values()] == metapaths


@pytest.mark.parametrize(
    ("name", "edges", "homophily"), [("cora", 5278, 0.81), ("citeseer", 4552, 0.7355)]
)
def test_planetoid_rows_are_in_node_order(name, edges, homophily):
    dataset = plan(f"dataset={name}").load_dataset()
    first, second = (dataset.labels.classes.clip(0)[end] for end in dataset.graph.edges())
    assert (len(first), np.mean(first == second)) == (2 * edges, pytest.approx(homophily, abs=1e-4))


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

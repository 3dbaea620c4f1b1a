from dataclasses import replace

import dgl
import networkx as nx
import numpy as np
import pytest
import torch

from runner.datasets.dataset import Dataset, adjacency, both_ways, build_graph
from runner.errors import UserError
from runner.models.views.build import build_view
from tests.support import plain, plan


def edges(graph):
    return sorted(zip(*(end.tolist() for end in graph.edges()), strict=True))


@pytest.fixture
def library():
    """Readers 0 and 1 share book 0; reader 2 has none."""
    return Dataset(
        build_graph(both_ways("reader", "book", adjacency([0, 1, 1], [0, 0, 1], (3, 2)))),
        target="reader",
        features={"reader": np.array([[5.0], [6], [7]])},
        metapaths={"RBR": ["reader-book", "book-reader"]},
    )


def test_the_merged_view_puts_targets_first_and_keeps_feature_columns_apart(library):
    view = build_view(library, "graph")
    assert edges(view.graph) == [(0, 3), (1, 3), (1, 4), (3, 0), (3, 1), (4, 1)]
    assert (view.features @ torch.eye(3)).tolist() == [
        [5, 0, 0],
        [6, 0, 0],
        [7, 0, 0],
        [0, 1, 0],
        [0, 0, 1],
    ]
    assert "types" in view.notes[0]
    assert "book" in view.notes[1]


def test_only_metapath_models_get_self_loops_from_the_view(library):
    assert edges(build_view(library, "graph", "RBR").graph) == [(0, 1), (1, 0)]
    looped = build_view(library, "metapaths").graphs["RBR"]
    assert edges(looped) == [(0, 0), (0, 1), (1, 0), (1, 1), (2, 2)]


def test_a_features_model_sees_no_edge(library):
    assert build_view(library, "features").graph.num_edges() == 0


def test_metapath_graphs_are_dgls():
    dataset = plan("dataset=academic dataset.authors=90").load_dataset()
    for name, graph in build_view(dataset, "metapaths").graphs.items():
        assert edges(graph) == edges(
            dgl.metapath_reachable_graph(dataset.graph, dataset.metapaths[name])
        )


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        (["reader-bok", "book-reader"], "Did you mean reader-book"),
        (["book-reader", "book-reader"], "starts at book, not at reader"),
        (["reader-book"], "ending at reader"),
        ([], "ending at reader"),
    ],
)
def test_a_broken_metapath_is_explained(library, steps, message):
    with pytest.raises(UserError, match=message):
        replace(library, metapaths={"P": steps})


@pytest.mark.parametrize(
    ("uses", "links", "notes"),
    [
        ({"weights": True}, [[0, 2], [0, 0]], ()),
        ({}, [[0, 1], [0, 0]], ("Ignored: edge weights.",)),
        ({"weights": True, "direction": False}, [[0, 2], [2, 0]], ("Ignored: edge direction.",)),
    ],
)
def test_weights_and_direction_reach_only_a_model_that_uses_them(uses, links, notes):
    graph = nx.DiGraph([(0, 1, {"weight": 2}), (1, 1, {"weight": 5})])
    view = build_view(plain(graph), "links", **uses)
    assert (view.links.toarray().tolist(), view.notes) == (links, notes)

import dgl
import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
import torch

import runner.api
from runner.errors import UserError
from tests.support import finished, folder_of, read_rows, write_people


def run(*tables, **settings):
    return runner.api.run(*tables, wandb={"mode": "disabled"}, train={"epochs": 10}, **settings)


def as_networkx(edges, nodes):
    graph = nx.from_pandas_edgelist(edges)
    graph.add_nodes_from((row.pop("id"), row) for row in pl.read_csv("nodes.csv").to_dicts())
    return (graph,)


@pytest.mark.parametrize(
    "convert",
    [
        lambda edges, nodes: (edges, nodes),
        lambda edges, nodes: (edges, nodes.astype({"town": "category"}).set_index("id")),
        lambda *_: (pl.read_csv("edges.csv"), pl.read_csv("nodes.csv")),
        as_networkx,
    ],
    ids=["pandas", "indexed pandas", "polars", "networkx"],
)
def test_a_graph_in_memory_gives_the_run_of_its_files(convert):
    record = finished(f"dataset=files {write_people()} train.epochs=10 model=gat seed=3")
    result = run(*convert(pd.read_csv("edges.csv"), pd.read_csv("nodes.csv")), model="gat", seed=3)
    expected = [float(row["p_red"]) for row in read_rows(folder_of(record) / "predictions.csv")]
    assert (result.test, result.predictions["p_red"].to_list()) == (record.test, expected)


def test_embeddings_are_the_written_ones_by_id():
    result = run(
        nx.les_miserables_graph(),
        model={"name": "node2vec", "dim": 4, "walks": 1},
        task="embedding",
    )
    for name, *vector in map(dict.values, read_rows(result.folder / "embeddings.csv")):
        np.testing.assert_array_equal(result.embeddings[name], np.float32(vector))


@pytest.mark.parametrize("several", [False, True])
def test_a_dgl_graph_brings_its_types_features_labels_and_masks(several):
    users = torch.arange(30)
    graph = dgl.heterograph({("user", "buys", "item"): (users, users % 2)})
    label = torch.stack([users % 2, 1 - users % 2, users < 9], 1) if several else users % 2
    masks = {f"{part}_mask": users // 10 == i for i, part in enumerate(["train", "val", "test"])}
    graph.nodes["user"].data.update({"feat": torch.randn(30, 3), "label": label, **masks})
    result = run(graph, task="clustering", output_dir="my ${outputs} 'é'")
    assert result.folder.parent.parent.name == "my ${outputs} 'é'"
    assert result.predictions["split"].to_list() == ["train"] * 10 + ["val"] * 10 + ["test"] * 10
    assert result.predictions["label"][1] == ("0|2" if several else "1")
    assert "feat[0], feat[1], feat[2]; missing cells: 0" in "".join(result.record.notes)
    assert result.embeddings["item", "1"].shape == (64,)


@pytest.mark.parametrize(
    ("graph", "settings", "message"),
    [
        ([(0, 1)], {}, "Expected a DGL graph"),
        (nx.empty_graph(3), {}, "has no edges"),
        (nx.Graph([(1, "1")]), {}, "the same text"),
        (nx.path_graph(3), {"model": "gnc"}, "Choose from"),
        (nx.path_graph(3), {"model": "han"}, "needs metapaths"),
    ],
)
def test_a_mistake_raises(graph, settings, message):
    with pytest.raises(UserError, match=message):
        run(graph, **settings)


def test_a_regressions_predictions_are_numbers():
    graph = nx.path_graph(30)
    nx.set_node_attributes(graph, {node: node + 0.5 for node in graph}, "label")
    predictions = run(graph).predictions
    assert predictions["label"].to_list() == [node + 0.5 for node in graph]
    assert predictions["prediction"].dtype.is_float()

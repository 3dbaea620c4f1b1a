"""Many graphs, numbers and series: from published files and from users' own."""

import json
from pathlib import Path

import numpy as np
import pytest

from runner.datasets import dgcnn_text, molecules
from runner.datasets.tu import load_folder
from runner.errors import UserError
from tests.support import (
    cli,
    finished,
    folder_of,
    load_files,
    named_edges,
    plan,
    publish,
    read_rows,
    write,
)

TU = {
    "A": "1, 2\r\n2, 1\r\n3, 4\r\n",
    "graph_indicator": "\ufeff1\n1\n2\n2\n2\n\n",
    "graph_labels": "-1\n1\n",
    "graph_attributes": "0.5,7\n1.5,8\n",
    "node_labels": "3\n3\n9\n9\n3\n",
    "edge_labels": "0\n0\n4\n",
}


def write_tu(parts):
    for part, text in parts.items():
        if text is not None:
            write(f"tu/X_{part}.txt", text)


def write_shapes(folder, count, types="ab"):
    """Paths and stars, whose nodes have the same names in every graph."""
    edges, graphs = ["graph,source,target,type"], ["graph,label"]
    for graph in range(count):
        size = 5 + graph % 3
        edges += [
            f"g/{graph},{0 if graph % 2 else n - 1},{n},{types[n % len(types)]}"
            for n in range(1, size)
        ]
        graphs.append(f"g/{graph},{['path', 'star'][graph % 2]}")
    write(f"{folder}/edges.csv", "\n".join(edges))
    write(f"{folder}/graphs.csv", "\n".join(graphs))


def test_dgcnn_text_with_nested_folds():
    inner = [{"train": [1], "validation": []}]
    folds = publish({"s.json": json.dumps([{"test": [0], "model_selection": inner}]).encode()})
    source = publish({"X.txt": b"2\n2 2\n5 1 1\n7 1 0\n3 0\n5 1 2\n5 0\n7 1 0\n"})
    dataset = dgcnn_text.load(source=source, folds=folds)
    assert dataset.links("edge").nonzero()[1].tolist() == [1, 0, 4, 2]
    graph_of, _, labels, _, (fold,) = dataset.collection
    assert (graph_of.tolist(), labels.as_text(), fold.train.tolist()) == (
        [0, 0, 1, 1, 1],
        ["2", "0"],
        [1],
    )
    assert dataset.features["node"].argmax(1).tolist() == [0, 1, 0, 0, 1]


def test_molecules_keep_charges_and_orders_and_no_other_field():
    def record(elements, bonds, extra, target):
        atoms = "".join(f"{'0.0':>30} {element:<3} 0\n" for element in elements)
        table = f"\n\n\n{len(elements):3}{len(bonds):3}  0 V2000\n{atoms}{''.join(bonds)}{extra}"
        return f"{table}M  END\n> <cal>\n9\n\n> <target>\n{target}\n\n$$$$\n"

    text = record(["C"], [], "", -1.5) + record(
        ["Cl", "N"], ["  1  2  3  0\n"], "M  CHG  1   2  -1\n", 2
    )
    dataset = molecules.load(source=publish({"m.sdf": text.encode()}))
    assert dataset.features["node"].tolist() == [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, -1]]
    assert (named_edges(dataset), dataset.edge_columns) == (
        [("1", "2"), ("2", "1")],
        {"edge": ["order=3"]},
    )
    assert dataset.collection.values.tolist() == [-1.5, 2]


def test_a_tu_folder():
    write_tu(TU)
    dataset = load_folder(folder="tu", value=2)
    assert (dataset.collection.labels.as_text(), dataset.collection.values.tolist()) == (
        ["-1", "1"],
        [7, 8],
    )
    assert [flags for _, flags in named_edges(dataset, "feature")] == [[1, 0]] * 2 + [[0, 1]] * 2
    assert dataset.for_training().features["node"].shape == (5, 2)


@pytest.mark.parametrize(
    ("part", "text", "message"),
    [
        ("A", None, "no file NAME_A.txt"),
        ("A", "0, 1\n1, 0\n2, 3", "from 1 to 5"),
        ("A", "1, 2\n2, 3\n3, 4", "row 2: this edge joins two graphs"),
        ("A", "", "is empty"),
        ("graph_labels", "1", "1 rows, for 2 graphs"),
        ("node_labels", "a\nb", "must hold numbers"),
    ],
)
def test_a_broken_tu_folder_is_explained(part, text, message):
    write_tu(TU | {part: text})
    with pytest.raises(UserError, match=message):
        load_folder(folder="tu", value=1)


def test_a_tu_run_predicts_after_its_folder_is_gone():
    edges = "".join(f"{2 * g + 1}, {2 * g + 2}\n" for g in range(20))
    write_tu(
        {
            "A": edges,
            "graph_indicator": "".join(f"{g}\n" * 2 for g in range(1, 21)),
            "graph_labels": "0\n1\n" * 10,
        }
    )
    record = finished("dataset=tu dataset.folder=tu task.folds=2 train.epochs=1")
    Path("tu").rename("gone")
    assert cli(f"predict run={folder_of(record)} output=p.csv") == 0
    assert read_rows("p.csv") == read_rows(folder_of(record) / "predictions.csv")


def test_a_graph_column_keeps_like_named_nodes_apart():
    edges = (
        "Graph ID,source,target,label\n10,x,y,big\na/b,1,x,\n2,x,y,small\na,b/1,x,big\n2,y,z,small"
    )
    dataset = load_files(edges, "graph,id,type\n2,x,6\n10,x,8\n2,alone,6")
    graph_of, ids, labels, *_ = dataset.collection
    assert list(zip(ids, np.bincount(graph_of), labels.as_text(), strict=True)) == [
        ("2", 4, "small"), ("10", 2, "big"), ("a", 2, "big"), ("a/b", 2, "")
    ]  # fmt: skip
    assert (dataset.default_task, dataset.is_typed, dataset.edge_classes) == (
        "graph_classification",
        False,
        [],
    )
    assert dataset.for_training().encodings["node"].categories == {"type": ["6", "8"]}


@pytest.mark.parametrize(
    ("edges", "nodes", "graphs", "message"),
    [
        ("graph,source,target\n1,a,b", "id,age\na,3", None, "nodes.csv has no graph column"),
        ("source,target\na,b", None, "graph,label\n1,x", "edges.csv has no graph column"),
        ("graph,source,target\n1,a,b\n,a,c", None, None, "line 3, column graph is blank"),
        (
            "graph,source,target\n1,a,b",
            None,
            "graph,label\n1,x\n2,y",
            "line 3.*no edge or node belongs",
        ),
    ],
)
def test_a_broken_collection_is_explained(edges, nodes, graphs, message):
    write("graphs.csv", graphs or "")
    with pytest.raises(UserError, match=message):
        load_files(edges, nodes, graphs=graphs and "graphs.csv")


@pytest.mark.parametrize("job", ["model=mpnn train.lr=0.02", "model=gin task.readout=virtual"])
def test_a_run_on_own_graphs_labels_new_ones(job):
    write_shapes("old", 40)
    write_shapes("new", 6, types="a")
    files = "dataset=files dataset.edges=old/edges.csv dataset.graphs=old/graphs.csv"
    record = finished(f"{files} {job} task.folds=1 train.epochs=20 train.monitor=loss")
    assert (record.task, record.test["accuracy"]) == ("graph_classification", 1)
    assert cli(f"predict run={folder_of(record)} dataset.edges=new/edges.csv output=p.csv") == 0
    found = [(row["id"], row["prediction"]) for row in read_rows("p.csv")]
    assert found == [(row["graph"], row["label"]) for row in read_rows("new/graphs.csv")]


def test_labels_that_are_numbers_can_be_regressed():
    edges = "source;target\n" + "".join(f"{n};{n + 1}\n" for n in range(30))
    prices = "id;label\n30;NA\n" + "".join(f"{n};{n},5\n" for n in range(30))
    dataset = load_files(edges, prices)
    assert (dataset.default_task, dataset.labels, dataset.attributes) == (
        "node_regression",
        None,
        {},
    )
    np.testing.assert_array_equal(dataset.values, [*np.arange(30) + 0.5, np.nan])

    grades = load_files(edges, "id;label\n" + "".join(f"{n};{n % 3}\n" for n in range(31)))
    assert (grades.default_task, grades.values[:4].tolist()) == (
        "node_classification",
        [0, 1, 2, 0],
    )
    with pytest.raises(UserError, match="line 8, column label has '5,5 kg'"):
        load_files(edges, prices.replace("\n5;5,5", "\n5;5,5 kg") + "31;0,5")
    pairs = "id;label\n" + "".join(f"{n};{n},{n + 1}\n" for n in range(31))
    assert load_files(edges, pairs, label_separators=",").values is None


def test_a_series_is_lined_up_by_id_and_time():
    write("s.csv", "date,b,a,z\n2024-01-03,5,,1\n2024-01-01,1,2,1\n2024-01-02,3,NA,1\n")
    dataset = load_files("source,target\na,b\nb,c", series="s.csv")
    assert (dataset.default_task, dataset.series.times[0]) == ("forecasting", "2024-01-01")
    nan = np.nan
    np.testing.assert_array_equal(
        dataset.series.values, [[2, 1, nan, 1], [nan, 3, nan, 1], [nan, 5, nan, 1]]
    )
    assert "only in the series" in " ".join(dataset.notes)

    write("s.csv", "2,1\n9,8\n7,6\n")
    assert load_files("source,target\n1,2", series="s.csv").series.values.tolist() == [
        [8, 9],
        [6, 7],
    ]


@pytest.mark.parametrize(
    ("series", "message"),
    [
        ("time,id,value\n1,a,3", "no column is named after a node"),
        ("time,a\n1,3\n1,4", "line 3.*an earlier row has this time"),
        ("time,a\n1,3\n2,x", "line 3, column a has 'x'"),
    ],
)
def test_a_broken_series_is_explained(series, message):
    write("s.csv", series)
    with pytest.raises(UserError, match=message):
        load_files("source,target\na,b", series="s.csv")


def test_a_forecaster_continues_a_new_series():
    write("edges.csv", "source,target\na,b\n")
    for name, steps in ("old", 200), ("new", 12):
        write(f"{name}.csv", "time,a,b\n" + "".join(f"{t},{t},{-t}\n" for t in range(steps)))
    record = finished(
        "dataset=files dataset.edges=edges.csv dataset.series=old.csv model=last_value"
    )
    for settings, last in ("", 199), ("dataset.series=new.csv", 11):
        assert cli(f"predict run={folder_of(record)} {settings} output={last}.csv") == 0
        assert [float(row["step_2"]) for row in read_rows(f"{last}.csv")] == pytest.approx(
            [last, -last]
        )


@pytest.mark.real_data
@pytest.mark.parametrize(
    ("name", "graphs", "nodes", "edges", "folds"),
    [
        ("mutag", 188, 3371, 3721, 0),
        ("ptc", 344, 8792, 8931, 0),
        ("proteins", 1113, 43471, 81044, 10),
        ("imdb_binary", 1000, 19773, 96531, 10),
        ("nci1", 4110, 122747, 132753, 10),
        ("enzymes", 600, 19580, 37282, 10),
        ("esol", 1128, 14991, 15428, 0),
        ("freesolv", 643, 11633, 11417, 0),
        ("cora_ml", 0, 2995, 8158, 0),
        ("cora_ml dataset.largest_component=true", 0, 2810, 7981, 0),
        ("chameleon", 0, 2277, 31371, 0),
        ("los_loop", 0, 207, 1313, 0),
    ],
)
def test_real_datasets_have_their_published_sizes(name, graphs, nodes, edges, folds):
    dataset = plan(f"dataset={name}").load_dataset()
    many = dataset.collection
    assert (dataset.graph.num_nodes(), dataset.graph.num_edges()) == (nodes, 2 * edges)
    assert ((len(many.ids), len(many.folds)) if many else (0, 0)) == (graphs, folds)

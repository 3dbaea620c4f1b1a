"""What the rows of a user's tables mean."""

import numpy as np
import pytest
import scipy.sparse as sp

from runner.datasets.metapaths import metapath_graph
from runner.errors import UserError
from tests.support import load_files, named_edges, write

CHAIN = "source,target\na,b\nb,c\nc,d\n"
MESSY = "source,target,weight\na,b,1\na,b,2\nb,a,5\nb,c,4\nc,c,9\nc,d,0\n"


@pytest.mark.parametrize(
    ("directed", "weights", "summary"),
    [
        (False, {"ab": 4, "ba": 4, "bc": 4, "cb": 4}, "2 undirected edges"),
        (True, {"ab": 3, "ba": 5, "bc": 4}, "3 directed edges"),
    ],
)
def test_repeats_add_up_and_two_directions_average(directed, weights, summary):
    dataset = load_files(MESSY, directed=directed)
    assert {"".join(pair): w for pair, w in named_edges(dataset, "weight")} == weights
    assert dataset.notes[1] == (
        f"4 nodes and {summary}; rows of weight 0 dropped: 1; self-loops dropped: 1; repeated "
        f"edges merged: 1{'; edges listed in both directions merged: 1' * (not directed)}."
    )


def test_the_order_of_rows_does_not_matter():
    header, *rows = ["source,target", "10,9", "b,10", "9,a", "a,b"]
    first, second = (load_files("\n".join([header, *order])) for order in (rows, rows[::-1]))
    assert first.target_ids == second.target_ids == ["9", "10", "a", "b"]
    assert np.array_equal(first.graph.edges(), second.graph.edges())


def test_each_role_is_taken_by_name_or_by_setting():
    content = "Rating,to,from,when,LABEL,km,note\n-3,b,a,2,bad,7,x\n+,b,a,1,ok,,y\n"
    dataset = load_files(content, directed=True, columns={"sign": "rating", "time": "when"})
    data = dataset.graph.edata
    assert named_edges(dataset) == [("a", "b")] * 2
    assert (data["time"].tolist(), data["sign"].tolist()) == ([1, 2], [1, -1])
    assert [dataset.edge_classes[index] for index in data["label"]] == ["ok", "bad"]
    np.testing.assert_equal(data["feature"].numpy(), [[np.nan], [7]])


def test_without_a_header_columns_are_named_by_number():
    dataset = load_files("1 2 5\n", "1 x\n2 y\n", columns={"weight": 3, "label": 2})
    assert (named_edges(dataset, "weight")[0], dataset.labels.as_text()) == (
        (("1", "2"), 5),
        ["x", "y"],
    )


def test_nodes_in_only_one_file_are_kept_and_counted():
    dataset = load_files(CHAIN, "id,label,x\nz,NA,1\nb,,2\na,EU,3\n")
    assert dataset.labels.as_text() == ["EU", "", "", "", "NA"]
    assert dataset.attributes["node"]["x"].to_list() == [3, 2, None, None, 1]
    notes = "\n".join(dataset.notes)
    for part in "or features: 2 (c, d)", "without edges: 1 (z)", "missing cells: 2":
        assert part in notes


def test_several_labels_come_from_separators_or_repeated_rows():
    dataset = load_files(CHAIN, "id,label\na,x | y\nb,y;z\nc,x\nc,z\nd,\n")
    assert dataset.labels.as_text() == ["x|y", "y|z", "x|z", ""]


def test_a_split_column_gives_the_split_of_the_labelled_nodes():
    nodes = "id,label,split\na,x,Train\nb,y,validation\nc,x,test\nd,,test\ne,y,\n"
    assert [part.tolist() for part in load_files(CHAIN, nodes).split] == [[0], [1], [2]]
    carved = load_files(CHAIN, nodes.replace("validation", "train")).split
    assert sorted([*carved.train, *carved.val]) == [0, 1]
    assert load_files(CHAIN, nodes.replace("x,test", ",test")).split is None


def test_a_label_a_split_or_an_index_is_never_a_feature():
    nodes = ",id,label,split,group,fold,x\n0,a,1,1,p,train,5\n1,b,0,2,q,test,6\n"
    dataset = load_files(CHAIN, nodes, columns={"label": "group", "split": "fold"})
    assert dataset.attributes["node"].columns == ["x"]


def test_features_take_their_statistics_from_the_training_rows_alone():
    nodes = "id,age,flag,town,zip\na,10,1,Rome,1\nb,30,0,Oslo,1\nc,,1,,1\nd,1000,1,Lima,2\n"
    dataset = load_files(CHAIN, nodes, categories=["zip"]).for_training(np.arange(3))
    assert sp.csr_array(dataset.features["node"]).toarray().tolist() == [
        # age, flag, age is missing, Oslo, Rome, zip 1
        [-1, 1, 0, 0, 1, 1],
        [1, 0, 0, 1, 0, 1],
        [0, 1, 1, 0, 0, 1],
        [98, 1, 0, 0, 0, 0],
    ]


def test_a_columns_name_is_never_a_pattern():
    dataset = load_files(CHAIN, "id,*,^a$,(line)\na,1,2,3\n")
    assert dataset.attributes["node"].row(0) == (1, 2, 3)


def test_a_column_of_names_is_neither_features_nor_classes():
    rows = "".join(f"{node},name {node}\n" for node in ["a", *range(30)])
    assert not load_files(CHAIN, f"id,name\n{rows}").attributes
    with pytest.raises(UserError, match="too many for classes"):
        load_files(CHAIN, f"id,label\n{rows}")


def test_bipartite_keeps_user_1_and_item_1_apart():
    dataset = load_files("userId,item_id,weight\n1,1,5\n2,1,3\n", "id,age\n2,9\n", bipartite=True)
    assert (dataset.ids, dataset.target) == ({"item": ["1"], "user": ["1", "2"]}, "user")
    assert named_edges(dataset, "weight", "item-user") == [(("1", "1"), 5), (("1", "2"), 3)]
    assert dataset.attributes["user"]["age"].to_list() == [None, 9]


PAPERS = (
    "id,type,label,year\nann,author,x,\nbo,author,y,\np,paper,,2020\nq,paper,,2021\nv,venue,,\n"
)


def test_types_come_from_columns_and_metapaths_from_the_schema():
    dataset = load_files("source,target\nann,p\nq,bo\np,v\nq,v\np,q\n", PAPERS)
    assert (dataset.target, list(dataset.attributes)) == ("author", ["paper"])
    assert named_edges(dataset, relation="author-paper") == [("ann", "p"), ("bo", "q")]
    reach = {name: metapath_graph(dataset, name).links.nnz for name in dataset.metapaths}
    assert reach == {"author-paper-author": 2, "author-paper-venue-paper-author": 4}


def test_one_file_for_each_relation_gives_the_graph_of_type_columns():
    write("w.csv", "src,dst\n1,1\n2,1\n")
    write("c.csv", "src,dst\n1,2\n")
    edges = {
        "writes": {"path": "w.csv", "source": "author", "target": "paper"},
        "cites": {"path": "c.csv", "source": "paper", "target": "paper"},
    }
    columns = """src,dst,type,src_type,dst_type
        1,1,writes,author,paper
        2,1,writes,author,paper
        1,2,cites,paper,paper"""
    for dataset in load_files(None, edges=edges, directed=True), load_files(columns, directed=True):
        assert {name: named_edges(dataset, relation=name) for name in dataset.graph.etypes} == {
            "writes": [("1", "1"), ("2", "1")],
            "writes-reversed": [("1", "1"), ("1", "2")],
            "cites": [("1", "2")],
        }
    assert load_files(None, edges=["w.csv", "c.csv"]).metapaths == {"c": ["c"], "w": ["w"]}


@pytest.mark.parametrize(
    ("edges", "nodes", "settings", "message"),
    [
        (None, None, {}, "add dataset.edges=PATH"),
        (None, None, {"edges": "nowhere.csv"}, "no file .*nowhere.csv"),
        (MESSY, None, {"columns": {"time": "wieght"}}, "Did you mean weight"),
        (CHAIN, None, {"target": "user"}, "no node type user"),
        ("src,dst,sign\na,b,1\nb,a,-1\n", None, {}, "line 3, column sign .*dataset.directed=true"),
        (CHAIN, "id,x\na,1\nb,2\na,3\n", {}, "line 4, column x has '3': an earlier row"),
        (CHAIN, "id,x\na,1\nb,2\nc,n.a\n", {}, "line 4, column x has 'n.a': not a number"),
        (CHAIN, "id,x\na,1\nb,2\nc,3\nd,4\ne,.5\nTotal,10.5\n", {}, "line 7 holds the sums"),
        (CHAIN, "id,split\na,tset\n", {}, "line 2, column split has 'tset'"),
        (CHAIN, "id,x\nA,1\n", {}, "No listed node has an edge"),
        ("src,dst\nann,zed\n", PAPERS, {}, "line 2, column dst has 'zed': no node has this id"),
        ("src,dst\nann,p\n", PAPERS + "p,venue,,\n", {}, "Add a target_type column"),
        ("src,dst\nann,p\n", PAPERS + "r,paper,z,\n", {}, "Choose with dataset.target"),
    ],
)
def test_a_contradiction_is_explained(edges, nodes, settings, message):
    with pytest.raises(UserError, match=message):
        load_files(edges, nodes, **settings)

"""Each reader on small files made here, with the traps of the real ones."""

import io
import os
import pickle
import zipfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp
from scipy.io import savemat

from runner.datasets import csr_archive, dblp, edge_list, han_mat, network_mat, planetoid
from runner.datasets.pickles import load_pickle
from runner.errors import UserError
from tests.support import named_edges, publish


def old_pickle(value):
    """With the module names of the NumPy and SciPy that wrote the real files."""
    stream = pickle.dumps(value, protocol=3)
    for new, old in (
        (b"numpy._core", b"numpy.core"),
        (b"._csr", b".csr"),
        (b"builtins", b"__builtin__"),
    ):
        stream = stream.replace(new, old)
    return stream


@pytest.mark.parametrize("normalize", [False, True])
def test_planetoid_places_test_rows_and_leaves_gaps_unlabelled(normalize, monkeypatch):
    monkeypatch.setattr(planetoid, "_VALIDATION_NODES", 1)
    parts = {
        "allx": sp.csr_matrix(np.float32([[1, 1], [0, 2]])),
        "ally": np.array([[1, 0], [0, 1]]),
        "tx": sp.csr_matrix(np.float32([[4, 0], [1, 3]])),
        "ty": np.array([[0, 1], [1, 0]]),
        "y": np.array([[1, 0]]),
        "graph": defaultdict(list, {0: [1, 1, 0], 1: [0], 2: [3], 3: [2], 4: []}),
    }
    files = {f"ind.toy.{name}": old_pickle(part) for name, part in parts.items()}
    source = publish(files | {"ind.toy.test.index": b"4\n2\n"})
    dataset = planetoid.load(source=source, normalize=normalize)

    rows = np.array([[1, 1], [0, 2], [1, 3], [0, 0], [4, 0]])
    expected = rows / np.array([[2], [2], [4], [1], [4]]) if normalize else rows
    np.testing.assert_allclose(dataset.features["node"].toarray(), expected)
    assert dataset.labels.classes.tolist() == [0, 1, 0, -1, 1]
    assert [part.tolist() for part in dataset.split] == [[0], [1], [2, 4]]
    assert [end.tolist() for end in dataset.graph.edges()] == [[0, 1, 2, 3], [1, 0, 3, 2]]


def test_a_pickle_cannot_run_code():
    class Trap:
        def __reduce__(self):
            return os.mkdir, ("sprung",)

    Path("trap").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(UserError, match="mkdir"):
        load_pickle(Path("trap"))
    assert not Path("sprung").exists()


@pytest.mark.parametrize("zipped", [False, True])
def test_matlab_files_are_read_once_and_zero_rows_are_unlabelled(zipped, monkeypatch):
    content = io.BytesIO()
    variables = {
        "MAM": np.uint8([[1, 1, 0, 0], [1, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]),
        "feature": np.eye(4),
        "label": np.array([[0, 1], [1, 0], [0, 0], [0, 1]]),
        "train_idx": [[0]],
        "val_idx": [[3]],
        "test_idx": [[1]],
    }
    savemat(content, variables)
    if zipped:
        mat, content = content.getvalue(), io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            archive.writestr("data.mat", mat)
    source = publish({"toy.zip" if zipped else "toy.mat": content.getvalue()})

    for _ in range(2):
        dataset = han_mat.load(
            source=source, node_type="movie", relations={"cast": "MAM"}, metapaths={"M": ["cast"]}
        )
        np.testing.assert_array_equal(dataset.links("cast").toarray(), variables["MAM"])
        assert dataset.labels.classes.tolist() == [1, 0, -1, 1]
        assert [part.tolist() for part in dataset.split] == [[0], [3], [1]]
        monkeypatch.setattr(han_mat, "loadmat", None)


def test_dblp_is_cut_to_labelled_authors_and_split_in_file_order(monkeypatch):
    for name in "_TRAIN_PER_AREA", "_VAL_PER_AREA", "_RARE_WORD_COUNT":
        monkeypatch.setattr(dblp, name, 1)
    files = {
        "author_label": "30\t0\tC\n4\t0\tA\n100\t0\tD\n7\t2\tB\n",
        "paper_author": "7\t30\n7\t99\n8\t4\n8\t7\n9\t99\n10\t100\n",
        "paper_conf": "7\t1\n8\t1\n9\t2\n10\t3",
        "paper_term": "7\t1\n7\t2\n8\t2\n9\t3\n",
        "term": "1\tthe\n2\tnull\n3\tgraph\n",
        "paper": '7\t"The Tree of the Tree\n8\tCaf\xe9\x85 graph-data\n9\tGraph\n10\tData\n',
    }
    source = publish({f"{name}.txt": text.encode("latin-1") for name, text in files.items()})
    dataset = dblp.load(source=source, metapaths={})

    assert dataset.ids == {
        "author": ["4", "7", "30", "100"],
        "paper": ["7", "8", "10"],
        "venue": ["1", "3"],
        "term": ["2"],
    }
    assert dataset.features["author"].toarray().tolist() == [[1, 0], [1, 0], [0, 1], [1, 0]]
    assert dataset.labels.classes.tolist() == [0, 2, 0, 0]
    assert [part.tolist() for part in dataset.split] == [[1, 2], [0], [3]]


@pytest.mark.parametrize("directed", [False, True])
def test_an_edge_list_keeps_its_ids_and_its_labelled_nodes_without_edges(directed):
    source = publish({"e": b"30 100\n30 100\n7 30\n", "l": b"node label\n100 5\n8 2\n30 2\n"})
    data = edge_list.load(source=source, edges="e", labels="l", headed=["l"], directed=directed)
    assert (data.target_ids, data.labels.as_text()) == (
        ["7", "8", "30", "100"],
        ["", "2", "2", "5"],
    )
    arcs = [[0, 2], [2, 3]] if directed else [[0, 2], [2, 0], [2, 3], [3, 2]]
    assert np.transpose(data.graph.edges()).tolist() == arcs


@pytest.mark.parametrize("weight", [1, 2.5])
def test_a_network_mat_has_several_labels_and_weights_only_if_they_differ_from_one(weight):
    network, file = np.array([[0, weight, 0], [weight, 0, 1], [0, 1, 0.0]]), io.BytesIO()
    group = sp.csc_array([[1.0, 1], [0, 1], [1, 0]])
    savemat(file, {"network": sp.csc_array(network), "group": group})
    data = network_mat.load(source=publish({"g.mat": file.getvalue()}))
    assert (data.labels.as_text(), data.is_weighted) == (["0|1", "1", "0"], weight != 1)
    assert (data.between("node", "node", weighted=True).toarray() == network).all()


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


@pytest.mark.parametrize("joint", ["_", "_matrix."])
def test_an_archive_keeps_its_split_and_ids_within_its_largest_component(joint):
    links = sp.csr_array(([1, 1, 1], ([1, 3, 3], [2, 2, 3])), (4, 4))
    counts = sp.csr_array([[9, 9], [3, 1], [0, 2], [0, 0]])
    parts = {
        name + joint + key: getattr(matrix, key)
        for name, matrix in {"adj": links, "attr": counts}.items()
        for key in ("data", "indices", "indptr", "shape")
    }
    dataset = csr_archive.load(
        source=publish({"g.npz": npz(**parts, labels=[7, 5, 5, 7], names=[{"a": "pickle"}])}),
        split=publish({"split.npz": npz(train=[3, 0], valid=[1], test=[2])}),
        normalize=True,
        largest_component=True,
        binary=True,
    )
    assert named_edges(dataset) == [("1", "2"), ("2", "1"), ("2", "3"), ("3", "2")]
    assert dataset.features["node"].toarray().tolist() == [[0.5, 0.5], [0, 1], [0, 0]]
    assert [part.tolist() for part in dataset.split] == [[2], [0], [1]]
    assert dataset.labels.as_text() == ["5", "5", "7"]

"""The readers of typed, multiplex and bipartite sources, on small files in their formats."""

import gzip
import io
import pickle
import zipfile

import numpy as np
import pytest
import scipy.sparse as sp

from runner.datasets import aifb, bine_text, gatne_text, gtn_zip
from runner.errors import IncompatibleError
from tests.support import named_edges, plan, publish, train


def test_gtns_pickles_become_typed_nodes():
    def matrix(*pairs):
        return sp.csr_matrix((np.ones(len(pairs)), np.transpose(pairs)), (6, 6))

    wrote, held = matrix((3, 0), (3, 1), (4, 2)), matrix((3, 5), (4, 5))
    contents = {
        "edges": [wrote, wrote.T, held, held.T],
        "node_features": np.arange(12).reshape(6, 2),
        "labels": [[[2, 1]], np.array([[0, 0]]), [[1, 1]]],
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in contents.items():
            # The names that these classes had when the files were made.
            old = pickle.dumps(content, 3).replace(b"._core", b".core").replace(b"._cs", b".cs")
            archive.writestr(f"{name}.pkl", old)
    source, nodes = publish({"a.zip": packed.getvalue()}), {"author": 3, "paper": 2, "venue": 1}
    dataset = gtn_zip.load(source=source, nodes=nodes, centre="paper", metapaths={})
    assert dataset.links("author-paper").toarray().tolist() == [[1, 0], [1, 0], [0, 1]]
    assert dataset.features["paper"].toarray().tolist() == [[6, 7], [8, 9]]
    assert dataset.labels.classes.tolist() == [0, 1, 1]
    assert np.ravel(dataset.split).tolist() == [2, 0, 1]


def test_gatnes_protocol_trains_on_the_published_edges_even_where_they_leak():
    files = {
        "train.txt": b"1 10 20\n1 20 300\n2 10 300\n1 40 20\n",
        "valid.txt": b"1 10 40 1\n1 40 300 0\n",
        "test.txt": b"1 20 10 1\n1 10 300 0\n",
        "feature.txt": b"5 1\n300 3\n5 9\n10 1\n40 4\n20 2\n",
    }
    dataset = gatne_text.load(source=publish(files))
    assert dataset.ids["node"] == ["10", "20", "40", "300"]
    assert dataset.features["node"].ravel().tolist() == [1, 2, 4, 3]
    assert ("40", "10") in named_edges(dataset, relation="type1")
    task = plan("task=link_prediction task.protocol=gatne").make_task(dataset, 0)
    assert task.training_data.edge_split is None
    assert [task.training_data.links("type1")[0, other] for other in (1, 2)] == [True, False]
    assert np.hstack(task.test["type1"]).T.tolist() == [[1, 0], [0, 3]]
    assert task.notes == ["Not scored, for lack of links: type2."]


def test_bines_protocol_ranks_the_test_files_items_against_the_heaviest():
    files = {
        "train": b"u1\ti1\t1\nu2\ti1\t1\nu3\ti1\t1\nu2\ti2\t2\nu3\ti2\t1\nu1\ti3\t1\n",
        "test": b"u1\ti2\t5\nu1\ti4\t1\nu2\ti3\t1\nu2\ti4\t7\n",
    }
    dataset = bine_text.load(
        source=publish(files), types=["user", "item"], ratings=list(files), cases=[], metapaths={}
    )
    outcome = train(
        "task=recommendation task.protocol=bine task.k=1 model=popularity", dataset
    ).outcome
    # Both are offered i2, as i1 is not in the test file, although u2 has it already.
    assert (outcome.val, outcome.test["recall_at_1"]) == ({}, 0.5)
    with pytest.raises(IncompatibleError, match="no non-links"):
        train("task=link_prediction task.protocol=bine", dataset)


def test_aifbs_literals_keep_their_spaces_and_its_test_people_stay_apart():
    people = [f"http://x/p{n}" for n in range(7)]
    triples = "".join(f'<{p}> <http://x/o#name> "A . B" .\n' for p in people)
    triples += "<http://x/p0> <http://y/name> _:blank .\n<http://x/p0> <http://z/name> _:blank .\n"
    rows = [f"{p}\t1.0\thttp://x/g{n % 2}\n" for n, p in enumerate(people)]
    lists = [("person\tid\tlabel\n" + "".join(part)).encode() for part in (rows[:5], rows[5:])]
    files = {"a.nt.gz": gzip.compress(triples.encode()), "train": lists[0], "test": lists[1]}
    dataset = aifb.load(source=publish(files))
    assert named_edges(dataset, relation="name") == [(p, '"A . B"') for p in people]
    assert list(dataset.edge_types) == ["name", "name'", "name''"]
    parts = [[dataset.ids["node"][n][-1] for n in part] for part in dataset.split]
    assert parts == [["0", "1", "2", "3"], ["4"], ["5", "6"]]

from pathlib import Path

import networkx as nx
import numpy as np
import pytest
import torch

from runner.errors import UserError
from runner.tasks import exports
from tests.support import finished, folder_of, plain, read_rows, train

ALL_FORMATS = "task=embedding task.formats=[csv,npz,word2vec]"


def written(trained):
    for name, write in trained.outcome.files.items():
        write(Path(name))


def csv_vectors(rows):
    return np.float32([[x for key, x in row.items() if key.startswith("dim_")] for row in rows])


def word_vectors(path):
    sizes, *lines = Path(path).read_text("utf-8").splitlines()
    words = {word: np.float32(numbers) for word, *numbers in (x.split(" ") for x in lines)}
    assert {f"{len(lines)} {len(vector)}" for vector in words.values()} == {sizes}
    return words


def test_every_format_holds_the_exact_vectors_under_the_exact_ids(monkeypatch):
    monkeypatch.setattr(exports, "_ROWS_PER_BLOCK", 2)
    ids = ["007", "7", 'a,"b"', "Zoë", "北京"]
    trained = train(f"model=node2vec {ALL_FORMATS}", plain(nx.cycle_graph(5), ids={"node": ids}))
    written(trained)
    rows, stored = read_rows("embeddings.csv"), np.load("embeddings.npz")
    words = word_vectors("embeddings.txt")
    assert [row["id"] for row in rows] == stored["id"].tolist() == list(words) == ids
    for vectors in csv_vectors(rows), stored["embeddings"], list(words.values()):
        np.testing.assert_array_equal(vectors, trained.model(trained.view))


def test_word2vec_refuses_an_id_with_a_space_before_training():
    with pytest.raises(UserError, match="'New York'"):
        train(ALL_FORMATS, plain(nx.path_graph(2), ids={"node": ["Rome", "New York"]}))


def test_a_typed_graphs_rows_say_their_type_and_equal_the_stored_weights():
    folder = folder_of(finished(f"model=deepwalk model.dim=5 dataset=academic {ALL_FORMATS}"))
    rows = read_rows(folder / "embeddings.csv")
    assert [(row["type"], row["id"]) for row in rows[299:301]] == [
        ("author", "299"),
        ("institute", "0"),
    ]
    weights = torch.load(folder / "weights.pt", weights_only=True)
    np.testing.assert_array_equal(csv_vectors(rows), weights["encoder.vectors"])
    words = word_vectors(folder / "embeddings.txt")
    np.testing.assert_array_equal(words["institute:0"], weights["encoder.vectors"][300])


def test_an_encoder_embeds_without_labels():
    written(train("model=gcn task=embedding", plain(nx.barbell_graph(8, 0))))
    vectors = csv_vectors(read_rows("embeddings.csv"))
    gaps = np.linalg.norm(vectors - vectors[0], axis=1)
    assert gaps[:8].max() < gaps[8:].min()

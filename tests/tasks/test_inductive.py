"""With task.inductive, training does not depend on the validation and test nodes."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from runner.catalogue import Catalogue
from runner.datasets.dataset import NODE
from runner.errors import IncompatibleError
from runner.restore import Restored
from tests.support import finished, folder_of, plan, read_rows, train

GRAPH = "dataset=planted dataset.nodes=200 dataset.features=8 dataset.mixing=0.1"


def scrambled(dataset, nodes):
    """These nodes get other features, and lose half their edges."""
    features = dataset.features[NODE].copy()
    features[nodes] = 5 - features[nodes]
    edges = np.stack(dataset.graph.edges())
    some = edges[:, np.isin(edges[0], nodes)][:, ::2]
    return replace(dataset.without_pairs(NODE, NODE, some), features={NODE: features})


@pytest.mark.parametrize(
    "model", ["gcn model.norm=batch", "graphsage train.batch_size=32", "rgcn", "gae"]
)
def test_held_out_nodes_leave_no_trace_in_the_weights(model):
    def weights(data, more):
        return train(f"{GRAPH} model={model} {more}", data).weights

    def same(first, second):
        return all(torch.equal(first[name], second[name]) for name in first)

    dataset = plan(GRAPH).load_dataset()
    _, val, test = plan(GRAPH).make_task(dataset, 0).split
    # Validation picks the epoch, so its nodes can only be ruled out when there is one.
    for nodes, more in (test, "train.epochs=8"), (val, "train.epochs=1"):
        changed = scrambled(dataset, nodes)
        assert same(*(weights(d, f"{more} task.inductive=true") for d in (dataset, changed)))
        assert not same(*(weights(d, more) for d in (dataset, changed)))


@pytest.mark.parametrize(
    "overrides",
    [
        f"{GRAPH} model=graphsage",
        f"{GRAPH} model=gae train.probe_each_epoch=true",
        "dataset=academic model=han",
        "dataset=academic model=rgcn train.batch_size=64",
    ],
)
def test_unseen_nodes_are_predicted_from_the_whole_graph(overrides):
    record = finished(f"{overrides} task.inductive=true train.epochs=25")
    assert (record.test["accuracy"] > 0.75, "inductive" in record.protocol) == (True, True)
    rows = read_rows(folder_of(record) / "predictions.csv")
    assert len(rows) == plan(overrides).load_dataset().target_count
    assert Restored.of(folder_of(record), Catalogue()).outcome.test == record.test


def test_a_model_without_features_is_refused():
    with pytest.raises(IncompatibleError, match="cannot be inductive"):
        train(f"{GRAPH} model=deepwalk task.inductive=true", plan(GRAPH).load_dataset())

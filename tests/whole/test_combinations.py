"""Every model, in every task, on every kind of graph: it trains, or it is refused beforehand."""

from functools import cache

import pytest

from runner.catalogue import Catalogue
from runner.errors import IncompatibleError
from runner.models.contracts import Encoder, KernelFitted, SelfSupervised
from runner.models.views.build import READINGS
from runner.settings import locate
from tests.support import MODELS, plan
from tests.whole.cells import TASKS, joined, scores_of, small

KINDS = {
    "planted": "nodes=40 degree=6 classes=2 features=4",
    "academic": "authors=24",
    "bipartite": "users=24 items=20 degree=4 groups=2",
    "multiplex": "nodes=40 degree=6 groups=2 edge_types=2",
    "signed": "nodes=40 degree=8",
    "temporal": "nodes=30 snapshots=3 degree=6 groups=2",
    "attributed": "nodes=40",
    "necklaces": "graphs=20",
    "influence": "nodes=40",
    "ripples": "nodes=10 steps=160",
}
_OF_WHOLE_GRAPHS = "graph_classification", "graph_regression"


@cache
def posed():
    """Each task on each kind of graph that it takes."""
    found = {}
    for name, sizes in KINDS.items():
        dataset = plan(f"dataset={name} dataset.{sizes.replace(' ', ' dataset.')}").load_dataset()
        for task in TASKS:
            more = " task.clusters=2" * (task == "clustering")
            try:
                found[name, task] = plan(f"task={task}{more}").make_task(dataset, 0)
            except IncompatibleError as error:
                assert str(error).endswith(".")  # noqa: PT017
    return found


def test_every_task_and_every_embedded_kind_is_walked():
    options = Catalogue().options("dataset")
    embedded = {name for name, data in options.items() if ".embedded" in data["_target_"]}
    assert {name for name, _ in posed()} == embedded - {"karate"}
    assert {task for _, task in posed()} == set(TASKS)


def must_train(model, task_name, data):
    """By its declaration. Others may still be refused, as a view can lack a task's nodes."""
    reads, kind = MODELS[model]["about"]["reads"], locate("model", MODELS[model]["_target_"])
    if READINGS[reads].lacks(data) or task_name == "forecasting":
        return False
    if issubclass(kind, Encoder):
        has_links = data.closed_metapaths or data.between(data.target, data.target).nnz
        fits_batches = reads in ("graph", "edges", "features") or task_name not in _OF_WHOLE_GRAPHS
        return bool(has_links and fits_batches)
    return issubclass(kind, SelfSupervised | KernelFitted) and "metapath" not in reads


@pytest.mark.parametrize("model", MODELS)
def test_each_cell_trains_or_is_refused_with_a_reason(model):
    trained = 0
    for (dataset, task_name), task in posed().items():
        print(dataset, task_name)  # names the cell that fails
        try:
            ready = joined(model, task_name, task, more=small(model))
        except IncompatibleError as error:
            assert not must_train(model, task_name, task.training_data), error  # noqa: PT017
            continue
        assert not READINGS[MODELS[model]["about"]["reads"]].lacks(task.training_data)
        assert scores_of(*ready) or task_name == "embedding"
        trained += 1
    assert trained

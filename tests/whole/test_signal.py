"""Every model finds what is planted in a graph of its kind, and nothing where nothing is."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from runner.datasets.targets import Labels
from tests.support import MODELS, plan
from tests.whole.cells import joined, scores_of

_NODES = "node_classification task.split=[0.35,0.1]"
_LINKS = "link_prediction task.split=[0.7,0.05]"
_PLANTED = "planted dataset.nodes=400 dataset.classes=2 dataset.degree=10 dataset.mixing=0.1"
_ONE_TYPE = "multiplex dataset.edge_types=1"
_DRIFTING = "ripples dataset.nodes=11"
# For what a model reads, or for its name: a dataset, a task, and the score with its chance level.
HOMES = {
    "graph links edges features": (f"{_PLANTED} dataset.features=4", _NODES, "accuracy", 1 / 2),
    "struc2vec": (_PLANTED, _NODES, "accuracy", 1 / 2),
    "metapaths metapath_links relations": ("academic", _NODES, "accuracy", 1 / 3),
    "edge_features": ("attributed dataset.nodes=600", _NODES, "accuracy", 1 / 2),
    "relation_links": ("multiplex dataset.edge_types=2", _LINKS, "auc", 1 / 2),
    "common_neighbours adamic_adar": (_ONE_TYPE, _LINKS, "auc", 1 / 2),
    "degree_product popularity": (_PLANTED, _LINKS, "auc", 1 / 2),
    "bipartite_links": ("bipartite", _LINKS, "auc", 1 / 2),
    "signs": ("signed", "sign_prediction", "auc", 1 / 2),
    "snapshots snapshot_links": ("temporal dataset.snapshots=4", "link_prediction", "auc", 1 / 2),
    "past_counts": ("temporal dataset.nodes=100", "link_prediction", "auc", 1 / 2),
    "last_value": (_DRIFTING, "forecasting", "r2", 0),
    "diffpool dgcnn": (
        "necklaces dataset.graphs=300",
        "graph_classification task.folds=2",
        "accuracy",
        1 / 2,
    ),
    "series": ("ripples dataset.nodes=10", "forecasting", "r2", 0),
}
_EPOCHS = {
    "series": 3,
    "snapshots": 2,
    "relation_links": 2,
    "gatne_inductive": 1,
    "diffpool": 12,
    "dgcnn": 12,
}
_MARGIN = 0.12  # three standard errors of the smallest test set


def looked_up(table, model, default=None):
    by_word = {word: value for words, value in table.items() for word in words.split()}
    return by_word.get(model, by_word.get(MODELS[model]["about"]["reads"], default))


def without_signal(name, dataset, task):
    rng = np.random.default_rng(0)

    def shuffled(labels):
        return labels._replace(classes=rng.permutation(labels.classes))

    if dataset.series:
        noise = rng.standard_normal(dataset.series.values.shape)
        return replace(dataset, series=dataset.series._replace(values=noise))
    if many := dataset.collection:
        return replace(dataset, collection=many._replace(labels=shuffled(many.labels)))
    if task == _NODES:
        return replace(dataset, labels=shuffled(dataset.labels))
    # A planted graph's degrees would still be a signal.
    return plan(
        f"dataset={_ONE_TYPE if name == _PLANTED else name} dataset.mixing=1"
    ).load_dataset()


@cache
def posed(name, task, has_signal):
    dataset = plan(f"dataset={name}").load_dataset()
    if (name, task) == (_PLANTED, _NODES):  # for struc2vec: a node's role, not its community
        degrees = dataset.graph.in_degrees().numpy()
        dataset = replace(
            dataset, labels=Labels(degrees.argsort().argsort() // 200, ["few", "many"])
        )
    if name == _DRIFTING:
        values = np.cumsum(dataset.series.values - dataset.series.values.mean(), axis=0)
        dataset = replace(dataset, series=dataset.series._replace(values=values))
    dataset = dataset if has_signal else without_signal(name, dataset, task)
    return plan(f"task={task}").make_task(dataset, 0)


def lead_over_chance(model, has_signal):
    name, task, metric, chance = looked_up(HOMES, model)
    epochs = min(plan(f"model={model}").settings.train.epochs, looked_up(_EPOCHS, model, 40))
    quick = "model.walk_length=20" if MODELS[model].get("walk_length", 0) > 20 else ""
    ready = joined(model, task.split()[0], posed(name, task, has_signal), epochs, quick)
    return scores_of(*ready)[metric] - chance


@pytest.mark.parametrize("model", MODELS)
def test_a_model_beats_chance_only_where_there_is_a_signal(model):
    planted, none = lead_over_chance(model, True), lead_over_chance(model, False)
    assert none < _MARGIN < planted

"""In every task, other answers for what is held out leave the trained weights bit for bit."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from runner.datasets.dataset import EDGE_LABEL, SIGN, TIME, Examples
from runner.datasets.targets import Split
from runner.tasks import edge_classification
from runner.tasks.link_split import pair_space
from tests.support import plan, train
from tests.whole.cells import TASKS, small


def thirds(count):
    return Split(*np.array_split(np.random.default_rng(0).permutation(count), 3))


def with_answers(owner, rows):
    """The class or the number of these nodes or graphs changes."""
    changed, rows = {}, rows[1:]  # not all, or classes would only swap their names
    if owner.labels:
        classes = owner.labels.classes.copy()
        classes[rows] = (classes[rows] + 1) % len(owner.labels.names)
        changed["labels"] = owner.labels._replace(classes=classes)
    if owner.values is not None:
        changed["values"] = owner.values + 100 * np.isin(np.arange(len(owner.values)), rows)
    return changed


def nodes(dataset, make_task, part):
    dataset = replace(dataset, split=thirds(dataset.target_count))
    return dataset, replace(dataset, **with_answers(dataset, getattr(dataset.split, part)))


def graphs(dataset, make_task, part):
    split = thirds(len(dataset.collection.ids))
    many = dataset.collection._replace(folds=[split])
    changed = many._replace(**with_answers(many, getattr(split, part)))
    return replace(dataset, collection=many), replace(dataset, collection=changed)


def steps(dataset, make_task, part):
    values = dataset.series.values.copy()
    count = len(values)
    values[round(count * (0.7 if part == "val" else 0.8)) :] += 100
    return dataset, replace(dataset, series=dataset.series._replace(values=values))


def with_edge_data(dataset, name, rows, change):
    graph = dataset.graph.local_var()
    values = graph.edata[name].clone()
    values[rows] = change(values[rows])
    graph.edata[name] = values
    return replace(dataset, graph=graph)


def held_out_edges(dataset, examples):
    pairs = {tuple(pair) for pair in np.hstack(examples).T.tolist()}
    return torch.tensor([(u, v) in pairs for u, v in np.stack(dataset.graph.edges()).T.tolist()])


def signs(dataset, make_task, part):
    rows = held_out_edges(dataset, getattr(make_task(dataset, 0), part)[""])
    return dataset, with_edge_data(dataset, SIGN, rows, torch.neg)


def edge_labels(dataset, make_task, part):
    rows, classes = getattr(make_task(dataset, 0)._split, part), len(dataset.edge_classes)
    return dataset, with_edge_data(dataset, EDGE_LABEL, rows, lambda old: (old + 1) % classes)


def links(dataset, make_task, part):
    """A held-out link moves to the next pair in the split's order, so it is held out there too."""
    task = make_task(dataset, 0)
    first, second = Examples.joining(getattr(task, part).values()).positive
    taken = pair_space(dataset, task.ends).as_matrix()
    moves = (second + 1 < taken.shape[1]) & ~taken[first, (second + 1) % taken.shape[1]]
    if part == "test":  # which non-links validate must not change either
        avoided = set(map(tuple, task.val[""].negative.T.tolist()))
        moves &= [(u, v + 1) not in avoided for u, v in zip(first, second, strict=True)]
    pairs = np.stack([first, second])[:, moves]
    graph = dataset.without_pairs(*task.ends, pairs).graph
    ends = torch.tensor(pairs + np.array([[0], [1]]), dtype=graph.idtype)
    for relation in graph.canonical_etypes:
        for kinds, own in (task.ends, ends), (task.ends[::-1], ends.flip(0)):
            if relation[::2] == kinds:
                graph.add_edges(*own, etype=relation)
    return dataset, replace(dataset, graph=graph)


def last_snapshot(dataset, make_task, part):
    edges = np.stack(dataset.graph.edges())[
        :, dataset.graph.edata[TIME] >= dataset.snapshot_starts[-1]
    ]
    since = dataset.snapshot_starts[-1]
    return dataset, dataset.without_pairs(
        dataset.target, dataset.target, edges[:, ::3], since=since
    )


PLANTED = "planted dataset.nodes=90 dataset.degree=8 dataset.features=4"
CASES = [
    ("node_classification", PLANTED, nodes, "gcn gae deepwalk"),
    ("node_classification", f"{PLANTED} train.batch_size=16", nodes, "graphsage"),
    ("node_regression", "influence dataset.nodes=90", nodes, "gcn"),
    ("clustering", "academic dataset.authors=60", nodes, "han metapath2vec"),
    ("embedding", PLANTED, nodes, "gcn line"),
    ("graph_classification", "necklaces dataset.graphs=30", graphs, "gin diffpool"),
    ("graph_regression", "necklaces dataset.graphs=30", graphs, "mpnn"),
    ("forecasting", "ripples dataset.nodes=10 dataset.steps=200", steps, "stgcn gcn"),
    ("sign_prediction", "signed dataset.nodes=60", signs, "gcn sgcn sdgnn"),
    ("edge_classification", "attributed dataset.nodes=90", edge_labels, "lase"),
    ("link_prediction", PLANTED, links, "gcn vgae node2vec"),
    ("link_prediction", f"{PLANTED} train.batch_size=128", links, "gat"),
    ("link_prediction", "temporal dataset.nodes=60", last_snapshot, "dysat gcn"),
    ("recommendation", "bipartite dataset.users=60 dataset.items=60", links, "rgcn han bine"),
]


def test_every_task_has_a_case():
    assert {task for task, *_ in CASES} == set(TASKS)


@pytest.mark.parametrize(
    ("overrides", "change"),
    [
        (f"task={task} dataset={dataset} model={model} {small(model)}", change)
        for task, dataset, change, models in CASES
        for model in models.split()
    ],
)
def test_held_out_answers_do_not_reach_the_weights(overrides, change, monkeypatch):
    # This split is stratified by the labels that change, so it is drawn once.
    drawn, choose = [], edge_classification.choose_split
    monkeypatch.setattr(
        edge_classification,
        "choose_split",
        lambda *given, **named: (drawn.append(choose(*given, **named)), drawn[0])[1],
    )
    # Validation picks the epoch, so it can only be ruled out when there is one.
    for part, epochs in ("test", 4), ("val", 1):
        job = f"{overrides} train.epochs={epochs}"
        datasets = change(plan(job).load_dataset(), plan(job).make_task, part)
        first, second = (train(job, dataset) for dataset in datasets)
        torch.testing.assert_close(first.weights, second.weights, rtol=0, atol=0)
        if "embedding" not in job:  # the change is one that the scores notice
            assert first.outcome[:2] != second.outcome[:2]

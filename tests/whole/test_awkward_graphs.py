"""Graphs that people really have, on which a mean or a softmax is of nothing."""

from functools import cache

import numpy as np
import pytest

from runner.errors import UserError
from tests.support import MODELS, load_files, plan, write
from tests.whole.cells import joined, scores_of, small

_USERS = 30


def tables(kind):
    """Users who know each other and rate items, with every sort of edge data."""
    rng = np.random.default_rng(0)
    pairs = [
        ("knows", f"u{u}", f"u{(u + step) % _USERS}") for u in range(_USERS) for step in (1, 3)
    ]
    pairs += [("rates", f"u{u}", f"i{(u + step) % 9}") for u in range(_USERS) for step in (0, 4)]
    users = _USERS + {"isolated nodes": 30, "huge hub": 600}.get(kind, 0)
    if kind == "huge hub":
        pairs += [("knows", "u0", f"u{u}") for u in range(_USERS, users)]
    elif kind == "one edge":
        pairs = pairs[:1]
    elif kind == "one edge of a type":  # a split leaves it none
        pairs = [*pairs[:61], ("blocks", "u0", "u9")]
    edges = ["type,source,target,sign,time,weight,cost"]
    for index, pair in enumerate(pairs):
        sign = 1 if kind == "one sign" else rng.choice([1, -1])
        cost = 5 if kind == "constant features" else rng.random()
        edges.append(f"{','.join(pair)},{sign},{index % 3},1,{cost}")
    nodes = ["id,type,label,age", *(f"i{item},item,," for item in range(9))]
    for user in range(users):
        label = "rare" if kind == "class of one" and user == 5 else "ab"[user % 2]
        nodes.append(f"u{user},user,{label},{7 if kind == 'constant features' else rng.random()}")
    return "\n".join(edges), "\n".join(nodes)


def collection(kind):
    """Small graphs, the first of which is the awkward one."""
    size = {"one edge": 2, "huge hub": 600}.get(kind, 5)
    edges = [f"g{g},0,{n}" for g in range(20) for n in range(1, 5 if g else size)]
    labels = [f"g{g},{'rare' if kind == 'class of one' and not g else g % 2}" for g in range(20)]
    nodes = [f"g0,{n},1" for n in range(9 if kind == "isolated nodes" else 2)]
    write("graphs.csv", "\n".join(["graph,label", *labels]))
    tables = "\n".join(["graph,source,target", *edges]), "\n".join(["graph,id,mass", *nodes])
    return load_files(*tables, graphs="graphs.csv")


def series(kind):
    size = {"one edge": 2, "huge hub": 60}.get(kind, 5)
    names = [f"n{n}" for n in range(size + 2 * (kind == "isolated nodes"))]
    values = np.random.default_rng(0).random((160, len(names))) * (kind != "constant features")
    rows = [",".join(map(str, [time, *row])) for time, row in enumerate(values)]
    write("series.csv", "\n".join([",".join(["time", *names]), *rows]))
    edges = "\n".join(["source,target", *(f"n0,{name}" for name in names[1:size])])
    return load_files(edges, series="series.csv")


KINDS = [
    "one edge", "one edge of a type", "one sign", "isolated nodes", "class of one", "huge hub",
    "constant features",
]  # fmt: skip


@cache
def posed(kind):
    rich, found = load_files(*tables(kind), directed=True), {}
    for name, dataset in [
        ("node_classification", rich),
        ("link_prediction", rich),
        ("graph_classification", collection(kind)),
        ("forecasting", series(kind)),
    ]:
        try:
            found[name] = plan(f"task={name}").make_task(dataset, 0)
        except UserError:
            assert (name, kind) == ("link_prediction", "one edge")
    return found


@pytest.mark.parametrize("model", MODELS)
def test_scores_are_finite_or_the_job_is_refused_before_it_trains(model):
    for kind in KINDS:
        trained = 0
        for name, task in posed(kind).items():
            print(kind, name)  # names the cell that fails
            try:
                ready = joined(model, name, task, epochs=2, more=small(model))
            except UserError:
                continue
            trained += bool(scores_of(*ready))
        assert trained or kind == "one edge"

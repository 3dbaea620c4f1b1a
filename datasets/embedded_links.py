"""Generated graphs for the tasks on links. They need no download."""

from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from runner.datasets.dataset import (
    EDGE_FEATURES,
    EDGE_LABEL,
    NODE,
    SIGN,
    TIME,
    Dataset,
    Metapaths,
    Pairs,
    adjacency,
    both_ways,
    build_graph,
    listed_graph,
)
from runner.datasets.targets import Labels

Count = Annotated[int, Field(ge=2, le=10**8)]
Share = Annotated[float, Field(ge=0, le=1)]


def multiplex(
    *,
    nodes: Count,
    edge_types: Annotated[int, Field(ge=1, le=100)],
    degree: PositiveInt,
    groups: PositiveInt,
    mixing: Share,
    seed: NonNegativeInt,
) -> Dataset:
    """Each edge type has groups of its own. The first type's are the labels.

    A node's features are a noisy one-hot of its group in each type.
    """
    rng, relations = np.random.default_rng(seed), {}
    memberships = np.stack([rng.permutation(nodes) % groups for _ in range(edge_types)])
    for index, group_of in enumerate(memberships, start=1):
        first, second = _pairs(rng, group_of, group_of, nodes * degree // 2, mixing)
        links = adjacency(first[first != second], second[first != second], (nodes, nodes))
        relations[NODE, f"type{index}", NODE] = links + links.T
    hot = np.hstack(list(np.eye(groups, dtype=np.float32)[memberships]))
    return Dataset(
        graph=build_graph(relations),
        features={NODE: hot + 0.3 * rng.standard_normal(hot.shape, np.float32)},
        labels=Labels(memberships[0], [str(group) for group in range(groups)]),
        metapaths={name: [name] for _, name, _ in relations},
    )


def bipartite(
    *,
    users: Count,
    items: Count,
    degree: PositiveInt,
    groups: PositiveInt,
    mixing: Share,
    seed: NonNegativeInt,
    metapaths: Metapaths,
) -> Dataset:
    """Users pick the items of their own taste. No item is more popular, but by chance."""
    rng = np.random.default_rng(seed)
    tastes, kinds = (rng.permutation(count) % min(groups, items) for count in (users, items))
    buyers, bought = _pairs(rng, tastes, kinds, users * degree, mixing)
    return Dataset(
        graph=build_graph(both_ways("user", "item", adjacency(buyers, bought, (users, items)))),
        target="user",
        labels=Labels(tastes, [str(group) for group in range(tastes.max() + 1)]),
        metapaths=metapaths,
    )


def _pairs(
    rng: np.random.Generator, first: np.ndarray, second: np.ndarray, count: int, mixing: float
) -> Pairs:
    """Random pairs of nodes with these groups. One ignores the groups with chance `mixing`."""
    sources, by_group = rng.integers(len(first), size=count), np.argsort(second, kind="stable")
    starts = np.searchsorted(second[by_group], np.arange(second.max() + 2))
    mates = by_group[rng.integers(starts[first[sources]], starts[first[sources] + 1])]
    strangers = rng.integers(len(second), size=count)
    return np.stack([sources, np.where(rng.random(count) < mixing, strangers, mates)])


def signed(*, nodes: Count, degree: PositiveInt, mixing: Share, seed: NonNegativeInt) -> Dataset:
    """Two camps that link at random, and trust only their own. `mixing` of the signs are random."""
    rng = np.random.default_rng(seed)
    camps, ends = rng.permutation(nodes) % 2, rng.integers(nodes, size=(2, nodes * degree // 2))
    edges = np.unique(ends[:, ends[0] != ends[1]], axis=1)
    friendly = np.where(
        rng.random(edges.shape[1]) < mixing,
        rng.random(edges.shape[1]) < 0.5,
        np.equal(*camps[edges]),
    )
    graph = listed_graph(edges, nodes, {SIGN: 2 * friendly - 1})
    return Dataset(graph, labels=Labels(camps, ["0", "1"]))


def temporal(
    *,
    nodes: Count,
    snapshots: Annotated[int, Field(ge=1, le=1000)],
    degree: PositiveInt,
    groups: PositiveInt,
    mixing: Share,
    drift: Share,
    seed: NonNegativeInt,
) -> Dataset:
    """At each step a share `drift` of the nodes swap groups. The last groups are the labels."""
    rng, events = np.random.default_rng(seed), []
    group_of = rng.permutation(nodes) % groups
    for snapshot in range(snapshots):
        moving = np.flatnonzero(rng.random(nodes) < drift)
        group_of[moving] = rng.permutation(group_of[moving])
        edges = _undirected(_pairs(rng, group_of, group_of, nodes * degree // 2, mixing))
        events.append(np.vstack([edges, np.full(edges.shape[1], snapshot)]))
    timed = np.hstack(events)
    return Dataset(
        graph=listed_graph(timed[:2], nodes, {TIME: timed[2]}),
        labels=Labels(group_of, [str(group) for group in range(groups)]),
        snapshot_starts=range(snapshots),
    )


def attributed(
    *, nodes: Count, degree: PositiveInt, features: PositiveInt, seed: NonNegativeInt
) -> Dataset:
    """A node's class is the sign of the sum of (neighbour's features) . (edge's features).

    An edge's class says if the first features of its two ends have the same sign.
    """
    rng = np.random.default_rng(seed)
    sources, targets = edges = _undirected(rng.integers(nodes, size=(2, nodes * degree // 2)))
    x = rng.standard_normal((nodes, features), np.float32)
    e = np.tile(rng.standard_normal((len(sources) // 2, features), np.float32), (2, 1))
    sums = np.bincount(targets, (x[sources] * e).sum(1), nodes)
    alike = x[sources, 0] * x[targets, 0] > 0
    return Dataset(
        graph=listed_graph(edges, nodes, {EDGE_FEATURES: e, EDGE_LABEL: alike}),
        features={NODE: x},
        labels=Labels((sums > 0) * 1, ["negative", "positive"]),
        edge_classes=["unlike", "alike"],
    )


def _undirected(pairs: Pairs) -> Pairs:
    """Each pair of two different nodes once, and then again reversed."""
    pairs = np.unique(np.sort(pairs[:, pairs[0] != pairs[1]], axis=0), axis=1)
    return np.hstack([pairs, pairs[::-1]])

"""Generated graphs for the tasks on links. They need no download."""

from typing import Annotated

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from runner.datasets.dataset import (
    NODE,
    Dataset,
    Labels,
    Metapaths,
    Pairs,
    adjacency,
    both_ways,
    build_graph,
)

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

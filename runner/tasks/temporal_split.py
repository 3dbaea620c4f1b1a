"""Holding out a snapshot's links, to be predicted from the snapshots before it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
import torch

from runner.datasets.dataset import TIME, Dataset, Ends, Examples, Pairs
from runner.datasets.edge_data import in_snapshots, snapshot_of
from runner.errors import IncompatibleError
from runner.models.pairs import PairSpace
from runner.tasks.link_split import LinkSplit, of_edge_type, pair_space
from runner.tasks.pair_objective import Draws, always
from runner.tasks.pair_scores import ANY_TYPE

_VALIDATION_SHARE = 0.2


class Step(NamedTuple):
    split: LinkSplit
    draws: Draws
    past: sp.csr_array  # true for the pairs that have had a link
    unseen: int  # the snapshot's links that are left out, as an end has no past


class _SeenPairs:
    """The links of one snapshot, and its non-links, among the nodes that have had an edge."""

    def __init__(self, links: sp.csr_array, seen: Sequence[np.ndarray], same_nodes: bool) -> None:
        self._seen = seen
        self._space = PairSpace(links[seen[0]][:, seen[1]], same_nodes=same_nodes)
        self.linked = self._named(self._space.linked)

    def examples(self, positive: Pairs, rng: np.random.Generator) -> Examples:
        """With as many non-links, all different if there are enough."""
        count, wanted = self._space.unlinked_count, positive.shape[1]
        if not (count and wanted):
            raise IncompatibleError("it has no link, or no pair without one, among earlier nodes")
        ranks = rng.choice(count, (wanted,), replace=count < wanted)
        return Examples(positive, self._named(self._space.unlinked(ranks)))

    def draw(self, most: int) -> Examples:
        return Examples(*map(self._named, self._space.draw(most)))

    def _named(self, pairs: Pairs) -> Pairs:
        return np.stack([self._seen[0][pairs[0]], self._seen[1][pairs[1]]])


def timed_snapshots(dataset: Dataset, ends: Ends) -> list[int]:
    """Those that have links between these two types."""
    graph, found = dataset.graph, set[int]()
    for relation in graph.canonical_etypes:
        if relation[::2] in (ends, ends[::-1]) and TIME in (data := graph.edges[relation].data):
            found.update(np.unique(snapshot_of(dataset, data[TIME])).tolist())
    return sorted(found)


def next_snapshot(
    dataset: Dataset, ends: Ends, latest: int, scored: int, seed: int, edge_types: Sequence[str]
) -> Step:
    """A fifth of the `latest` snapshot's pairs leave it to validate, and the rest train."""
    past, rng = in_snapshots(dataset, 0, scored), np.random.default_rng([seed, scored])
    pairs_of = _pairs_among_seen(past, ends)
    recent, future = (in_snapshots(dataset, at, at + 1, untimed=False) for at in (latest, scored))
    known, asked = pairs_of(recent, ANY_TYPE), pairs_of(future, ANY_TYPE)
    held = rng.permutation(known.linked, axis=1)
    if held.shape[1] < 2:
        raise IncompatibleError(
            "the snapshot before it has one link, too few to train and validate"
        )
    val = known.examples(held[:, : max(1, round(_VALIDATION_SHARE * held.shape[1]))], rng)
    # Drawn last, or the scored snapshot would decide which pairs validate.
    test = asked.examples(asked.linked, rng)
    linked = pair_space(past, ends).as_matrix()
    # They keep their earlier edges, as do the pairs that are tested.
    remaining = past.without_pairs(*ends, val.positive, since=past.snapshot_starts[latest])
    training = in_snapshots(remaining, latest, latest + 1, untimed=False)

    vals, tests, draws = {}, {}, {}
    for name in edge_types:
        parts = of_edge_type(recent, ends, name, val), of_edge_type(future, ends, name, test)
        trained = pairs_of(training, name)
        if trained.linked.size and all(part.positive.size for part in parts):
            (vals[name], tests[name]), draws[name] = parts, trained.draw
    if not tests:
        raise IncompatibleError("no edge type has links to train, validate and test")
    unseen = pair_space(future, ends).linked_count - asked.linked.shape[1]
    return Step(LinkSplit(remaining, vals, tests), draws, linked, unseen)


def as_in_dysat(dataset: Dataset, ends: Ends, scored: int, seed: int) -> Step:
    """The scored snapshot's own links, self-loops too, divide 20/20/60 to train the probe,
    validate and test."""
    past, rng = in_snapshots(dataset, 0, scored), np.random.default_rng([seed, scored])
    future = in_snapshots(dataset, scored, scored + 1, untimed=False)
    asked = _pairs_among_seen(past, ends)(future, ANY_TYPE)
    positive = asked.linked
    if ends[0] == ends[1]:
        loops = np.flatnonzero(future.between(*ends).diagonal())
        positive = np.hstack(
            [positive, np.tile(np.intersect1d(loops, _seen(past, ends[0])), (2, 1))]
        )
    examples = asked.examples(rng.permutation(positive, axis=1), rng)
    if (fifth := positive.shape[1] // 5) == 0:
        raise IncompatibleError("it has under five links among earlier nodes")
    train, val, test = map(
        Examples, *(np.hsplit(x, [fifth, 2 * fifth]) for x in examples), strict=True
    )
    split = LinkSplit(past, {ANY_TYPE: val}, {ANY_TYPE: test})
    return Step(split, {ANY_TYPE: always(train)}, pair_space(past, ends).as_matrix(), 0)


def _seen(past: Dataset, kind: str) -> np.ndarray:
    graph, degrees = past.graph, torch.zeros(past.graph.num_nodes(kind))
    for relation in graph.canonical_etypes:
        degrees += graph.out_degrees(etype=relation) if relation[0] == kind else 0
        degrees += graph.in_degrees(etype=relation) if relation[2] == kind else 0
    return np.flatnonzero(degrees.numpy())


def _pairs_among_seen(past: Dataset, ends: Ends) -> Callable[[Dataset, str], _SeenPairs]:
    seen = [_seen(past, kind) for kind in ends]
    return lambda snapshot, edge_type: _SeenPairs(
        pair_space(snapshot, ends, edge_type).as_matrix(), seen, ends[0] == ends[1]
    )

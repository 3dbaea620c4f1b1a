"""Holding out linked pairs of nodes, and as many pairs that have no link."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from runner.datasets.dataset import Dataset, adjacency
from runner.errors import IncompatibleError, UserError, suggest
from runner.models.pairs import Pairs, PairSpace

Ends = tuple[str, str]  # the node types of a pair


class Examples(NamedTuple):
    positive: Pairs
    negative: Pairs


class LinkSplit(NamedTuple):
    remaining: Dataset  # without the validation and test links
    val: Examples
    test: Examples


def choose_ends(dataset: Dataset, asked: list[str] | None) -> Ends:
    """By default the target type with itself, or else with the type it has most links to."""
    if asked is None:
        counts = {
            kind: pair_space(dataset, (dataset.target, kind)).linked_count
            for kind in dataset.graph.ntypes
        }
        other = dataset.target if counts[dataset.target] else max(counts, key=counts.__getitem__)
        return dataset.target, other
    for kind in asked:
        if kind not in dataset.graph.ntypes:
            hint = suggest(kind, dataset.graph.ntypes)
            raise UserError(f"task.between: there is no node type {kind}. {hint}")
    return asked[0], asked[1]


def pair_space(dataset: Dataset, ends: Ends) -> PairSpace:
    """Two nodes are linked if any relation joins them, in either direction."""
    links: sp.sparray = dataset.between(*ends)
    if ends[0] == ends[1]:
        return PairSpace(links, same_nodes=True)
    return PairSpace(links + dataset.between(*reversed(ends)).T, same_nodes=False)


def split_links(dataset: Dataset, ends: Ends, train: float, val: float, seed: int) -> LinkSplit:
    space, rng = pair_space(dataset, ends), np.random.default_rng(seed)
    val_count, test_count = (round(share * space.linked_count) for share in (val, 1 - train - val))
    held_count = val_count + test_count
    if min(val_count, test_count, space.linked_count - held_count) < 1:
        raise IncompatibleError(
            f"Too few links to split: with {space.linked_count} linked {'-'.join(ends)} pairs, "
            "training, validation or test would get none. Change task.split."
        )
    if space.unlinked_count < held_count:
        raise IncompatibleError(
            f"Too dense to split: {held_count} held-out links need as many pairs without a link, "
            f"and there are {space.unlinked_count}. Hold out fewer with task.split."
        )
    linked = space.linked[:, rng.choice(space.linked_count, held_count, replace=False)]
    unlinked = space.unlinked(rng.choice(space.unlinked_count, held_count, replace=False))
    shape = dataset.graph.num_nodes(ends[0]), dataset.graph.num_nodes(ends[1])
    return LinkSplit(
        dataset.without_pairs(*ends, adjacency(linked[0], linked[1], shape)),
        val=Examples(linked[:, :val_count], unlinked[:, :val_count]),
        test=Examples(linked[:, val_count:], unlinked[:, val_count:]),
    )

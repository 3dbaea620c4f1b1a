"""Holding out linked pairs of nodes, and as many pairs that have no link."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple

import numpy as np
from pydantic import Field

from runner.datasets.dataset import SIGN, Dataset, Ends, Examples
from runner.errors import IncompatibleError, UserError, suggest
from runner.models.pairs import PairSpace
from runner.tasks.pair_objective import Draws, always
from runner.tasks.pair_scores import ANY_TYPE

type Between = Annotated[list[str], Field(min_length=2, max_length=2)] | None


class LinkSplit(NamedTuple):
    remaining: Dataset  # without the validation and test links
    val: Mapping[str, Examples]  # by edge type
    test: Mapping[str, Examples]


def choose_ends(dataset: Dataset, asked: list[str] | None, *, differing: bool = False) -> Ends:
    """By default the target type with itself, or else with the type it has most links to."""
    if asked is None:
        counts = {
            kind: pair_space(dataset, (dataset.target, kind)).linked_count
            for kind in dataset.graph.ntypes
            if not (differing and kind == dataset.target)
        }
        if counts.get(dataset.target) or not counts:
            return dataset.target, dataset.target
        return dataset.target, max(counts, key=counts.__getitem__)
    for kind in asked:
        if kind not in dataset.graph.ntypes:
            hint = suggest(kind, dataset.graph.ntypes)
            raise UserError(f"task.between: there is no node type {kind}. {hint}")
    return asked[0], asked[1]


def edge_types_between(dataset: Dataset, ends: Ends) -> list[str]:
    return [name for name, r in dataset.edge_types.items() if r[::2] in (ends, ends[::-1])]


def pair_space(dataset: Dataset, ends: Ends, edge_type: str = ANY_TYPE) -> PairSpace:
    """Two nodes are linked if an edge of this type joins them, in either direction."""
    same_nodes = ends[0] == ends[1]
    if edge_type != ANY_TYPE:
        links = dataset.links(edge_type)
        links = links if dataset.graph.to_canonical_etype(edge_type)[::2] == ends else links.T
    else:
        links = dataset.between(*ends)
        links = links if same_nodes else links + dataset.between(*reversed(ends)).T
    return PairSpace(links, same_nodes=same_nodes)


def of_edge_type(dataset: Dataset, ends: Ends, edge_type: str, examples: Examples) -> Examples:
    """The links that have an edge of this type, and as many of the non-links."""
    if edge_type == ANY_TYPE:
        return examples
    own = pair_space(dataset, ends, edge_type).as_matrix()[*examples.positive]
    return Examples(*(pairs[:, own] for pairs in examples))


def split_links(
    dataset: Dataset,
    ends: Ends,
    train: float,
    val: float,
    seed: int,
    edge_types: Sequence[str] = (ANY_TYPE,),
) -> LinkSplit:
    """The pairs do not depend on `edge_types`. A type that lacks links in any part is left out."""
    space, rng = pair_space(dataset, ends), np.random.default_rng(seed)
    val_count, test_count = (round(share * space.linked_count) for share in (val, 1 - train - val))
    held_count = val_count + test_count
    if min(val_count, test_count, space.linked_count - held_count) < 1:
        raise _too_few(f"with {space.linked_count} linked {'-'.join(ends)} pairs")
    if space.unlinked_count < held_count:
        raise IncompatibleError(
            f"Too dense to split: {held_count} held-out links need as many pairs without a link, "
            f"and there are {space.unlinked_count}. Hold out fewer with task.split."
        )
    linked = space.linked[:, rng.choice(space.linked_count, held_count, replace=False)]
    unlinked = space.unlinked(rng.choice(space.unlinked_count, held_count, replace=False))

    parts = list(
        map(Examples, *(np.hsplit(pairs, [val_count]) for pairs in (linked, unlinked)), strict=True)
    )
    vals, tests = {}, {}
    for name in edge_types:
        own = [of_edge_type(dataset, ends, name, part) for part in parts]
        sizes = [part.positive.shape[1] for part in own]
        whole = space if name == ANY_TYPE else pair_space(dataset, ends, name)
        if all(sizes) and sum(sizes) < whole.linked_count:
            vals[name], tests[name] = own
    if not tests:
        raise _too_few("in each edge type")
    return LinkSplit(dataset.without_pairs(*ends, linked), vals, tests)


def published_links(
    dataset: Dataset, ends: Ends, edge_types: Sequence[str]
) -> tuple[LinkSplit, Draws]:
    """The source's own split, and the training examples if it fixes those too."""
    # A signed graph's published examples are its two signs, not links and non-links.
    published = None if SIGN in dataset.edge_data else dataset.edge_split
    if published is None or any(dataset.edge_types[n][::2] != ends for n in published.test):
        raise IncompatibleError(
            f"This dataset has no published split of {'-'.join(ends)} links. "
            "Use task.protocol=default."
        )

    def chosen(part: Mapping[str, Examples]) -> dict[str, Examples]:
        if part and ANY_TYPE in edge_types:
            return {ANY_TYPE: Examples.joining(part.values())}
        return {name: part[name] for name in edge_types if name in part and name in published.test}

    if not chosen(published.test):
        raise IncompatibleError("The published split tests none of task.edge_types.")
    remaining = replace(dataset.for_training(), graph=published.graph)
    split = LinkSplit(remaining, chosen(published.val), chosen(published.test))
    fixed = chosen(published.train)
    return split, {name: always(examples) for name, examples in fixed.items()}


def _too_few(where: str) -> IncompatibleError:
    return IncompatibleError(
        f"Too few links to split: {where}, training, validation or test would get none. "
        "Change task.split."
    )

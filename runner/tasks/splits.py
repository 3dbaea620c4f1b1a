"""Dividing the labelled nodes into training, validation and test sets."""

from typing import Annotated, Literal, TypeAlias

import numpy as np
from pydantic import Field

from runner.datasets.dataset import Labels, Split
from runner.errors import IncompatibleError, UserError

Fraction: TypeAlias = Annotated[float, Field(gt=0, lt=1)]
Shares: TypeAlias = Annotated[list[Fraction], Field(min_length=2, max_length=2)]  # train, val
SplitChoice: TypeAlias = Literal["auto", "published", "random"] | Shares

_DEFAULT_FRACTIONS = [0.6, 0.2]


def choose_split(
    labels: Labels,
    published: Split | None,
    choice: SplitChoice,
    seed: int,
    *,
    stratify: bool = True,
    of: str = "nodes",
) -> tuple[Split, str]:
    """The split, and its name for the run's protocol."""
    if published and choice in ("auto", "published"):
        return published, "published split"
    if choice == "published":
        raise IncompatibleError("This dataset has no published split. Use task.split=random.")
    train, val = choice if isinstance(choice, list) else _DEFAULT_FRACTIONS
    name = f"{'stratified' if stratify else 'random'} {share_names(train, val)} split"
    strata = labels.rarest()
    split = stratified_split(strata if stratify else strata.clip(max=0), train, val, seed)
    for part, nodes in split._asdict().items():
        if not len(nodes):
            raise UserError(f"Too few labelled {of}: the {part} set is empty. Change task.split.")
    return split, name


def share_names(train: float, val: float) -> str:
    if train + val >= 1:
        raise UserError(f"task.split={[train, val]} leaves nothing to test on: its sum reaches 1.")
    return "/".join(f"{100 * share:.4g}" for share in (train, val, 1 - train - val))


def stratified_split(classes: np.ndarray, train: float, val: float, seed: int) -> Split:
    """Each class is divided in these proportions, and has at least one training node."""
    rng = np.random.default_rng(seed)
    per_class = []
    for label in range(max(classes.max(), 0) + 1):
        members = rng.permutation(np.flatnonzero(classes == label))
        cuts = [max(1, round(share * len(members))) for share in (train, train + val)]
        per_class.append(np.split(members, cuts))
    return Split.joining(per_class)


def part_names(count: int, split: Split) -> list[str]:
    """For each of this many nodes or edges: train, val, test or nothing."""
    names = np.full(count, "", dtype=object)
    for part, nodes in split._asdict().items():
        names[nodes] = part
    return names.tolist()

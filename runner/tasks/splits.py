"""Dividing the labelled nodes or graphs into training, validation and test sets."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from runner.datasets.targets import Labels, Split
from runner.errors import IncompatibleError, UserError

type Fraction = Annotated[float, Field(gt=0, lt=1)]
type Shares = Annotated[list[Fraction], Field(min_length=2, max_length=2)]  # train, val
type SplitChoice = Literal["auto", "published", "full", "random", "twenty_per_class"] | Shares

_DEFAULT_FRACTIONS = [0.6, 0.2]
_PER_CLASS, _VALIDATING = 20, 500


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
    strata = labels.rarest()
    if published and choice in ("auto", "published"):
        return _answered(published, strata, of), "published split"
    if published and choice == "full":
        train_nodes = np.setdiff1d(np.flatnonzero(strata >= 0), np.append(*published[1:]))
        return published._replace(
            train=train_nodes
        ), "published split, with all other nodes training"
    if choice in ("published", "full"):
        raise IncompatibleError("This dataset has no published split. Use task.split=random.")
    if choice == "twenty_per_class":
        name = f"random split of {_PER_CLASS} per class and {_VALIDATING} to validate"
        split = _few_per_class(strata, seed)
    else:
        train, val = choice if isinstance(choice, list) else _DEFAULT_FRACTIONS
        name = f"{'stratified' if stratify else 'random'} {share_names(train, val)} split"
        split = stratified_split(strata if stratify else strata.clip(max=0), train, val, seed)
    return _complete(split, of, "task.split"), name


def choose_folds(
    labels: Labels, published: Sequence[Split], count: int, seed: int
) -> tuple[list[Split], str]:
    """Each holds a tenth of its training graphs out to validate. One fold alone tests a tenth."""
    if len(published) == 1 or (published and count == 1):
        return [_answered(published[0], labels.rarest(), "graphs")], "published split"
    if len(published) == count:
        return list(published), f"published {count}-fold cross-validation"
    dealt = _by_class(labels.rarest(), np.random.default_rng(seed))
    parts = count if count > 1 else 10
    folds = []
    for fold in range(count):
        rest = np.delete(dealt, slice(fold, None, parts))
        inner = slice(min(fold % 10, len(rest) - 1), None, 10)
        split = Split.joining([(np.delete(rest, inner), rest[inner], dealt[fold::parts])])
        folds.append(_complete(split, "graphs", "task.folds"))
    return (
        folds,
        f"stratified {count}-fold cross-validation" if count > 1 else "stratified 81/9/10 split",
    )


def is_published(name: str) -> bool:
    return name.startswith("published")


def _by_class(classes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The labelled rows, each class's together and in random order."""
    shuffled = rng.permutation(np.flatnonzero(classes >= 0))
    return shuffled[np.argsort(classes[shuffled], kind="stable")]


def _few_per_class(classes: np.ndarray, seed: int) -> Split:
    rng = np.random.default_rng(seed)
    dealt = _by_class(classes, rng)
    trains = np.arange(len(dealt)) - np.searchsorted(classes[dealt], classes[dealt]) < _PER_CLASS
    return Split.joining(
        [(dealt[trains], *np.split(rng.permutation(dealt[~trains]), [_VALIDATING]))]
    )


def _answered(split: Split, strata: np.ndarray, of: str) -> Split:
    """A label such as NA is a class, but no number."""
    return _complete(Split(*(rows[strata[rows] >= 0] for rows in split)), of, "task.split")


def _complete(split: Split, of: str, setting: str) -> Split:
    for part, rows in split._asdict().items():
        if not len(rows):
            raise UserError(f"Too few labelled {of}: the {part} set is empty. Change {setting}.")
    return split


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

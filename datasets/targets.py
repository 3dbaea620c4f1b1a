"""What a dataset holds for tasks to predict: of its nodes, of whole graphs, or over time."""

from collections.abc import Iterable, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

UNLABELLED = -1


class Labels(NamedTuple):
    """Per node or graph, an index into `names` or UNLABELLED; or, multi-label, a boolean row."""

    classes: np.ndarray
    names: Sequence[str]

    @classmethod
    def from_one_hot(cls, rows: np.ndarray) -> Labels:
        """An all-zero row is an unlabelled node, not a member of the first class."""
        classes = np.where(rows.any(axis=1), rows.argmax(axis=1), UNLABELLED)
        return cls(classes, [str(index) for index in range(rows.shape[1])])

    @classmethod
    def from_codes(cls, codes: np.ndarray) -> Labels:
        names, classes = np.unique(codes, return_inverse=True)
        return cls(classes, list(map(str, names.tolist())))

    @property
    def is_multi(self) -> bool:
        return self.classes.ndim == 2

    def rarest(self) -> np.ndarray:
        """Each node's least common class, or UNLABELLED."""
        if not self.is_multi:
            return self.classes
        rising = np.argsort(self.classes.sum(0), kind="stable")
        return np.where(self.classes.any(1), rising[self.classes[:, rising].argmax(1)], UNLABELLED)

    def sole(self) -> np.ndarray:
        """Each node's class if it has exactly one, or UNLABELLED."""
        if not self.is_multi:
            return self.classes
        return np.where(self.classes.sum(1) == 1, self.classes.argmax(1), UNLABELLED)

    def as_text(self) -> list[str]:
        if self.is_multi:
            return ["|".join(compress(self.names, row)) for row in self.classes.tolist()]
        return ["" if index == UNLABELLED else self.names[index] for index in self.classes]


class Split(NamedTuple):
    """Indices of target nodes, or of graphs."""

    train: np.ndarray
    val: np.ndarray
    test: np.ndarray

    @classmethod
    def joining(cls, splits: Iterable[Sequence[np.ndarray]]) -> Split:
        """One split from several (train, val, test) triples, such as one for each class."""
        return cls(*(np.sort(np.concatenate(part)) for part in zip(*splits, strict=True)))


class Collection(NamedTuple):
    """Says that the dataset's graph is many small ones side by side."""

    graph_of: np.ndarray  # for each node
    ids: Sequence[str]
    labels: Labels | None = None
    values: np.ndarray | None = None  # NaN where unknown
    folds: Sequence[Split] = ()  # published


class Series(NamedTuple):
    times: Sequence[str]  # in order
    values: np.ndarray  # [times, nodes]; NaN where missing

"""Drawing linked and unlinked pairs of nodes, and the loss that tells them apart."""

from functools import cached_property

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor
from torch.nn import functional

from runner.datasets.dataset import Examples, Pairs, adjacency
from runner.models.graphs import set_self_loops
from runner.models.kernels.sampling import draw_seed

PAIRS_PER_STEP = 20_000


class PairSpace:
    """Every possible pair, linked or not. Numbering them lets us draw non-links without retries.

    With `same_nodes`, rows and columns are one set of nodes, and a pair is two different ones in
    either order. Otherwise it is a row and a column.
    """

    def __init__(self, links: sp.sparray, *, same_nodes: bool) -> None:
        self._same_nodes, self._shape = same_nodes, links.shape
        links = sp.csr_array(sp.tril(links + links.T, -1) if same_nodes else links)
        links.sum_duplicates()
        self.linked: Pairs = np.array(links.nonzero(), np.int64)
        numbers = self._first_number(self.linked[0]) + self.linked[1]
        self._unlinked_before = numbers - np.arange(len(numbers))
        self.linked_count = len(numbers)
        self.unlinked_count = int(self._first_number(np.int64(links.shape[0]))) - len(numbers)

    def as_matrix(self) -> sp.csr_array:
        """True wherever a row and a column are not an unlinked pair."""
        links = adjacency(self.linked[0], self.linked[1], self._shape)
        return set_self_loops(links + links.T, True) if self._same_nodes else links

    def unlinked(self, ranks: np.ndarray) -> Pairs:
        """The non-links with these places, from 0 to `unlinked_count`, in a fixed order."""
        numbers = ranks + np.searchsorted(self._unlinked_before, ranks, side="right")
        if self._same_nodes:
            rows = ((1 + np.sqrt(1 + 8 * numbers)) / 2).astype(np.int64)
            rows -= self._first_number(rows) > numbers  # the root can round up past 2 ** 52
        else:
            rows = numbers // self._shape[1]
        return np.stack([rows, numbers - self._first_number(rows)])

    def unlinked_from(
        self, rows: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray]:
        """Which rows have a non-link, and a random column for each that has. Not `same_nodes`."""
        first, stop = (bounds[rows] for bounds in (self._row_ranks[:-1], self._row_ranks[1:]))
        has_any = first < stop
        return has_any, self.unlinked(rng.integers(first[has_any], stop[has_any]))[1]

    @cached_property
    def _row_ranks(self) -> np.ndarray:
        rows = np.arange(self._shape[0] + 1)
        return self._first_number(rows) - np.searchsorted(self.linked[0], rows)

    def draw(self, most: int = PAIRS_PER_STEP) -> Examples:
        """The links, or a sample of them, and as many random non-links."""
        rng, linked = np.random.default_rng(draw_seed()), self.linked
        if self.linked_count > most:
            linked = linked[:, rng.integers(self.linked_count, size=most)]
        count = linked.shape[1] if self.unlinked_count else 0
        ranks = np.sort(rng.integers(self.unlinked_count, size=count))
        return Examples(linked, self.unlinked(ranks))

    def _first_number(self, rows: np.ndarray | np.int64) -> np.ndarray | np.int64:
        return rows * (rows - 1) // 2 if self._same_nodes else rows * self._shape[1]


def link_loss(linked: Tensor, unlinked: Tensor) -> Tensor:
    """The mean cross-entropy of the logits of links and of non-links."""
    return -functional.logsigmoid(torch.cat([linked, -unlinked])).mean()

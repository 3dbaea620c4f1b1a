"""Scores for pairs of nodes: a list of pairs, or some nodes against all others."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from runner.models.contracts import PairScorer
from runner.models.pairs import PAIRS_PER_STEP, Pairs, pair_dots


class PairScores(Protocol):
    def __call__(self, pairs: Pairs) -> Tensor: ...

    def against_all(self, firsts: np.ndarray) -> Tensor:
        """[firsts, all second nodes], equal to the pairs' scores but for rounding."""


@dataclass(frozen=True)
class Bilinear:
    """(u * v) . weight + a term for u + a term for v, which covers every learned score."""

    first: Tensor
    second: Tensor
    weight: Tensor | None = None
    terms: tuple[Tensor, Tensor] | None = None

    def __call__(self, pairs: Pairs) -> Tensor:
        scores = pair_dots(self.first, self.second, pairs, self.weight)
        if self.terms is None:
            return scores
        firsts, seconds = torch.from_numpy(pairs)
        return scores + (
            self.terms[0].index_select(0, firsts) + self.terms[1].index_select(0, seconds)
        )

    def against_all(self, firsts: np.ndarray) -> Tensor:
        rows = self.first[firsts]
        scores = (rows if self.weight is None else rows * self.weight) @ self.second.T
        return (
            scores.add_(self.terms[0][firsts, None]).add_(self.terms[1]) if self.terms else scores
        )


@dataclass(frozen=True)
class Formula:
    """A `PairScorer`, which numbers the nodes of all types together."""

    scorer: PairScorer
    first: slice
    second: slice

    def __call__(self, pairs: Pairs) -> Tensor:
        return torch.from_numpy(
            self.scorer(pairs[0] + self.first.start, pairs[1] + self.second.start)
        )

    def against_all(self, firsts: np.ndarray) -> Tensor:
        return torch.from_numpy(self.scorer.against_all(firsts + self.first.start, self.second))


def in_blocks(scores: PairScores, pairs: Pairs) -> np.ndarray:
    blocks = np.array_split(pairs, 1 + pairs.shape[1] // PAIRS_PER_STEP, axis=1)
    return torch.cat([scores(block) for block in blocks]).numpy()

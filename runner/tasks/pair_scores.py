"""Scores for pairs of nodes: a list of pairs, or some nodes against all others."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np
import torch
from torch import Tensor

from runner.datasets.dataset import Pairs
from runner.models.contracts import PairScorer
from runner.models.layers.pair_dots import pair_dots

ANY_TYPE = ""  # stands for an edge type's name where types are not told apart


class PairScores(Protocol):
    def __call__(self, pairs: Pairs) -> Tensor: ...

    def against_all(self, firsts: np.ndarray) -> Tensor:
        """[firsts, all second nodes], equal to the pairs' scores but for rounding."""


type TypedScores = Mapping[str, PairScores]  # by edge type


@dataclass(frozen=True)
class Bilinear:
    """(u * v) . weight + a term for u + a term for v, which covers every learned score."""

    first: Tensor
    second: Tensor
    weight: Tensor | None = None
    terms: tuple[Tensor, Tensor] | None = None

    @cached_property
    def _weighted(self) -> Tensor:
        return self.first if self.weight is None else self.first * self.weight

    def __call__(self, pairs: Pairs) -> Tensor:
        scores = pair_dots(self._weighted, self.second, pairs)
        if self.terms is None:
            return scores
        firsts, seconds = torch.from_numpy(pairs)
        return scores + (
            self.terms[0].index_select(0, firsts) + self.terms[1].index_select(0, seconds)
        )

    def against_all(self, firsts: np.ndarray) -> Tensor:
        scores = self._weighted[firsts] @ self.second.T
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

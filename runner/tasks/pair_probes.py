"""Scoring pairs from frozen embeddings: by a formula, or by logistic regression."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, Protocol

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from runner.datasets.dataset import Examples
from runner.errors import IncompatibleError
from runner.models.pairs import PAIRS_PER_STEP
from runner.tasks.logistic import Classifier, logistic_regression, tuned_logistic_regression
from runner.tasks.pair_scores import Bilinear

type Scorer = Callable[[Tensor, Tensor], Bilinear]  # from the embeddings of the two ends
type Term = Literal["product", "gap", "first", "second"]

_TERMS: dict[Term, Callable[[Tensor, Tensor], Tensor]] = {
    "product": torch.mul,
    "gap": lambda u, v: (u - v).square(),
    "first": lambda u, v: u,
    "second": lambda u, v: v,
}


class PairProbe(Protocol):
    def fit(
        self, first: Tensor, second: Tensor, train: Callable[[], Examples], val: Examples | None
    ) -> Scorer: ...


@dataclass(frozen=True)
class Dot:
    cosine: bool = False

    def fit(
        self, first: Tensor, second: Tensor, train: Callable[[], Examples], val: Examples | None
    ) -> Scorer:
        return lambda *ends: Bilinear(*(map(functional.normalize, ends) if self.cosine else ends))


class Gaussian:
    """Minus the KL divergences both ways, of embeddings that are means and then variances."""

    def fit(
        self, first: Tensor, second: Tensor, train: Callable[[], Examples], val: Examples | None
    ) -> Scorer:
        if first.shape[1] % 2 or first.chunk(2, dim=1)[1].min() <= 0:
            raise IncompatibleError(
                "task.probe=gaussian needs graph2gauss with model.variances=true."
            )
        return self.scores

    def scores(self, first: Tensor, second: Tensor) -> Bilinear:
        """The sum of (v_j + (m_i - m_j) ** 2) / v_i and its mirror image, multiplied out."""

        def factors(z: Tensor) -> tuple[Tensor, Tensor, Tensor]:
            mean, variance = z.chunk(2, dim=1)
            as_i = torch.cat([1 / variance, -2 * mean / variance], dim=1)
            as_j = torch.cat([variance + mean.square(), mean], dim=1)
            return as_i, as_j, -(mean.square() / variance - 1).sum(1) / 2

        (first_i, first_j, own), (second_i, second_j, other) = factors(first), factors(second)
        ends = torch.cat([first_i, first_j], dim=1), torch.cat([second_j, second_i], dim=1)
        return Bilinear(-ends[0] / 2, ends[1], terms=(own, other))


@dataclass(frozen=True)
class Logistic:
    """On these terms of a pair. With `c`, a paper's fixed penalty on raw inputs; else tuned."""

    terms: tuple[Term, ...]
    c: float | None = None
    balanced: bool = False  # with `c`: whether the two classes weigh the same

    def fit(
        self, first: Tensor, second: Tensor, train: Callable[[], Examples], val: Examples | None
    ) -> Scorer:
        def table(examples: Examples) -> tuple[Tensor, Tensor]:
            firsts, seconds = np.hstack(examples)
            u, v = first[firsts], second[seconds]
            x = torch.cat([_TERMS[term](u, v) for term in self.terms], dim=1)
            return x, torch.arange(len(x))[:, None] < examples.positive.shape[1]

        if self.c or val is None:
            x, y = table(train())
            classifier = logistic_regression(
                x, y, self.c or 1, scale=not self.c, balanced=self.balanced
            )
        else:
            some = Examples(*(pairs[:, :PAIRS_PER_STEP] for pairs in val))
            classifier = tuned_logistic_regression(table(train()), table(some))
        return partial(self.scores, classifier)

    def scores(self, classifier: Classifier, first: Tensor, second: Tensor) -> Bilinear:
        """The classifier's logits. (u - v) ** 2 is u ** 2 + v ** 2 - 2 u v."""
        given = zip(self.terms, classifier.weight.flatten().chunk(len(self.terms)), strict=True)
        weights = dict.fromkeys(_TERMS, first.new_zeros(first.shape[1])) | dict(given)
        own = [first @ weights["first"] + classifier.bias, second @ weights["second"]]
        if "gap" in self.terms:
            own = [
                x + z.square() @ weights["gap"] for x, z in zip(own, (first, second), strict=True)
            ]
        return Bilinear(first, second, weights["product"] - 2 * weights["gap"], (own[0], own[1]))


type LinkProbeName = Literal["tuned", "dot", "cosine", "gaussian"]
LINK_PROBES: dict[LinkProbeName, tuple[PairProbe, str]] = {  # with its words in a run's protocol
    "tuned": (Logistic(("product", "gap")), ""),
    "dot": (Dot(), "dot product"),
    "cosine": (Dot(cosine=True), "cosine"),
    "gaussian": (Gaussian(), "KL divergence"),
}

"""What differs between predicting classes and predicting numbers. Neither holds any answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn import functional

from runner.datasets.targets import UNLABELLED, Labels
from runner.tasks.exports import Columns, class_columns
from runner.tasks.logistic import logistic_regression, tuned_logistic_regression
from runner.tasks.metrics import classification_scores, regression_scores

type Rows = tuple[Tensor, Tensor]  # inputs, and their answers
type Probe = Callable[[Tensor], Tensor]

_RIDGE_PENALTIES = np.logspace(-5, 2, 8).tolist()
_VALUE_STRATA = 10


@dataclass(frozen=True)
class Classes:
    """An output is a logit for each."""

    names: Sequence[str]
    is_multi: bool = False

    @property
    def width(self) -> int:
        return len(self.names)

    def decide(self, logits: Tensor) -> np.ndarray:
        """The likeliest class and, with several labels, any other that is likelier than not."""
        best = logits.argmax(1)
        return ((logits > 0).scatter_(1, best[:, None], True) if self.is_multi else best).numpy()

    def loss(self, logits: Tensor, truth: Tensor) -> Tensor:
        if self.is_multi:
            # Summed over the classes, so that weight decay is as strong as with one label.
            return functional.binary_cross_entropy_with_logits(logits, truth.float()) * self.width
        return functional.cross_entropy(logits, truth)

    def scores(self, logits: Tensor, truth: Tensor) -> dict[str, float]:
        return classification_scores(truth.numpy(), self.decide(logits))

    def columns(self, logits: Tensor) -> Columns:
        return class_columns(Labels(self.decide(logits), self.names), logits)

    def probe(self, train: Rows, val: Rows | None) -> Probe:
        """One-vs-rest logistic regression, whose penalty `val` chooses."""

        def flagged(x: Tensor, y: Tensor) -> Rows:
            return x, y if self.is_multi else functional.one_hot(y, self.width)

        if val is None:
            classifier = logistic_regression(*flagged(*train))
        else:
            classifier = tuned_logistic_regression(flagged(*train), flagged(*val))
        return lambda z: classifier(z) if self.is_multi else functional.logsigmoid(classifier(z))


@dataclass(frozen=True)
class Numbers:
    """An output is in standard deviations from the training mean. Scores are in the data's unit."""

    mean: float
    spread: float
    width = 1

    @classmethod
    def fit(cls, training_values: np.ndarray) -> Numbers:
        return cls(float(np.nanmean(training_values)), float(np.nanstd(training_values)) or 1.0)

    def scaled(self, values: Tensor) -> Tensor:
        return ((values - self.mean) / self.spread).float()

    def unscaled(self, outputs: Tensor) -> np.ndarray:
        return outputs.double().numpy() * self.spread + self.mean

    def loss(self, outputs: Tensor, truth: Tensor) -> Tensor:
        return functional.mse_loss(outputs[:, 0], self.scaled(truth))

    def scores(self, outputs: Tensor, truth: Tensor) -> dict[str, float]:
        return regression_scores(truth.numpy(), self.unscaled(outputs[:, 0]))

    def columns(self, outputs: Tensor) -> Columns:
        return {"prediction": self.unscaled(outputs[:, 0])}

    def probe(self, train: Rows, val: Rows) -> Probe:
        """Ridge regression on rescaled inputs, whose penalty `val` chooses."""
        x, y = train[0].double(), self.scaled(train[1]).double()
        centre, spread = x.mean(0), x.std(0, correction=0).clamp(min=1e-6)
        x = (x - centre) / spread
        variances, axes = torch.linalg.eigh(x.T @ x / len(x))
        along = axes.T @ (x.T @ y) / len(x)

        def fitted(penalty: float) -> Probe:
            weight = axes @ (along / (variances + penalty)) / spread
            return lambda z: ((z - centre) @ weight[:, None]).float()

        return min(map(fitted, _RIDGE_PENALTIES), key=lambda f: self.loss(f(val[0]), val[1]).item())


type Target = Classes | Numbers


def validation_scores(target: Target, outputs: Tensor, truth: Tensor) -> dict[str, float]:
    return {"loss": target.loss(outputs, truth).item()} | target.scores(outputs, truth)


class Answers(NamedTuple):
    """Of every node or graph, the held-out ones included."""

    truth: Tensor
    strata: Labels  # what a split balances; UNLABELLED where there is no answer
    column: Callable[[], Sequence[str] | pl.Series]  # for predictions.csv
    target: Callable[[np.ndarray], Target]  # from the training rows

    @classmethod
    def of_labels(cls, labels: Labels) -> Answers:
        classes = Classes(labels.names, labels.is_multi)
        return cls(torch.tensor(labels.classes), labels, labels.as_text, lambda _: classes)

    @classmethod
    def of_values(cls, values: np.ndarray) -> Answers:
        """Their strata are ranges of like values, each with enough rows to be divided."""
        known = np.flatnonzero(~np.isnan(values))
        count = np.clip(len(known) // _VALUE_STRATA, 1, _VALUE_STRATA)
        strata = np.full(len(values), UNLABELLED)
        strata[known[np.argsort(values[known], kind="stable")]] = (
            np.arange(len(known)) * count // len(known)
        )
        return cls(
            torch.tensor(values, dtype=torch.float64),
            Labels(strata, []),
            lambda: pl.Series(values, nan_to_null=True),
            lambda train: Numbers.fit(values[train]),
        )

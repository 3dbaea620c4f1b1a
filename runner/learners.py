"""Joining a model to a task: for each kind of model, what is trained and how it is scored."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.errors import UserError
from runner.models.contracts import (
    Encoder,
    Forecaster,
    GraphModel,
    KernelFitted,
    Model,
    PairScorer,
    SelfSupervised,
)
from runner.models.views import View
from runner.settings import TrainSettings
from runner.tasks.task import Embeddings, EncoderMaker, Outcome, Task, by_type
from runner.trainer import Advance, GradientObjective, Objective, Stepper


class Learner(NamedTuple):
    model: Model
    objective: Objective
    score: Callable[[], Outcome]
    embed: Callable[[Dataset, View], Embeddings]


def join(
    make_model: partial[Any], task: Task[Any], view: View, probe_each_epoch: bool = False
) -> Learner:
    kind = make_model.func if isinstance(make_model.func, type) else object
    if issubclass(kind, Encoder | GraphModel | Forecaster):
        trained = task.objective(EncoderMaker(make_model, view), view)
        return Learner(trained.encoder, trained, partial(task.score, trained), trained.embed)
    if issubclass(kind, PairScorer):
        score = task.pair_scoring(view)
        scorer = make_model(view)
        return Learner(scorer, _Formula(), partial(score, scorer), lambda *_: {})
    if not issubclass(kind, SelfSupervised | KernelFitted):
        raise UserError("model._target_ must be a subclass of one of runner.models.contracts.")

    task.require_rows(view)
    model = make_model(view)

    def embed(dataset: Dataset, view: View) -> Embeddings:
        z = _finite(model(view))
        return by_type(task.over_edge_types(z) if z.ndim == 3 else z, view)

    def validate() -> dict[str, float]:
        return task.validate(embed(task.training_data, view)) if probe_each_epoch else {}

    objective = (_OwnLoss if isinstance(model, SelfSupervised) else _Kernel)(model, view, validate)
    return Learner(model, objective, lambda: task.probe(embed(task.training_data, view)), embed)


def _finite(embeddings: Tensor) -> Tensor:
    # The extremes are NaN if any value is, and need no second array of this size.
    if not all(extreme.isfinite() for extreme in embeddings.aminmax()):
        raise UserError("Training diverged: the embeddings are not finite. Lower train.lr.")
    return embeddings


class _Frozen(Objective):
    summary = "trained without labels, then frozen"

    def __init__(self, model: Any, view: View, validate: Callable[[], dict[str, float]]) -> None:
        super().__init__()
        self.encoder, self.view, self._validate = model, view, validate

    def validate(self) -> dict[str, float]:
        return self._validate()


class _OwnLoss(_Frozen, GradientObjective):
    def losses(self) -> Iterator[Tensor]:
        return self.encoder.losses(self.view)


class _Kernel(_Frozen):
    """The learning rate falls in a line to zero, over all the epochs."""

    def stepper(self, settings: TrainSettings) -> Stepper:
        if settings.weight_decay:
            raise UserError("This model has no weight decay. Use train.weight_decay=0.")
        rates = np.linspace(settings.lr, 0, settings.epochs + 1).tolist()

        def epoch(number: int, advance: Advance) -> float:
            losses = []
            for step in self.encoder.epoch(rates[number], rates[number + 1]):
                losses.append(step.loss)
                advance(step.done)
            return fmean(losses)

        tables = self.encoder.working_tables()
        return Stepper(epoch, None if tables is None else list(map(torch.from_numpy, tables)))


class _Formula(Objective):
    summary = "nothing to train"

    def stepper(self, settings: TrainSettings) -> None:
        return None

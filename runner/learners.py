"""Joining a model to a task: for each kind of model, what is trained and how it is scored."""

from collections.abc import Callable, Iterator
from functools import cache, partial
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
from runner.models.devices.moving import CPU, move_model
from runner.models.sampling.passes import on_device, whole
from runner.models.views import View
from runner.settings import TrainSettings
from runner.tasks.task import Outcome, Task
from runner.tasks.training import Embeddings, EncoderMaker, by_type
from runner.trainer import Advance, GradientObjective, Objective, Stepper


class Learner(NamedTuple):
    model: Model
    objective: Objective
    score: Callable[[], Outcome]
    embed: Callable[[Dataset], Embeddings]  # of the task's graph, or of another


def join(
    make_model: partial[Any],
    task: Task[Any],
    view: View,
    build_view: Callable[[Dataset], View],
    settings: TrainSettings,
    device: torch.device = CPU,
) -> Learner:
    @cache
    def view_of(dataset: Dataset) -> View:
        other = view if dataset is task.training_data else build_view(dataset)
        if other.relations != view.relations:
            names = ", ".join(task.training_data.edge_types)
            raise UserError(
                f"The graph must have the edge types {names}, each directed if it was in training."
            )
        return other

    learner = _learner(EncoderMaker(make_model, view, view_of), task, settings.probe_each_epoch)
    if settings.batch_size:
        learner.objective.use_batches(settings.batch_size, settings.fanouts)
    elif settings.fanouts is not None:
        raise UserError("train.fanouts needs a train.batch_size, such as 1024.")
    learner.objective.move_to(device)
    return learner


def _learner(maker: EncoderMaker, task: Task[Any], probe_each_epoch: bool) -> Learner:
    kind, view = maker.kind if isinstance(maker.kind, type) else object, maker.view
    if issubclass(kind, Encoder | GraphModel | Forecaster):
        trained = task.objective(maker, view)

        def encode(dataset: Dataset) -> Embeddings:
            return trained.embed(dataset, maker.view_of(dataset))

        return Learner(
            trained.encoder, trained, lambda: task.score(trained, encode(task.scoring_data)), encode
        )
    if issubclass(kind, PairScorer):
        score = task.pair_scoring(view)
        scorer = maker.make(view)
        return Learner(scorer, _Formula(), partial(score, scorer), lambda _: {})
    if not issubclass(kind, SelfSupervised | KernelFitted):
        raise UserError("model._target_ must be a subclass of one of runner.models.contracts.")
    task.require_rows(view)
    model = maker.make(view)

    def embed(dataset: Dataset) -> Embeddings:
        own = maker.view_of(dataset)
        z = _finite(whole(model, own, objective.device))
        return by_type(task.over_edge_types(z) if z.ndim == 3 else z, own)

    def validate() -> dict[str, float]:
        return task.validate(embed(task.validation_data)) if probe_each_epoch else {}

    objective = (_OwnLoss if isinstance(model, SelfSupervised) else _Kernel)(model, view, validate)
    return Learner(model, objective, lambda: task.probe(embed(task.scoring_data)), embed)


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
    def move_to(self, device: torch.device) -> None:
        self.device = device
        move_model(self.encoder, device)

    def losses(self) -> Iterator[Tensor]:
        return self.encoder.losses(on_device(self.view, self.device))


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

"""The one training loop."""

import math
import statistics
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import torch
from torch import Tensor, nn

from runner.adam import Adam
from runner.errors import UserError, suggest
from runner.settings import TrainSettings

_LOWER_IS_BETTER = {"loss"}


class Objective(nn.Module, ABC):
    """Everything that is trained, with its loss. It is never given test data."""

    summary: str  # what the model learns from, in a few words that are stored with the scores

    @abstractmethod
    def epochs(self, settings: TrainSettings, advance: Callable[[float], None]) -> Iterator[float]:
        """Train, yielding each epoch's mean loss. A long one tells `advance` the share done."""

    def validate(self) -> dict[str, float]:
        """Scores on validation data. With none, training keeps the last epoch's weights."""
        return {}


class GradientObjective(Objective):
    @abstractmethod
    def losses(self) -> Iterator[Tensor]:
        """One epoch: the loss of each batch. The weights are updated after each."""

    def epochs(self, settings: TrainSettings, advance: Callable[[float], None]) -> Iterator[float]:
        optimizer = Adam(self.parameters(), settings.lr, settings.weight_decay)
        for _ in range(settings.epochs):
            losses = []
            for loss in self.train().losses():
                loss.backward()
                optimizer.step()
                losses.append(loss.item())
            yield statistics.fmean(losses)


class Fit(NamedTuple):
    epochs: int
    best_epoch: int


def fit(
    objective: Objective,
    settings: TrainSettings,
    report: Callable[[int, dict[str, float]], None],
    advance: Callable[[float], None] = lambda share: None,
) -> Fit:
    """Train, and leave the objective in evaluation mode with the weights of its best epoch."""
    state = objective.state_dict()
    best_state: dict[str, Tensor] = {}
    best_merit: tuple[float, ...] = (-math.inf,)
    epoch = best_epoch = 0
    for epoch, loss in enumerate(objective.epochs(settings, advance), start=1):
        with torch.no_grad():
            scores = objective.eval().validate()
        values = {"train_loss": loss} | {f"val_{name}": score for name, score in scores.items()}
        report(epoch, values)
        _require_finite(values, epoch, settings.lr)

        if not scores:
            best_epoch = epoch
        elif (merit := _merit(scores, settings.monitor)) > best_merit:
            best_merit, best_epoch = merit, epoch
            best_state = {name: tensor.clone() for name, tensor in state.items()}
        elif settings.patience and epoch - best_epoch >= settings.patience:
            break
    objective.eval().load_state_dict(best_state, strict=bool(best_state))
    return Fit(epoch, best_epoch)


def _merit(scores: Mapping[str, float], monitor: str) -> tuple[float, ...]:
    """Higher is better. The loss breaks ties, which are common on a small validation set."""
    if monitor not in scores:
        raise UserError(f"train.monitor={monitor} is not a score here. {suggest(monitor, scores)}")
    sign = -1 if monitor in _LOWER_IS_BETTER else 1
    return sign * scores[monitor], -scores.get("loss", 0.0)


def _require_finite(values: Mapping[str, float], epoch: int, lr: float) -> None:
    for name, value in values.items():
        if not math.isfinite(value):
            raise UserError(
                f"Training diverged: {name} is {'NaN' if math.isnan(value) else 'infinite'} at "
                f"epoch {epoch}.\nLower train.lr (now {lr:g}), or check the scale of the features."
            )

"""The one training loop."""

import math
import statistics
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from runner.adam import Adam
from runner.errors import IncompatibleError, UserError, suggest
from runner.runtime import seed_epoch
from runner.scores import direction
from runner.settings import Fanouts, TrainSettings

type Advance = Callable[[float], None]  # told what share of a long epoch is done
_SAMPLING_MODELS = "gcn, graphsage, gat, gin, rgcn, han, lase or mlp"


class Stepper(NamedTuple):
    epoch: Callable[[int, Advance], float]  # trains that epoch, counted from 0; gives its mean loss
    state: Sequence[Tensor] | None  # what that changes besides the weights; None if unknown


class Objective(nn.Module, ABC):
    """Everything that is trained, with its loss. It is never given test data."""

    summary: str  # what the model learns from, in a few words that are stored with the scores
    device = torch.device("cpu")
    samples_neighbours = False

    def move_to(self, device: torch.device) -> None:
        """Use this device, if the model can."""

    def use_batches(self, size: int, fanouts: Fanouts) -> None:
        raise IncompatibleError(
            "train.batch_size: this model trains on the whole graph. Use null, or a model that "
            f"samples neighbours: {_SAMPLING_MODELS}."
        )

    def advice_on_memory(self) -> str:
        return "Lower model.dim, or use model=graphsage train.batch_size=1024."

    @abstractmethod
    def stepper(self, settings: TrainSettings) -> Stepper | None:
        """None if there is nothing to train."""

    def validate(self) -> dict[str, float]:
        """Scores on validation data. With none, training keeps the last epoch's weights."""
        return {}


class GradientObjective(Objective):
    share_done = 0.0  # of the epoch, if `losses` keeps count

    @abstractmethod
    def losses(self) -> Iterator[Tensor]:
        """One epoch: the loss of each batch. The weights are updated after each."""

    def stepper(self, settings: TrainSettings) -> Stepper | None:
        if not list(self.parameters()):
            return None
        optimizer = Adam(self.parameters(), settings.lr, settings.weight_decay)

        def epoch(number: int, advance: Advance) -> float:
            losses = []
            for loss in self.train().losses():
                loss.backward()
                optimizer.step()
                losses.append(loss.item())
                if self.share_done:
                    advance(self.share_done)
            return statistics.fmean(losses)

        return Stepper(epoch, optimizer.tensors())


class Trainer:
    def __init__(self, objective: Objective, settings: TrainSettings) -> None:
        self.history: list[dict[str, float]] = []
        self.best_epoch = 0
        self._objective, self._settings = objective, settings
        self._stepper = objective.stepper(settings) if settings.epochs else None
        self._weights = objective.state_dict()
        self._best_weights: dict[str, Tensor] = {}
        self._best_merit: tuple[float, ...] = (-math.inf,)

    def epochs(self, advance: Advance = lambda share: None) -> Iterator[dict[str, float]]:
        """Train, and leave the objective in evaluation mode with the weights of its best epoch."""
        while self._stepper and not self._is_done():
            seed_epoch(len(self.history))
            loss = self._stepper.epoch(len(self.history), advance)
            with torch.no_grad():
                scores = self._objective.eval().validate()
            values = {"train_loss": loss} | {f"val_{name}": x for name, x in scores.items()}
            self.history.append(values)
            _require_finite(values, len(self.history), self._settings.lr)
            self._keep_if_best(scores)
            yield values
        self._objective.eval().load_state_dict(self._best_weights, strict=bool(self._best_weights))
        self._stepper, self._best_weights = None, {}  # scoring has use for their memory

    def snapshot(self) -> dict[str, Any] | None:
        """Between two epochs, all that the later ones depend on, if that is known."""
        if self._stepper is None or self._stepper.state is None:
            return None
        return {
            "tensors": self._changing(),
            "best": (self.best_epoch, self._best_merit, self._best_weights),
            "history": self.history,
            "random": torch.get_rng_state(),
        }

    def restore(self, snapshot: Mapping[str, Any]) -> None:
        for live, stored in zip(self._changing(), snapshot["tensors"], strict=True):
            live.copy_(stored)
        self.best_epoch, self._best_merit, self._best_weights = snapshot["best"]
        self.history[:] = snapshot["history"]
        torch.set_rng_state(snapshot["random"])

    def _changing(self) -> list[Tensor]:
        return [*self._weights.values(), *((self._stepper and self._stepper.state) or ())]

    def _is_done(self) -> bool:
        epoch, patience = len(self.history), self._settings.patience or math.inf
        return epoch >= self._settings.epochs or epoch - self.best_epoch >= patience

    def _keep_if_best(self, scores: Mapping[str, float]) -> None:
        if not scores:
            self.best_epoch = len(self.history)
        elif (merit := _merit(scores, self._settings.monitor)) > self._best_merit:
            self._best_merit, self.best_epoch = merit, len(self.history)
            self._best_weights = {name: tensor.clone() for name, tensor in self._weights.items()}


def _merit(scores: Mapping[str, float], monitor: str) -> tuple[float, ...]:
    """Higher is better. The loss breaks ties, which are common on a small validation set."""
    if monitor not in scores:
        raise UserError(f"train.monitor={monitor} is not a score here. {suggest(monitor, scores)}")
    return direction(monitor) * scores[monitor], -scores.get("loss", 0.0)


def _require_finite(values: Mapping[str, float], epoch: int, lr: float) -> None:
    for name, value in values.items():
        if not math.isfinite(value):
            raise UserError(
                f"Training diverged: {name} is {'NaN' if math.isnan(value) else 'infinite'} at "
                f"epoch {epoch}.\nLower train.lr (now {lr:g}), or check the scale of the features."
            )

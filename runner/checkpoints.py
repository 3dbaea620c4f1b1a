"""Tensors on disk: a run's weights, and the checkpoint that an interrupted run goes on from."""

import logging
import math
import pickle
import time
from pathlib import Path
from typing import Any

import torch

from runner.files import Paced, replacing
from runner.trainer import Trainer

DAMAGED = pickle.UnpicklingError, RuntimeError, EOFError, TypeError
_log = logging.getLogger(__name__)


def save_tensors(path: Path, content: Any) -> None:
    with replacing(path) as scratch, scratch.open("wb") as file:
        try:
            torch.save(content, file)
        except RuntimeError as error:
            raise error.__context__ or error from None  # torch's hides the cause: a full disk


class Checkpoint:
    def __init__(self, path: Path, trainer: Trainer, started: float) -> None:
        self._path, self._trainer, self._started = path, trainer, started
        self._paced = Paced()
        if path.exists():
            self._restore()

    @property
    def seconds(self) -> float:
        """Spent on this training, over all attempts."""
        return time.perf_counter() - self._started

    def save_if_due(self) -> None:
        self._paced(self._save)

    def _restore(self) -> None:
        try:
            snapshot = torch.load(self._path, map_location="cpu", weights_only=True)
        except (*DAMAGED, OSError):
            _log.warning("%s is damaged, so training starts again.", self._path)
            return
        self._trainer.restore(snapshot)
        self._started -= snapshot["seconds"]
        _log.info("Continuing from the checkpoint after epoch %d.", len(self._trainer.history))

    def _save(self) -> None:
        if snapshot := self._trainer.snapshot():
            try:
                save_tensors(self._path, snapshot | {"seconds": self.seconds})
            except OSError as error:
                _log.warning("Training goes on without checkpoints: %s", error)
                self._paced.least_seconds = math.inf

"""The contract between a task and the runner."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.models.encoder import Encoder
from runner.models.views import View
from runner.trainer import Objective

Columns: TypeAlias = dict[str, Iterable[Any]]
EncoderMaker: TypeAlias = Callable[[int | None], Encoder]  # from the width that the task wants


class EncoderObjective(Objective):
    """An encoder on its view, to which a task adds a head and a loss."""

    def __init__(self, encoder: Encoder, view: View, target_count: int) -> None:
        super().__init__()
        self.encoder, self.view, self.target_count = encoder, view, target_count

    def encode(self) -> Tensor:
        """The encoder's output for the target nodes."""
        return self.encoder(self.view)[: self.target_count]


class Outcome(NamedTuple):
    val: dict[str, float]
    test: dict[str, float]
    tables: dict[str, Columns]  # each is written to the run folder as <name>.csv


_Trained = TypeVar("_Trained", bound=EncoderObjective)


class Task(ABC, Generic[_Trained]):
    """Built as `Task(dataset, seed, **settings)`, so its split cannot depend on the model."""

    training_data: Dataset  # all that the model's view is made from: nothing held out is in it
    protocol: str  # how the scores come about, in a line that is stored with them

    @abstractmethod
    def objective(self, make_encoder: EncoderMaker, view: View) -> _Trained: ...

    @abstractmethod
    def score(self, trained: _Trained) -> Outcome:
        """Called once, after training. Only here may test data be read."""


def embedding_columns(dataset: Dataset, embeddings: Tensor) -> Columns:
    columns: Columns = {"id": dataset.target_ids}
    return columns | {f"dim_{i}": values for i, values in enumerate(embeddings.numpy().T)}

"""The contract between a task and the runner."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar, cast

import torch
from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError
from runner.models.contracts import Encoder, GraphModel, PairScorer
from runner.models.views import MERGED, View
from runner.tasks.pair_scores import TypedScores
from runner.trainer import GradientObjective

Embeddings: TypeAlias = dict[str, Tensor]  # by node type, the target type first
Writer: TypeAlias = Callable[[Path], None]


@dataclass(frozen=True)
class EncoderMaker:
    """Makes a model that the task's loss trains. A task that knows other kinds calls `make`."""

    make: partial[Any]
    view: View

    @property
    def kind(self) -> type:
        return cast(type, self.make.func)

    def __call__(self, out_dim: int | None, view: View | None = None) -> Encoder:
        if not issubclass(self.kind, Encoder):
            fix = "task=forecasting"
            if issubclass(self.kind, GraphModel):
                fix = "task=graph_classification or graph_regression, with its own readout"
            raise IncompatibleError(f"This model makes no node embeddings. Use {fix}.")
        return self.make(view or self.view, out_dim)


class Fold(NamedTuple):
    val: dict[str, float]
    test: dict[str, float]
    history: Sequence[dict[str, float]]
    train_seconds: float


def shuffled_batches(count: int, size: int) -> Sequence[Tensor]:
    """Of about equal sizes, as a last batch of one would upset batch normalisation."""
    return torch.randperm(count).tensor_split(-(-count // size))


def by_type(output: Tensor, view: View) -> Embeddings:
    return {kind: output[rows] for kind, rows in view.rows.items()}


class EncoderObjective(GradientObjective):
    """An encoder on its view, to which a task adds a head and a loss."""

    def __init__(self, encoder: Any, view: View) -> None:
        super().__init__()
        self.encoder, self.view = encoder, view

    def encode(self) -> Tensor:
        """The encoder's output for the target nodes."""
        return self.encoder(self.view)[next(iter(self.view.rows.values()))]

    def embed(self, dataset: Dataset, view: View) -> Embeddings:
        """Of the graph that it was trained on, or of another."""
        return by_type(self.encoder(view), view)


NodeReadout: TypeAlias = Callable[[Dataset, Embeddings], Writer]


class PairReadout(NamedTuple):
    ends: tuple[str, str]
    scores: Callable[[Embeddings], TypedScores]
    ranks_links: bool


class Outcome(NamedTuple):
    val: dict[str, float]
    test: dict[str, float]
    files: dict[str, Writer]  # by name in the run's folder
    readout: NodeReadout | PairReadout  # from any graph's embeddings to predictions
    findings: Mapping[str, dict[str, float]] = {}  # named tables, to report beside the scores


_Trained = TypeVar("_Trained", bound=EncoderObjective)


class Task(ABC, Generic[_Trained]):
    """Built as `Task(dataset, seed, **settings)`, so its split cannot depend on the model.

    One of `score`, `probe` and `pair_scoring` scores a run, once. Only they may read test data.
    """

    training_data: Dataset  # all that the model's view is made from: nothing held out is in it
    protocol: str  # how the scores come about, in a line that is stored with them
    notes: Sequence[str] = ()
    ends: Sequence[str] = ()  # the node types of the pairs that it scores, if it does
    has_fixed_split = False  # whether every seed holds out the same data
    makes_inputs = False  # whether `with_inputs` gives the nodes of any graph their features
    single_split: Sequence[str] = ()  # overrides under which no validation data is ever tested
    fold = ""  # its name among its `folds`

    def folds(self) -> Iterator["Task[_Trained]"]:
        """Further splits, each of which trains a model of its own. A run's scores are the mean."""
        return iter(())

    def rescored(self, folds: Mapping[str, Fold]) -> Mapping[str, Fold]:
        """For a protocol whose scores depend on all the folds together."""
        return folds

    def with_inputs(self, dataset: Dataset) -> Dataset:
        """A new graph, prepared as `training_data` was."""
        return dataset

    @abstractmethod
    def objective(self, make_encoder: EncoderMaker, view: View) -> _Trained: ...

    def score(self, trained: _Trained) -> Outcome:
        """Score an encoder that `objective` trained."""
        return self.probe({self.training_data.target: trained.encode()})

    @abstractmethod
    def probe(self, embeddings: Embeddings) -> Outcome:
        """Score frozen embeddings."""

    def validate(self, embeddings: Embeddings) -> dict[str, float]:
        """The validation scores of a probe on frozen embeddings, if the task has any."""
        return {}

    def over_edge_types(self, vectors: Tensor) -> Tensor:
        """What the task takes of [nodes, edge types, dim]."""
        return vectors.mean(1)

    def require_rows(self, view: View) -> None:
        """Refuse a view that leaves out nodes whose embeddings `probe` needs."""
        for kind in self.ends:
            if kind not in view.rows:
                raise IncompatibleError(
                    f"This model's view has no {kind} nodes to link. Use view={MERGED}, other "
                    "metapaths or another task.between."
                )

    def pair_scoring(self, view: View) -> Callable[[PairScorer], Outcome]:
        raise IncompatibleError("This model only scores pairs of nodes. Use task=link_prediction.")

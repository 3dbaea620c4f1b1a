"""The contract between a task and the runner."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError
from runner.models.contracts import PairScorer
from runner.models.views import MERGED, View
from runner.tasks.pair_scores import TypedScores
from runner.tasks.training import Embeddings, EncoderMaker, EncoderObjective

type Writer = Callable[[Path], None]


class Fold(NamedTuple):
    val: dict[str, float]
    test: dict[str, float]
    history: Sequence[dict[str, float]]
    train_seconds: float


type NodeReadout = Callable[[Dataset, Embeddings], Writer]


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


class Task[Trained: EncoderObjective](ABC):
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

    @property
    def validation_data(self) -> Dataset:
        """The graph that `validate` is given embeddings of."""
        return self.training_data

    @property
    def scoring_data(self) -> Dataset:
        """The graph that `score` and `probe` are given embeddings of."""
        return self.training_data

    def folds(self) -> Iterator[Task[Trained]]:
        """Further splits, each of which trains a model of its own. A run's scores are the mean."""
        return iter(())

    def rescored(self, folds: Mapping[str, Fold]) -> Mapping[str, Fold]:
        """For a protocol whose scores depend on all the folds together."""
        return folds

    def with_inputs(self, dataset: Dataset) -> Dataset:
        """A new graph, prepared as `training_data` was."""
        return dataset

    @abstractmethod
    def objective(self, make_encoder: EncoderMaker, view: View) -> Trained: ...

    def score(self, trained: Trained, embeddings: Embeddings) -> Outcome:
        """Score an encoder that `objective` trained."""
        return self.probe({self.training_data.target: embeddings[self.training_data.target]})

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

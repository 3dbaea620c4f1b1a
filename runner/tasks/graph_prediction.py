"""Predict a class or a number for each graph of a collection, by cross-validation."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from copy import copy
from statistics import fmean
from typing import Annotated, Literal, Self

import numpy as np
import torch
from pydantic import Field
from torch import Tensor

from runner.datasets.collections import with_degree_features, with_virtual_nodes
from runner.datasets.dataset import GRAPH, Dataset
from runner.datasets.targets import Collection
from runner.errors import IncompatibleError, UserError
from runner.models.segments import Segments
from runner.models.views import View
from runner.scores import direction, leading
from runner.tasks.exports import Columns, table
from runner.tasks.graph_objective import GraphObjective, ReadoutChoice
from runner.tasks.splits import choose_folds, is_published, part_names
from runner.tasks.targets import Answers, validation_scores
from runner.tasks.task import Fold, Outcome, Task, Writer
from runner.tasks.training import Embeddings, EncoderMaker


class GraphPrediction(Task[GraphObjective]):
    """Itself the last fold."""

    makes_inputs = True
    single_split = ("task.folds=1",)

    def __init__(
        self,
        dataset: Dataset,
        seed: int,
        *,
        folds: Annotated[int, Field(ge=1, le=100)],
        split: Literal["auto", "random"],
        readout: ReadoutChoice,
        protocol: Literal["default", "best_epoch"] = "default",
    ) -> None:
        if dataset.collection is None:
            raise IncompatibleError(
                "This dataset is one graph, and this task needs many, such as dataset=necklaces.\n"
                "In your own files, add a graph column."
            )
        self._dataset = dataset
        self._readout = readout
        self._answers = self.answers(dataset.collection)
        self._peeks = protocol == "best_epoch"
        published = dataset.collection.folds if split == "auto" else ()
        self._splits, self.protocol = choose_folds(self._answers.strata, published, folds, seed)
        self.has_fixed_split = is_published(self.protocol)
        if self._peeks:
            self._splits = [
                s._replace(train=np.union1d(s.train, s.val), val=s.test) for s in self._splits
            ]
            self.protocol += "; the epoch with the best mean on the test folds"
        if not (dataset.features or dataset.attributes):
            self.notes = ["No features for the nodes: their inputs are their degrees."]
        self._become(len(self._splits) - 1)

    @abstractmethod
    def answers(self, collection: Collection) -> Answers: ...

    def folds(self) -> Iterator[Self]:
        return (copy(self)._become(index) for index in range(len(self._splits) - 1))

    def _become(self, index: int) -> Self:
        assert self._dataset.collection
        self._split, self.fold = self._splits[index], f"fold-{index + 1}"
        self._target = self._answers.target(self._split.train)
        nodes = np.flatnonzero(np.isin(self._dataset.collection.graph_of, self._split.train))
        self.training_data = self.with_inputs(self._dataset.for_training(nodes))
        return self

    def with_inputs(self, dataset: Dataset) -> Dataset:
        if dataset.collection is None:
            raise UserError("This run predicts for whole graphs, so the edges need a graph column.")
        dataset = dataset if dataset.features else with_degree_features(dataset)
        return with_virtual_nodes(dataset) if self._readout == "virtual" else dataset

    def rescored(self, folds: Mapping[str, Fold]) -> Mapping[str, Fold]:
        if not self._peeks:
            return folds
        metric = leading(folds[self.fold].val)
        epochs = list(zip(*(fold.history for fold in folds.values()), strict=False))
        if not epochs or f"val_{metric}" not in epochs[0][0]:
            return {name: fold._replace(val={}) for name, fold in folds.items()}
        best = max(
            epochs, key=lambda each: direction(metric) * fmean(e[f"val_{metric}"] for e in each)
        )
        return {
            name: fold._replace(val={}, test={score: epoch[f"val_{score}"] for score in fold.test})
            for (name, fold), epoch in zip(folds.items(), best, strict=True)
        }

    def objective(self, make_encoder: EncoderMaker, view: View) -> GraphObjective:
        data = self.training_data
        return GraphObjective(make_encoder, view, data, self._answers, self._split, self._readout)

    def score(self, trained: GraphObjective, embeddings: Embeddings) -> Outcome:
        return self._outcome(lambda _, z: z[GRAPH], embeddings)

    def require_rows(self, view: View) -> None:
        if self._readout in ("set2set", "virtual"):
            raise IncompatibleError(f"Frozen embeddings cannot learn task.readout={self._readout}.")

    def probe(self, embeddings: Embeddings) -> Outcome:
        return self._outcome(self._fitted(embeddings), embeddings)

    def validate(self, embeddings: Embeddings) -> dict[str, float]:
        outputs, graphs = self._fitted(embeddings)(self.training_data, embeddings), self._split.val
        return validation_scores(self._target, outputs[graphs], self._answers.truth[graphs])

    def _fitted(self, embeddings: Embeddings) -> Callable[[Dataset, Embeddings], Tensor]:
        def pooled(data: Dataset, z: Embeddings) -> Tensor:
            assert data.collection
            graph_of = torch.from_numpy(data.collection.graph_of)
            pool = getattr(Segments(graph_of.bincount()), self._readout.replace("auto", "sum"))
            return pool(z[data.target][graph_of.argsort(stable=True)])

        x = pooled(self.training_data, embeddings)
        train, val = ((x[graphs], self._answers.truth[graphs]) for graphs in self._split[:2])
        probe = self._target.probe(train, val)
        return lambda data, z: probe(pooled(data, z))

    def _outcome(self, predict: Callable[[Dataset, Embeddings], Tensor], z: Embeddings) -> Outcome:
        outputs, truth = predict(self.training_data, z), self._answers.truth
        known: Columns = {
            "split": part_names(len(truth), self._split),
            "label": self._answers.column(),
        }
        own = table({"id": self._dataset.ids_of(GRAPH), **known, **self._target.columns(outputs)})

        def readout(data: Dataset, z: Embeddings) -> Writer:
            if data is self._dataset:
                return own
            return table({"id": data.ids_of(GRAPH), **self._target.columns(predict(data, z))})

        val, test = (self._target.scores(outputs[part], truth[part]) for part in self._split[1:])
        return Outcome(val, test, {"predictions.csv": own}, readout)


class GraphClassification(GraphPrediction):
    def answers(self, collection: Collection) -> Answers:
        if collection.labels is None:
            raise IncompatibleError(_LACKING.format("classes", "task=graph_regression"))
        return Answers.of_labels(collection.labels)


class GraphRegression(GraphPrediction):
    def answers(self, collection: Collection) -> Answers:
        if collection.values is None:
            raise IncompatibleError(_LACKING.format("numbers", "task=graph_classification"))
        return Answers.of_values(collection.values)


_LACKING = "These graphs have no {} to predict. Use {}, or give them a label in dataset.graphs."

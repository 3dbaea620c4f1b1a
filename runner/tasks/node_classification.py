"""Predict each target node's class, or classes, from the labels of some."""

from collections.abc import Callable
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError, UserError
from runner.models.views import View
from runner.tasks.exports import Columns, class_columns, embedding_files, table
from runner.tasks.metrics import classification_scores
from runner.tasks.objectives import LabelObjective
from runner.tasks.probes import han_protocol_scores
from runner.tasks.splits import Fraction, SplitChoice, choose_split, is_published, part_names
from runner.tasks.targets import Answers, Classes, validation_scores
from runner.tasks.task import Embeddings, EncoderMaker, Outcome, Task, Writer


class NodeClassification(Task[LabelObjective]):
    def __init__(
        self,
        dataset: Dataset,
        seed: int,
        *,
        protocol: Literal["classifier", "knn", "top_k"],
        knn_fraction: Fraction,
        probe: Literal["tuned", "plain"],
        split: SplitChoice,
        stratify: bool,
    ) -> None:
        if dataset.labels is None:
            raise IncompatibleError(
                "This dataset has no labels to predict. Use task=link_prediction or embedding."
            )
        self._labels, self._seed, self._rule, self._probe = dataset.labels, seed, protocol, probe
        self._knn_fraction = knn_fraction
        self._split, self.protocol = choose_split(
            dataset.labels, dataset.split, split, seed, stratify=stratify
        )
        self.has_fixed_split = is_published(self.protocol)
        self._classes = Classes(dataset.labels.names, dataset.labels.is_multi)
        self.training_data = dataset.for_training(self._split.train)
        if protocol == "knn":
            if dataset.labels.is_multi:
                raise IncompatibleError("task.protocol=knn needs one label for each node.")
            if min(len(self._split.val), len(self._split.test)) < 2:
                raise UserError("task.protocol=knn needs two or more validation and test nodes.")
            self.protocol += f"; KNN given {100 * knn_fraction:g}% of held-out labels, and k-means"
        elif protocol == "top_k" and dataset.labels.is_multi:
            self.protocol += "; top-k, told each node's number of labels"
        if probe == "plain":
            self.protocol += "; untuned probe"

    def objective(self, make_encoder: EncoderMaker, view: View) -> LabelObjective:
        answers, embeddings = Answers.of_labels(self._labels), self._rule == "knn"
        return LabelObjective(make_encoder, view, answers, self._split, embeddings=embeddings)

    def score(self, trained: LabelObjective) -> Outcome:
        encoded = {self.training_data.target: trained.encode()}
        return self._outcome(trained.head, encoded, export=self._rule == "knn")

    def probe(self, embeddings: Embeddings) -> Outcome:
        return self._outcome(self._fitted(embeddings), embeddings, export=True)

    def validate(self, embeddings: Embeddings) -> dict[str, float]:
        nodes = self._split.val
        logits = self._fitted(embeddings)(embeddings[self.training_data.target][nodes])
        return validation_scores(
            self._classes, logits, torch.from_numpy(self._labels.classes[nodes])
        )

    def _fitted(self, embeddings: Embeddings) -> Callable[[Tensor], Tensor]:
        x, classes = embeddings[self.training_data.target], self._labels.classes
        train, val = ((x[nodes], torch.from_numpy(classes[nodes])) for nodes in self._split[:2])
        return self._classes.probe(train, None if self._probe == "plain" else val)

    def _outcome(
        self, classify: Callable[[Tensor], Tensor], embeddings: Embeddings, *, export: bool
    ) -> Outcome:
        labels, data = self._labels, self.training_data
        logits = classify(embeddings[data.target])
        predicted = self._classes.decide(logits)
        if self._rule == "top_k" and labels.is_multi:
            places = logits.argsort(dim=1, descending=True, stable=True).argsort(1).numpy()
            predicted = places < labels.classes.sum(1, keepdims=True).clip(min=1)

        def scores(nodes: np.ndarray) -> dict[str, float]:
            truth = labels.classes[nodes]
            if self._rule != "knn":
                return classification_scores(truth, predicted[nodes])
            rows, classes = embeddings[data.target].numpy()[nodes], len(labels.names)
            return han_protocol_scores(rows, truth, classes, self._knn_fraction, self._seed)

        parts = part_names(data.target_count, self._split)
        known: Columns = {"split": parts, "label": labels.as_text()}
        files = {"predictions.csv": self._table(data, known, logits, predicted)}
        files |= embedding_files(data, embeddings) if export else {}

        def readout(graph: Dataset, z: Embeddings) -> Writer:
            if graph.graph is data.graph:
                return files["predictions.csv"]
            new_logits = classify(z[graph.target])
            return self._table(graph, {}, new_logits, self._classes.decide(new_logits))

        return Outcome(scores(self._split.val), scores(self._split.test), files, readout)

    def _table(
        self, data: Dataset, known: Columns, logits: Tensor, predicted: np.ndarray
    ) -> Writer:
        labels = self._labels._replace(classes=predicted)
        return table({"id": data.target_ids, **known} | class_columns(labels, logits))

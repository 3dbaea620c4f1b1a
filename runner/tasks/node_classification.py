"""Predict each target node's class, or classes, from the labels of some."""

from typing import Literal

import numpy as np
from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError, UserError
from runner.tasks.exports import Columns, class_columns
from runner.tasks.metrics import classification_scores
from runner.tasks.node_task import NodeTask
from runner.tasks.probes import han_protocol_scores
from runner.tasks.splits import Fraction, SplitChoice, choose_split
from runner.tasks.targets import Answers, Classes, Probe, Rows


class NodeClassification(NodeTask):
    target: Classes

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
        inductive: bool = False,
    ) -> None:
        if (labels := dataset.labels) is None:
            raise IncompatibleError(
                "This dataset has no labels to predict. Use task=link_prediction or embedding."
            )
        chosen = choose_split(labels, dataset.split, split, seed, stratify=stratify)
        super().__init__(dataset, Answers.of_labels(labels), chosen, inductive)
        self._labels = labels
        self._seed = seed
        self._probe = probe
        self._knn_fraction = knn_fraction
        self.has_head, self._is_told = protocol == "knn", protocol == "top_k" and labels.is_multi
        if protocol == "knn":
            if labels.is_multi:
                raise IncompatibleError("task.protocol=knn needs one label for each node.")
            if min(len(self.split.val), len(self.split.test)) < 2:
                raise UserError("task.protocol=knn needs two or more validation and test nodes.")
            self.protocol += f"; KNN given {100 * knn_fraction:g}% of held-out labels, and k-means"
        elif self._is_told:
            self.protocol += "; top-k, told each node's number of labels"
        if probe == "plain":
            self.protocol += "; untuned probe"

    def fitted(self, train: Rows, val: Rows) -> Probe:
        return self.target.probe(train, None if self._probe == "plain" else val)

    def scores(self, z: Tensor, outputs: Tensor, nodes: np.ndarray) -> dict[str, float]:
        truth = self._labels.classes[nodes]
        if not self.has_head:
            return classification_scores(truth, self._decided(outputs[nodes], truth))
        rows, classes = z.numpy()[nodes], self.target.width
        return han_protocol_scores(rows, truth, classes, self._knn_fraction, self._seed)

    def columns(self, outputs: Tensor) -> Columns:
        predicted = self._decided(outputs, self._labels.classes)
        return class_columns(self._labels._replace(classes=predicted), outputs)

    def _decided(self, logits: Tensor, truth: np.ndarray) -> np.ndarray:
        if not self._is_told:
            return self.target.decide(logits)
        places = logits.argsort(dim=1, descending=True, stable=True).argsort(1).numpy()
        return places < truth.sum(1, keepdims=True).clip(min=1)

"""Predict each target node's class from the labels of some."""

from typing import Literal

import numpy as np
from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError, UserError
from runner.models.views import View
from runner.tasks.metrics import classification_scores
from runner.tasks.objectives import LabelObjective
from runner.tasks.probes import han_protocol_scores
from runner.tasks.splits import Fraction, SplitChoice, choose_split, part_names
from runner.tasks.task import Columns, EncoderMaker, Outcome, Task, embedding_columns


class NodeClassification(Task[LabelObjective]):
    def __init__(
        self,
        dataset: Dataset,
        seed: int,
        *,
        protocol: Literal["classifier", "knn"],
        knn_fraction: Fraction,
        split: SplitChoice,
    ) -> None:
        if dataset.labels is None:
            raise IncompatibleError("This dataset has no labels to predict. Use task=clustering.")
        self.training_data = dataset.without_labels()
        self._labels, self._seed = dataset.labels, seed
        self._split, self.protocol = choose_split(dataset.labels, dataset.split, split, seed)
        self._uses_knn, self._knn_fraction = protocol == "knn", knn_fraction
        if self._uses_knn:
            if min(len(self._split.val), len(self._split.test)) < 2:
                raise UserError("task.protocol=knn needs two or more validation and test nodes.")
            self.protocol += (
                f"; labels trained the encoder; KNN given {100 * knn_fraction:g}% of the held-out "
                "labels, and k-means"
            )

    def objective(self, make_encoder: EncoderMaker, view: View) -> LabelObjective:
        return LabelObjective(
            make_encoder, view, self._labels, self._split, embeddings=self._uses_knn
        )

    def score(self, trained: LabelObjective) -> Outcome:
        encoded = trained.encode()
        logits = trained.head(encoded)
        tables = {"predictions": self._predictions(logits)}
        if self._uses_knn:
            tables["embeddings"] = embedding_columns(self.training_data, encoded)

        def scores(nodes: np.ndarray) -> dict[str, float]:
            truth, classes = self._labels.classes[nodes], len(self._labels.names)
            if self._uses_knn:
                rows = encoded.numpy()[nodes]
                return han_protocol_scores(rows, truth, classes, self._knn_fraction, self._seed)
            return classification_scores(truth, logits.argmax(1).numpy()[nodes])

        return Outcome(scores(self._split.val), scores(self._split.test), tables)

    def _predictions(self, logits: Tensor) -> Columns:
        names = self._labels.names
        columns: Columns = {
            "id": self.training_data.target_ids,
            "split": part_names(self.training_data, self._split),
            "label": self._labels.as_text(),
            "prediction": [names[index] for index in logits.argmax(1).tolist()],
        }
        probabilities = zip(names, logits.softmax(1).numpy().T, strict=True)
        return columns | {f"p_{name}": column for name, column in probabilities}

"""Predict a number for each target node, from those of some."""

import numpy as np
from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError
from runner.models.views import View
from runner.tasks.exports import Columns, embedding_files, table
from runner.tasks.objectives import LabelObjective
from runner.tasks.splits import SplitChoice, choose_split, is_published, part_names
from runner.tasks.targets import Answers, Probe, validation_scores
from runner.tasks.task import Embeddings, EncoderMaker, Outcome, Task, Writer


class NodeRegression(Task[LabelObjective]):
    def __init__(self, dataset: Dataset, seed: int, *, split: SplitChoice) -> None:
        if dataset.values is None:
            raise IncompatibleError(
                "This dataset has no number to predict for its nodes.\n"
                "In your own nodes, the label column must hold one number or a blank in each row."
            )
        self._answers = Answers.of_values(dataset.values)
        self._split, self.protocol = choose_split(self._answers.strata, dataset.split, split, seed)
        self.has_fixed_split = is_published(self.protocol)
        self._target = self._answers.target(self._split.train)
        self.training_data = dataset.for_training(self._split.train)

    def objective(self, make_encoder: EncoderMaker, view: View) -> LabelObjective:
        return LabelObjective(make_encoder, view, self._answers, self._split, embeddings=False)

    def score(self, trained: LabelObjective) -> Outcome:
        return self._outcome(trained.head, trained.encode())

    def probe(self, embeddings: Embeddings) -> Outcome:
        z = embeddings[self.training_data.target]
        outcome = self._outcome(self._fitted(z), z)
        return outcome._replace(
            files=outcome.files | embedding_files(self.training_data, embeddings)
        )

    def validate(self, embeddings: Embeddings) -> dict[str, float]:
        z, nodes = embeddings[self.training_data.target], self._split.val
        return validation_scores(
            self._target, self._fitted(z)(z[nodes]), self._answers.truth[nodes]
        )

    def _fitted(self, z: Tensor) -> Probe:
        train, val = ((z[nodes], self._answers.truth[nodes]) for nodes in self._split[:2])
        return self._target.probe(train, val)

    def _outcome(self, predict: Probe, z: Tensor) -> Outcome:
        data, outputs = self.training_data, predict(z)
        parts = part_names(data.target_count, self._split)
        known: Columns = {"split": parts, "label": self._answers.column()}

        def scores(nodes: np.ndarray) -> dict[str, float]:
            return self._target.scores(outputs[nodes], self._answers.truth[nodes])

        def readout(graph: Dataset, z: Embeddings) -> Writer:
            given = known if graph.graph is data.graph else {}
            predicted = self._target.columns(predict(z[graph.target]))
            return table({"id": graph.target_ids, **given, **predicted})

        files = {"predictions.csv": readout(data, {data.target: z})}
        return Outcome(scores(self._split.val), scores(self._split.test), files, readout)

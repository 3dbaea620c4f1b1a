"""What the tasks share that predict something of each target node, from the answers of some."""

from dataclasses import replace

import numpy as np
from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.datasets.subsets import without_nodes
from runner.datasets.targets import Split
from runner.errors import IncompatibleError
from runner.models.views import View
from runner.tasks.exports import Columns, embedding_files, table
from runner.tasks.objectives import Answered, LabelObjective
from runner.tasks.splits import is_published, part_names
from runner.tasks.targets import Answers, Probe, Rows, validation_scores
from runner.tasks.task import Outcome, Task, Writer
from runner.tasks.training import Embeddings, EncoderMaker


class NodeTask(Task[LabelObjective]):
    has_head = False  # whether the encoder gives embeddings, and a linear layer the outputs

    def __init__(
        self, dataset: Dataset, answers: Answers, split: tuple[Split, str], inductive: bool
    ) -> None:
        self.answers, (self.split, self.protocol), self._inductive = answers, split, inductive
        self.has_fixed_split = is_published(self.protocol)
        self.target = answers.target(self.split.train)
        self._whole = self._validating = self.training_data = dataset.for_training(self.split.train)
        # Each node's place in the graph that trains, and in the one that validates.
        self._train_places = self._val_places = np.arange(dataset.target_count)
        if inductive:
            self._hide_held_out_nodes()

    @property
    def validation_data(self) -> Dataset:
        return self._validating

    @property
    def scoring_data(self) -> Dataset:
        return self._whole

    def require_rows(self, view: View) -> None:
        if self._inductive and not hasattr(view, "features"):
            raise IncompatibleError(
                "This model knows only the nodes that it trained on, so it cannot be inductive.\n"
                "Use one that reads features, such as graphsage or graphsage_unsupervised."
            )

    def objective(self, make_encoder: EncoderMaker, view: View) -> LabelObjective:
        (train, val, _), truth = self.split, self.answers.truth
        return LabelObjective(
            make_encoder,
            self.target,
            Answered(view, self._train_places[train], truth[train]),
            Answered(make_encoder.view_of(self._validating), self._val_places[val], truth[val]),
            embeddings=self.has_head,
        )

    def score(self, trained: LabelObjective, embeddings: Embeddings) -> Outcome:
        target = self._whole.target
        return self._outcome(trained.head, {target: embeddings[target]}, export=self.has_head)

    def probe(self, embeddings: Embeddings) -> Outcome:
        z = embeddings[self._whole.target]
        train, val = ((z[nodes], self.answers.truth[nodes]) for nodes in self.split[:2])
        return self._outcome(self.fitted(train, val), embeddings, export=True)

    def validate(self, embeddings: Embeddings) -> dict[str, float]:
        z, truth = embeddings[self._whole.target], self.answers.truth
        train, val = ((z[self._val_places[nodes]], truth[nodes]) for nodes in self.split[:2])
        return validation_scores(self.target, self.fitted(train, val)(val[0]), val[1])

    def fitted(self, train: Rows, val: Rows) -> Probe:
        return self.target.probe(train, val)

    def scores(self, z: Tensor, outputs: Tensor, nodes: np.ndarray) -> dict[str, float]:
        return self.target.scores(outputs[nodes], self.answers.truth[nodes])

    def columns(self, outputs: Tensor) -> Columns:
        """The predictions for the task's own nodes."""
        return self.target.columns(outputs)

    def _outcome(self, predict: Probe, embeddings: Embeddings, *, export: bool) -> Outcome:
        data = self._whole
        outputs = predict(z := embeddings[data.target])
        parts = part_names(data.target_count, self.split)
        known: Columns = {"id": data.target_ids, "split": parts, "label": self.answers.column()}
        own = table(known | self.columns(outputs))

        def readout(graph: Dataset, z: Embeddings) -> Writer:
            if graph.graph is data.graph:
                return own
            return table({"id": graph.target_ids, **self.target.columns(predict(z[graph.target]))})

        files = {"predictions.csv": own} | (embedding_files(data, embeddings) if export else {})
        val, test = (self.scores(z, outputs, nodes) for nodes in self.split[1:])
        return Outcome(val, test, files, readout)

    def _hide_held_out_nodes(self) -> None:
        data, (_, val, test) = self._whole, self.split
        if data.target not in data.features:
            raise IncompatibleError(
                "task.inductive=true needs node features, and a model that reads them: a node "
                "that training never saw has no learned input."
            )
        gathered = [kind for kind, source in data.features_from.items() if source == data.target]
        self.notes = [
            f"Ignored: the features of {k} nodes, made from hidden ones." for k in gathered
        ]
        self._whole = replace(
            data, features={kind: x for kind, x in data.features.items() if kind not in gathered}
        )
        self._validating, self._val_places = without_nodes(self._whole, test)
        self.training_data, self._train_places = without_nodes(self._whole, np.append(val, test))
        self.protocol += "; inductive"

"""The loss that trains a model on batches of whole graphs."""

from collections.abc import Iterator
from typing import Literal

import numpy as np
import torch
from torch import Tensor

from runner.datasets.dataset import GRAPH, Dataset
from runner.datasets.targets import Split
from runner.errors import IncompatibleError
from runner.models.contracts import GraphModel
from runner.models.devices.moving import move_model, moved
from runner.models.layers.readout import Pooling, Readout
from runner.models.views import GraphView, View
from runner.models.views.batches import Batches
from runner.tasks.targets import Answers, validation_scores
from runner.tasks.training import Embeddings, EncoderMaker, EncoderObjective

type ReadoutChoice = Literal["auto"] | Pooling

_SCORED_AT_ONCE = 512
_BATCH_SIZES = 8, 64
_LEAST_STEPS = 8  # in an epoch; with fewer, patience runs out before a small dataset is learned


class GraphObjective(EncoderObjective):
    summary = "the graphs' labels trained the model"

    def __init__(
        self,
        make_encoder: EncoderMaker,
        view: View,
        data: Dataset,
        answers: Answers,
        split: Split,
        readout: ReadoutChoice,
    ) -> None:
        self._batches, self._target = _batches(data, view), answers.target(split.train)
        training, width = self._batches(split.train), self._target.width
        if readout == "virtual" and not training.graph.num_edges():
            raise IncompatibleError("This model reads no edges, so a virtual node learns nothing.")
        is_own = readout == "auto" and issubclass(make_encoder.kind, GraphModel)
        encoder = make_encoder.make(training, width) if is_own else make_encoder(None, training)
        super().__init__(encoder, view)
        self.batch_size = int(np.clip(len(split.train) // _LEAST_STEPS, *_BATCH_SIZES))
        pooling = "sum" if readout == "auto" else readout
        self.readout = None if is_own else Readout(pooling, encoder.out_dim, width)
        self._train, self._train_truth = split.train, answers.truth[split.train]
        self._val = list(_in_turn(self._batches, split.val))
        self._val_truth = answers.truth[split.val]

    def move_to(self, device: torch.device) -> None:
        self.device, self._val = device, moved(self._val, device)
        for module in filter(None, [self.encoder, self.readout]):
            move_model(module, device)

    def losses(self) -> Iterator[Tensor]:
        for places in self.batches(len(self._train)):
            outputs = self._outputs(moved(self._batches(self._train[places]), self.device))
            loss = self._target.loss(outputs, self._train_truth[places])
            yield loss if self.readout else loss + torch.as_tensor(self.encoder.penalty).cpu()

    def validate(self) -> dict[str, float]:
        outputs = torch.cat(list(map(self._outputs, self._val)))
        return validation_scores(self._target, outputs, self._val_truth)

    def embed(self, dataset: Dataset, view: View) -> Embeddings:
        every = _in_turn(_batches(dataset, view), np.arange(len(dataset.ids_of(GRAPH))))
        return {GRAPH: torch.cat([self._outputs(moved(batch, self.device)) for batch in every])}

    def _outputs(self, batch: GraphView) -> Tensor:
        if self.readout:
            return self.readout(batch.segments, self.encoder(batch)).cpu()
        return self.encoder.of_graphs(batch).cpu()


def _batches(data: Dataset, view: View) -> Batches:
    if not isinstance(view, GraphView):
        raise IncompatibleError(
            "This model's view cannot be cut into batches of graphs. Use one such as gin or mpnn."
        )
    assert data.collection
    return Batches(view, data.collection.graph_of)


def _in_turn(batches: Batches, graphs: np.ndarray) -> Iterator[GraphView]:
    return map(batches, np.array_split(graphs, -(-len(graphs) // _SCORED_AT_ONCE)))

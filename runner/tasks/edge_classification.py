"""Predict the classes of edges from those of some. Every edge stays in the graph."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from runner.datasets.dataset import EDGE_FEATURES, EDGE_LABEL, Dataset, Relation
from runner.datasets.edge_data import distinct_pairs, main_relation, relation_edges
from runner.datasets.targets import Labels, Split
from runner.errors import IncompatibleError
from runner.models.layers.linear import Linear
from runner.models.layers.standardise import Standardise
from runner.models.pairs import PAIRS_PER_STEP
from runner.models.views import View
from runner.tasks.exports import Columns, class_columns, pair_columns, table
from runner.tasks.metrics import classification_scores
from runner.tasks.splits import Shares, choose_split, part_names
from runner.tasks.targets import Classes, validation_scores
from runner.tasks.task import Outcome, Task, Writer
from runner.tasks.training import Embeddings, EncoderMaker, NodeObjective


class _Edges(NamedTuple):
    relation: Relation
    ends: Tensor
    features: Tensor

    @classmethod
    def of(cls, dataset: Dataset, relation: Relation) -> _Edges:
        ends = torch.from_numpy(relation_edges(dataset, relation))
        data = dataset.graph.edges[relation].data
        return cls(relation, ends, data.get(EDGE_FEATURES, torch.empty(ends.shape[1], 0)))

    def some(self, edges: Tensor) -> _Edges:
        return _Edges(self.relation, self.ends[:, edges], self.features[edges])

    def inputs(self, z: Embeddings, scale: Standardise) -> Tensor:
        """The two ends' embeddings, their product, and the edge's own features."""
        kinds, ends = self.relation[::2], self.ends
        u, v = (z[kind].index_select(0, nodes) for kind, nodes in zip(kinds, ends, strict=True))
        return torch.cat([u * v, u, v, scale(self.features)], dim=1)


class _Labelled(NamedTuple):
    edges: Tensor
    classes: Tensor

    def some(self) -> _Labelled:
        chosen = torch.randperm(len(self.edges))[: 2 * PAIRS_PER_STEP]
        return _Labelled(self.edges[chosen], self.classes[chosen])


class EdgeObjective(NodeObjective):
    summary = "edge labels trained the encoder"

    def __init__(self, make_encoder: EncoderMaker, view: View, task: EdgeClassification) -> None:
        super().__init__(make_encoder(None), view)
        # Not the task itself, which holds the test labels.
        self._data, self._edges, self._scale = task.training_data, task.edges, task.scale
        self._train, self._val = task.train, task.val.some()
        width = 3 * self.encoder.out_dim + self._edges.features.shape[1]
        self.head = Linear(width, len(self._data.edge_classes))

    def losses(self) -> Iterator[Tensor]:
        for edges, classes in self._steps():
            some = self._edges.some(edges)
            z, places = self.embed_pairs(some.relation[::2], some.ends.numpy(), hide=False)
            inputs = some._replace(ends=torch.from_numpy(places)).inputs(z, self._scale)
            yield functional.cross_entropy(self.head(inputs), classes)

    def validate(self) -> dict[str, float]:
        classes = Classes(self._data.edge_classes)
        inputs = self._edges.some(self._val.edges).inputs(self.embed_all(), self._scale)
        return validation_scores(classes, self.head(inputs), self._val.classes)

    def _steps(self) -> Iterator[_Labelled]:
        if not self.samples_neighbours:
            return iter([self._train.some()])
        edges, classes = self._train
        return (_Labelled(edges[at], classes[at]) for at in self.batches(len(edges)))


class EdgeClassification(Task[EdgeObjective]):
    """The split is by unordered pair, so an edge's reverse and its repeats are on its side."""

    def __init__(self, dataset: Dataset, seed: int, *, split: Shares) -> None:
        relation = main_relation(dataset, EDGE_LABEL)
        if relation is None or len(dataset.edge_classes) < 2:
            raise IncompatibleError(
                "This dataset has no edge labels, or only one.\n"
                "In your own edges, call their column label, or set dataset.columns.label."
            )
        self.edges = _Edges.of(dataset, relation)
        self._labels = Labels(
            dataset.graph.edges[relation].data[EDGE_LABEL].numpy(), dataset.edge_classes
        )
        ends, known = self.edges.ends.numpy(), np.flatnonzero(self._labels.classes >= 0)
        firsts, pair_of = distinct_pairs(ends[:, known], unordered=relation[0] == relation[2])
        by_pair = self._labels._replace(classes=self._labels.classes[known[firsts]])
        pairs, name = choose_split(by_pair, None, split, seed, of="edges")
        self._split = Split(*(known[np.isin(pair_of, own)] for own in pairs))
        self.train, self.val = (
            _Labelled(torch.tensor(edges), torch.tensor(self._labels.classes[edges]))
            for edges in (self._split.train, self._split.val)
        )
        self.scale = Standardise(self.edges.features[self.train.edges])
        self.protocol = f"{name} of labelled pairs"

        graph = dataset.graph.local_var()
        for other in graph.canonical_etypes:
            graph.edges[other].data.pop(EDGE_LABEL, None)
        self.training_data = replace(dataset.for_training(), graph=graph)
        self.ends, self._graph = relation[::2], dataset.graph

    def objective(self, make_encoder: EncoderMaker, view: View) -> EdgeObjective:
        self.require_rows(view)
        return EdgeObjective(make_encoder, view, self)

    def score(self, trained: EdgeObjective, embeddings: Embeddings) -> Outcome:
        return self._outcome(trained.head, embeddings)

    def probe(self, embeddings: Embeddings) -> Outcome:
        return self._outcome(self._fitted(embeddings), embeddings)

    def validate(self, embeddings: Embeddings) -> dict[str, float]:
        inputs = self.edges.some(self.val.edges[: 2 * PAIRS_PER_STEP]).inputs(
            embeddings, self.scale
        )
        logits, truth = self._fitted(embeddings)(inputs), self.val.classes[: len(inputs)]
        return validation_scores(Classes(self._labels.names), logits, truth)

    def _fitted(self, z: Embeddings) -> Callable[[Tensor], Tensor]:
        train, val = (
            (self.edges.some(edges).inputs(z, self.scale), classes)
            for edges, classes in (self.train.some(), self.val.some())
        )
        return Classes(self._labels.names).probe(train, val)

    def _outcome(self, classify: Callable[[Tensor], Tensor], embeddings: Embeddings) -> Outcome:
        def logits_of(edges: _Edges, z: Embeddings) -> Tensor:
            blocks = torch.arange(edges.ends.shape[1]).split(PAIRS_PER_STEP)
            return torch.cat(
                [classify(edges.some(block).inputs(z, self.scale)) for block in blocks]
            )

        def rows(data: Dataset, edges: _Edges, logits: Tensor, known: Columns) -> Writer:
            named = pair_columns(data, edges.relation[::2], edges.ends.numpy())
            predicted = self._labels._replace(classes=logits.argmax(1).numpy())
            return table(named | known | class_columns(predicted, logits))

        logits, truth = logits_of(self.edges, embeddings), self._labels.classes
        parts = part_names(len(truth), self._split)
        known: Columns = {"split": parts, "label": self._labels.as_text()}
        written = rows(self.training_data, self.edges, logits, known)

        def readout(data: Dataset, z: Embeddings) -> Writer:
            if data.graph is self._graph:
                return written
            edges = _Edges.of(data, self.edges.relation)
            return rows(data, edges, logits_of(edges, z), {})

        val, test = (
            classification_scores(truth[edges], logits[edges].argmax(1).numpy())
            for edges in (self._split.val, self._split.test)
        )
        return Outcome(val, test, {"predictions.csv": written}, readout)

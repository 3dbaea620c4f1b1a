"""Tell held-out links from pairs of nodes that have none."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Literal

import numpy as np
import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from runner.datasets.dataset import Dataset
from runner.models.contracts import PairScorer
from runner.models.pairs import Pairs
from runner.models.views import View
from runner.tasks.link_split import choose_ends, pair_space, split_links
from runner.tasks.logistic import Classifier
from runner.tasks.metrics import ranking_scores
from runner.tasks.pair_scores import Bilinear, Formula
from runner.tasks.pair_task import PairTask
from runner.tasks.splits import Shares, share_names
from runner.tasks.task import Embeddings, Outcome


class LinkPrediction(PairTask):
    """Training's negatives are any pairs without a training link, held-out ones among them."""

    ranks_links = True

    def __init__(
        self,
        dataset: Dataset,
        seed: int,
        *,
        between: Annotated[list[str], Field(min_length=2, max_length=2)] | None,
        split: Shares,
        hits: list[PositiveInt],
        probe: Literal["tuned", "dot"],
    ) -> None:
        self.ends, self._probe = choose_ends(dataset, between), probe
        self.metrics = partial(ranking_scores, hits=hits)
        which = f"{'-'.join(self.ends)} " if len(dataset.graph.ntypes) > 1 else ""
        self.protocol = f"{share_names(*split)} split of {which}links, with as many non-links"
        self.protocol += "; dot product" * (probe == "dot")
        self.training_data, self.val, self.test = split_links(
            dataset.for_training(), self.ends, split[0], split[1], seed
        )
        training = pair_space(self.training_data, self.ends)
        self.draw = training.draw
        self.notes = [
            f"Ignored: the features of {kind} nodes, which are made from held-out links."
            for kind in sorted(dataset.features.keys() - self.training_data.features.keys())
        ]
        if cold := self._cold_count(training.linked):
            total = self.test.positive.shape[1]
            self.notes += [f"Test links with a node that has no training link: {cold} of {total}."]

    def head(self, dim: int) -> nn.Module:
        return _DotProduct()

    def probe(self, embeddings: Embeddings) -> Outcome:
        if self._probe == "dot":
            return self.outcome(lambda z: Bilinear(z[self.ends[0]], z[self.ends[1]]), embeddings)
        return self.probe_by(embeddings, lambda u, v: [u * v, (u - v).square()], _expanded)

    def pair_scoring(self, view: View) -> Callable[[PairScorer], Outcome]:
        self.require_rows(view)
        first, second = (view.rows[kind] for kind in self.ends)
        return lambda scorer: self.outcome(lambda _: Formula(scorer, first, second), {})

    def _cold_count(self, seen: Pairs) -> int:
        tested = self.test.positive
        if self.ends[0] == self.ends[1]:
            return int(np.sum(~np.isin(tested, seen).all(0)))
        return int(np.sum(~(np.isin(tested[0], seen[0]) & np.isin(tested[1], seen[1]))))


class _DotProduct(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(()))

    def forward(self, first: Tensor, second: Tensor) -> Bilinear:
        half = self.bias / 2
        return Bilinear(first, second, terms=(half.expand(len(first)), half.expand(len(second))))


def _expanded(classifier: Classifier, first: Tensor, second: Tensor) -> Bilinear:
    """(u - v) ** 2 is u ** 2 + v ** 2 - 2 u v."""
    products, gaps = classifier.weight.flatten().chunk(2)
    terms = [z.square() @ gaps + classifier.bias / 2 for z in (first, second)]
    return Bilinear(first, second, products - 2 * gaps, (terms[0], terms[1]))

"""What the tasks share that tell two kinds of pair apart."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError
from runner.models.features import Features, to_features
from runner.models.layers.linear import Linear
from runner.models.pairs import PAIRS_PER_STEP, Pairs, link_loss
from runner.models.views import MERGED, View, node_inputs
from runner.tasks.exports import pair_columns, table
from runner.tasks.link_split import Ends, Examples
from runner.tasks.logistic import Classifier, tuned_logistic_regression
from runner.tasks.pair_scores import Bilinear, PairScores, in_blocks
from runner.tasks.task import (
    Embeddings,
    EncoderMaker,
    EncoderObjective,
    Outcome,
    PairReadout,
    Task,
    by_type,
)

Metrics = Callable[
    [np.ndarray, np.ndarray], dict[str, float]
]  # of positives' and negatives' scores


class PairObjective(EncoderObjective):
    """A logistic loss on the scores of a `head`, which takes the embeddings of both ends.

    A node type for which the encoder has no rows gets a linear layer on its inputs.
    """

    summary = "training links trained the encoder"

    def __init__(self, make_encoder: EncoderMaker, view: View, task: "PairTask") -> None:
        super().__init__(make_encoder(None), view)
        # Not the task itself, which holds the test pairs.
        self._ends, self._draw, self._val, self._metrics = (
            task.ends,
            task.draw,
            task.val,
            task.metrics,
        )
        self._data = task.training_data
        self._inputs = self._outside_inputs(self._data)
        self.outside = nn.ModuleList(
            Linear(x.shape[1], self.encoder.out_dim) for x in self._inputs.values()
        )
        self.head = task.head(self.encoder.out_dim)

    def embed(self, dataset: Dataset, view: View) -> Embeddings:
        inputs = self._inputs if view is self.view else self._outside_inputs(dataset)
        outside = zip(inputs.items(), self.outside, strict=True)
        return by_type(self.encoder(view), view) | {kind: layer(x) for (kind, x), layer in outside}

    def scores(self, embeddings: Embeddings) -> PairScores:
        return self.head(*(embeddings[kind] for kind in self._ends))

    def losses(self) -> Iterator[Tensor]:
        yield link_loss(*map(self.scores(self.embed(self._data, self.view)), self._draw()))

    def validate(self) -> dict[str, float]:
        positive, negative = map(self.scores(self.embed(self._data, self.view)), self._val)
        loss = link_loss(positive, negative).item()
        return {"loss": loss} | self._metrics(positive.numpy(), negative.numpy())

    def _outside_inputs(self, dataset: Dataset) -> dict[str, Features]:
        kinds = [kind for kind in dict.fromkeys(self._ends) if kind not in self.view.rows]
        return {kind: to_features(node_inputs(dataset, kind)) for kind in kinds}


class PairTask(Task[PairObjective]):
    ends: Ends
    draw: Callable[[], tuple[Pairs, Pairs]]  # a training step's positive and negative pairs
    val: Examples
    test: Examples
    metrics: Metrics
    ranks_links: bool  # whether a high score means that a link is likely

    @abstractmethod
    def head(self, dim: int) -> nn.Module:
        """From the embeddings of the two ends' types to their `PairScores`."""

    def objective(self, make_encoder: EncoderMaker, view: View) -> PairObjective:
        return PairObjective(make_encoder, view, self)

    def score(self, trained: PairObjective) -> Outcome:
        return self.outcome(trained.scores, trained.embed(self.training_data, trained.view))

    def require_rows(self, view: View) -> None:
        for kind in self.ends:
            if kind not in view.rows:
                raise IncompatibleError(
                    f"This view has no {kind} nodes to link. Use view={MERGED}."
                )

    def probe_by(
        self,
        embeddings: Embeddings,
        features: Callable[[Tensor, Tensor], list[Tensor]],
        as_scores: Callable[[Classifier, Tensor, Tensor], Bilinear],
    ) -> Outcome:
        """Logistic regression on these `features` of a pair, which `as_scores` then rewrites."""
        first, second = (embeddings[kind] for kind in self.ends)

        def examples(positive: Pairs, negative: Pairs) -> tuple[Tensor, Tensor]:
            pairs = np.hstack([positive, negative])
            x = torch.cat(features(first[pairs[0]], second[pairs[1]]), dim=1)
            return x, torch.arange(len(x))[:, None] < positive.shape[1]

        val = (pairs[:, :PAIRS_PER_STEP] for pairs in self.val)
        scores = partial(
            as_scores, tuned_logistic_regression(examples(*self.draw()), examples(*val))
        )
        return self.outcome(lambda z: scores(z[self.ends[0]], z[self.ends[1]]), embeddings)

    def outcome(
        self, scoring: Callable[[Embeddings], PairScores], embeddings: Embeddings
    ) -> Outcome:
        groups = [*self.val, *self.test]
        pairs, sizes = np.hstack(groups), [group.shape[1] for group in groups]
        scores = in_blocks(scoring(embeddings), pairs)
        by_group = np.split(scores, np.cumsum(sizes))
        columns = pair_columns(self.training_data, self.ends, pairs) | {
            "split": np.repeat(["val", "val", "test", "test"], sizes),
            "label": np.repeat([1, 0, 1, 0], sizes),
            "score": scores,
        }
        val, test = (self.metrics(by_group[i], by_group[i + 1]) for i in (0, 2))
        readout = PairReadout(self.ends, scoring, self.ranks_links)
        return Outcome(val, test, {"predictions.csv": table(columns)}, readout)

"""The loss that trains an encoder to tell two kinds of pair apart."""

import sys
from collections.abc import Callable, Iterator, Mapping

import numpy as np
import torch
from torch import Tensor, nn

from runner.datasets.dataset import Dataset, Ends, Examples
from runner.models.features import Features, some_rows, to_features
from runner.models.layers.linear import Linear
from runner.models.pairs import PAIRS_PER_STEP, link_loss
from runner.models.sampling.blocks import Hidden
from runner.models.views import View
from runner.models.views.request import node_inputs
from runner.tasks.pair_scores import TypedScores
from runner.tasks.training import Embeddings, EncoderMaker, NodeObjective

# By edge type, the training pairs, or a sample if there are more than so many of a class.
type Draws = Mapping[str, Callable[[int], Examples]]
type Judge = Callable[[TypedScores], dict[str, float]]


def always(examples: Examples) -> Callable[[int], Examples]:
    """A draw for a protocol that fixes its training pairs."""
    return lambda most: examples


class PairObjective(NodeObjective):
    """A logistic loss on the scores of a head, which takes the embeddings of both ends.

    A node type for which the encoder has no rows gets a linear layer on its inputs.
    """

    summary = "training links trained the encoder"

    def __init__(
        self,
        make_encoder: EncoderMaker,
        view: View,
        make_head: Callable[[int], nn.Module],
        data: Dataset,
        ends: Ends,
        draws: Draws,
        judge: Judge,
    ) -> None:
        super().__init__(make_encoder(None), view)
        self._data, self._ends, self._draws, self._judge = data, ends, draws, judge
        self._inputs = self._outside_inputs(data)
        self.outside = nn.ModuleList(
            Linear(x.shape[1], self.encoder.out_dim) for x in self._inputs.values()
        )
        self.head = make_head(self.encoder.out_dim)

    def embed(self, dataset: Dataset, view: View) -> Embeddings:
        inputs = self._inputs if view is self.view else self._outside_inputs(dataset)
        outside = zip(inputs.items(), self.outside, strict=True)
        return super().embed(dataset, view) | {kind: layer(x) for (kind, x), layer in outside}

    def embed_all(self) -> Embeddings:
        return self.embed(self._data, self.view)

    def embed_some(self, nodes: Mapping[str, np.ndarray], hidden: Hidden | None) -> Embeddings:
        outside = {
            kind: layer(some_rows(x, nodes[kind]))
            for (kind, x), layer in zip(self._inputs.items(), self.outside, strict=True)
        }
        inside = {kind: own for kind, own in nodes.items() if kind not in outside}
        return super().embed_some(inside, hidden) | outside

    def scores(self, embeddings: Embeddings) -> TypedScores:
        by_head = self.head(*(embeddings[kind] for kind in self._ends))
        return dict(zip(self._draws, by_head, strict=True))

    def losses(self) -> Iterator[Tensor]:
        if not self.samples_neighbours:
            scores = self.scores(self.embed_all())
            yield _loss(scores, {name: draw(PAIRS_PER_STEP) for name, draw in self._draws.items()})
            return
        for batch in self._batches():
            parts = [pairs for examples in batch.values() for pairs in examples]
            z, places = self.embed_pairs(self._ends, np.hstack(parts), hide=True)
            local = iter(np.hsplit(places, np.cumsum([pairs.shape[1] for pairs in parts])))
            yield _loss(self.scores(z), {n: Examples(next(local), next(local)) for n in batch})

    def validate(self) -> dict[str, float]:
        return self._judge(self.scores(self.embed_all()))

    def _batches(self) -> Iterator[dict[str, Examples]]:
        """Every training pair once. A batch has its share of each class of each edge type."""
        epoch = {name: draw(sys.maxsize) for name, draw in self._draws.items()}
        steps = -(
            -sum(examples.positive.shape[1] for examples in epoch.values()) // self.batch_size
        )
        for name, examples in epoch.items():
            epoch[name] = Examples(*(x[:, torch.randperm(x.shape[1]).numpy()] for x in examples))
        for step in range(steps):
            self.share_done = step / steps
            batch = {n: Examples(*(x[:, step::steps] for x in own)) for n, own in epoch.items()}
            if batch := {name: own for name, own in batch.items() if any(x.size for x in own)}:
                yield batch

    def _outside_inputs(self, dataset: Dataset) -> dict[str, Features]:
        kinds = [kind for kind in dict.fromkeys(self._ends) if kind not in self.view.rows]
        return {kind: to_features(node_inputs(dataset, kind)) for kind in kinds}


def _loss(scores: TypedScores, examples: Mapping[str, Examples]) -> Tensor:
    each = [link_loss(*map(scores[name], own)) for name, own in examples.items()]
    return torch.stack(each).mean()

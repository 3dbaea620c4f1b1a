"""The loss that trains an encoder to tell two kinds of pair apart."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

import torch
from torch import Tensor, nn

from runner.datasets.dataset import Dataset, Ends, Examples
from runner.models.features import Features, to_features
from runner.models.layers.linear import Linear
from runner.models.pairs import link_loss
from runner.models.views import View
from runner.models.views.request import node_inputs
from runner.tasks.pair_scores import TypedScores
from runner.tasks.task import Embeddings, EncoderMaker, EncoderObjective, by_type

Draws: TypeAlias = Mapping[str, Callable[[], Examples]]  # by edge type, a training step's pairs
Judge: TypeAlias = Callable[[TypedScores], dict[str, float]]


class PairObjective(EncoderObjective):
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
        return by_type(self.encoder(view), view) | {kind: layer(x) for (kind, x), layer in outside}

    def scores(self, embeddings: Embeddings) -> TypedScores:
        by_head = self.head(*(embeddings[kind] for kind in self._ends))
        return dict(zip(self._draws, by_head, strict=True))

    def losses(self) -> Iterator[Tensor]:
        scores = self.scores(self.embed(self._data, self.view))
        each = [link_loss(*map(scores[name], draw())) for name, draw in self._draws.items()]
        yield torch.stack(each).mean()

    def validate(self) -> dict[str, float]:
        return self._judge(self.scores(self.embed(self._data, self.view)))

    def _outside_inputs(self, dataset: Dataset) -> dict[str, Features]:
        kinds = [kind for kind in dict.fromkeys(self._ends) if kind not in self.view.rows]
        return {kind: to_features(node_inputs(dataset, kind)) for kind in kinds}

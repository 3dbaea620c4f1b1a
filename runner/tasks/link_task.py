"""What link prediction and recommendation share: held-out links, and scores that rank them."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn

from runner.datasets.dataset import Dataset, Examples
from runner.models.contracts import PairScorer
from runner.models.views import View
from runner.tasks.link_split import LinkSplit, pair_space
from runner.tasks.pair_objective import Draws
from runner.tasks.pair_scores import Bilinear, Formula
from runner.tasks.pair_task import PairTask
from runner.tasks.task import Outcome


class LinkTask(PairTask):
    """Training's negatives are any pairs without a training link, held-out ones among them."""

    ranks_links = True

    def hold_out(self, dataset: Dataset, split: LinkSplit, draws: Draws | None = None) -> None:
        """By default, training draws from all the remaining links."""
        self.training_data, self.val, self.test = split
        self.draws = draws or {
            name: pair_space(self.training_data, self.ends, name).draw for name in self.test
        }
        self.notes = [
            f"Ignored: the features of {kind} nodes, which are made from held-out links."
            for kind in sorted(dataset.features.keys() - self.training_data.features.keys())
        ]
        seen = pair_space(self.training_data, self.ends).linked
        tested = Examples.joining(self.test.values()).positive
        if self.ends[0] == self.ends[1]:
            cold = np.sum(~np.isin(tested, seen).all(0))
        else:
            cold = np.sum(~(np.isin(tested[0], seen[0]) & np.isin(tested[1], seen[1])))
        if cold:
            total = tested.shape[1]
            self.notes += [f"Test links with a node that has no training link: {cold} of {total}."]

    def head(self, dim: int) -> nn.Module:
        return _DotProducts(len(self.draws), dim)

    def pair_scoring(self, view: View) -> Callable[[PairScorer], Outcome]:
        self.require_rows(view)
        first, second = (view.rows[kind] for kind in self.ends)
        return lambda scorer: self.outcome(
            lambda _: dict.fromkeys(self.draws, Formula(scorer, first, second)), {}
        )


class _DotProducts(nn.Module):
    """With several edge types, each has its own weight for each dimension, as in DistMult."""

    def __init__(self, types: int, dim: int) -> None:
        super().__init__()
        self.bias = nn.Parameter(torch.zeros(types if types > 1 else ()))
        self.weights = nn.Parameter(torch.rand(types, dim)) if types > 1 else [None]

    def forward(self, first: Tensor, second: Tensor) -> list[Bilinear]:
        return [
            Bilinear(first, second, weight, (half.expand(len(first)), half.expand(len(second))))
            for weight, half in zip(self.weights, self.bias.flatten() / 2, strict=True)
        ]

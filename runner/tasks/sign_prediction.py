"""Tell positive edges from negative ones."""

from dataclasses import replace
from functools import partial
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn

from runner.datasets.dataset import SIGN, Dataset, Examples, Pairs, Relation
from runner.datasets.edge_data import distinct_pairs, latest_signs, main_relation
from runner.errors import IncompatibleError
from runner.tasks.logistic import Classifier
from runner.tasks.metrics import hard_sign_scores, sign_scores
from runner.tasks.pair_objective import always
from runner.tasks.pair_probes import Logistic
from runner.tasks.pair_scores import ANY_TYPE, Bilinear
from runner.tasks.pair_task import PairTask
from runner.tasks.splits import Shares, share_names

_DIRECTED = Logistic(("product", "first", "second"))
_PAPERS_SHARES = [0.8, 0.0]


class SignPrediction(PairTask):
    """The default split is by unordered pair, as an edge's reverse nearly always has its sign."""

    ranks_links = False

    def __init__(
        self,
        dataset: Dataset,
        seed: int,
        *,
        split: Shares,
        protocol: Literal["default", "sgcn", "sigat"] = "default",
    ) -> None:
        relation = main_relation(dataset, SIGN)
        if relation is None:
            raise IncompatibleError("This dataset has no signs. Use task=link_prediction.")
        self.ends, self.metrics, self.pair_probe = relation[::2], sign_scores, _DIRECTED
        if protocol == "default":
            self.protocol = f"{share_names(*split)} split of signed pairs"
            train = self._split(dataset, relation, split, seed, protocol)
            self.draws = {ANY_TYPE: partial(_some_of, train)}
            return

        self.pair_probe = Logistic(("first", "second"), c=1, balanced=protocol == "sgcn")
        if protocol == "sigat" and dataset.edge_split:
            self.protocol = "published split of directed edges"
            self.training_data = replace(dataset.for_training(), graph=dataset.edge_split.graph)
            train = _by_sign(*latest_signs(self.training_data, relation))
            self.val, self.test = {}, {ANY_TYPE: dataset.edge_split.test[relation[1]]}
        else:
            self.protocol = f"80/20 split of {'pairs' if protocol == 'sgcn' else 'directed edges'}"
            train = self._split(dataset, relation, _PAPERS_SHARES, seed, protocol)
        self.protocol += "; probe on the two vectors side by side"
        self.draws = {ANY_TYPE: always(train)}
        if protocol == "sgcn":
            self.metrics, self.protocol = hard_sign_scores, self.protocol + ", classes balanced"

    def head(self, dim: int) -> nn.Module:
        return _Head(dim)

    def _split(
        self, dataset: Dataset, relation: Relation, shares: list[float], seed: int, protocol: str
    ) -> Examples:
        """Holds out the validation and test edges, and gives the training ones."""
        edges, signs = latest_signs(dataset, relation)
        by_pair = self.ends[0] == self.ends[1] and protocol != "sigat"
        firsts, pair_of = distinct_pairs(edges, unordered=by_pair)
        places = np.random.default_rng(seed).permutation(len(firsts))[pair_of]
        parts = np.digitize(places, (np.cumsum(shares) * len(firsts)).round())
        scored = firsts if protocol == "sgcn" else np.arange(len(signs))
        train, val, test = (
            _by_sign(edges[:, own], signs[own])
            for own in (scored[parts[scored] == part] for part in range(3))
        )
        if not all(pairs.size for pairs in (*train, *test, *(val if shares[1] else ()))):
            raise IncompatibleError(
                f"With {np.sum(signs > 0)} positive and {np.sum(signs < 0)} negative edges, "
                "training, validation or test would lack one sign.\n"
                "Change task.split, or use task=link_prediction."
            )
        self.val, self.test = {ANY_TYPE: val} if shares[1] else {}, {ANY_TYPE: test}
        held_out = edges[:, parts > 0]
        self.training_data = dataset.for_training().without_pairs(
            *self.ends, held_out, keep_reverses=self.ends[0] == self.ends[1] and not by_pair
        )
        return train


class _Head(nn.Module):
    def __init__(self, dim: int) -> None:
        super().__init__()
        self.linear = nn.Linear(3 * dim, 1)

    def forward(self, first: Tensor, second: Tensor) -> list[Bilinear]:
        return [_DIRECTED.scores(Classifier(self.linear.weight, self.linear.bias), first, second)]


def _by_sign(edges: Pairs, signs: np.ndarray) -> Examples:
    return Examples(edges[:, signs > 0], edges[:, signs < 0])


def _some_of(examples: Examples, most: int) -> Examples:
    share = 2 * most / sum(pairs.shape[1] for pairs in examples)
    positive, negative = (
        pairs
        if share >= 1
        else pairs[:, torch.randint(pairs.shape[1], (1 + int(share * pairs.shape[1]),)).numpy()]
        for pairs in examples
    )
    return Examples(positive, negative)

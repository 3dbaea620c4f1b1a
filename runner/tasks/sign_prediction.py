"""Tell positive edges from negative ones."""

from functools import partial

import numpy as np
import torch
from torch import Tensor, nn

from runner.datasets.dataset import SIGN, Dataset, Ends, Examples, Pairs, adjacency
from runner.errors import IncompatibleError
from runner.models.pairs import PAIRS_PER_STEP
from runner.tasks.logistic import Classifier
from runner.tasks.metrics import sign_scores
from runner.tasks.pair_probes import Logistic
from runner.tasks.pair_scores import ANY_TYPE, Bilinear
from runner.tasks.pair_task import PairTask
from runner.tasks.splits import Shares, share_names

_DIRECTED = Logistic(("product", "first", "second"))


class SignPrediction(PairTask):
    """The split is by unordered pair, since an edge's reverse nearly always has its sign."""

    ranks_links = False
    pair_probe = _DIRECTED

    def __init__(self, dataset: Dataset, seed: int, *, split: Shares) -> None:
        self.protocol = f"{share_names(*split)} split of signed pairs"
        self.metrics = sign_scores
        self.ends, edges, positive = _signed_edges(dataset)
        low, high = np.sort(edges, axis=0) if self.ends[0] == self.ends[1] else edges
        pairs, pair_of = np.unique(low << 31 | high, return_inverse=True)
        places = np.random.default_rng(seed).permutation(len(pairs))[pair_of]
        parts = np.digitize(places, (np.cumsum(split) * len(pairs)).round())
        training, val, test = examples = [
            Examples(edges[:, (parts == part) & positive], edges[:, (parts == part) & ~positive])
            for part in range(3)
        ]
        if not all(pairs.size for part in examples for pairs in part):
            raise IncompatibleError(
                f"With {positive.sum()} positive and {np.sum(~positive)} negative edges, training, "
                "validation or test would lack one sign.\n"
                "Change task.split, or use task=link_prediction."
            )
        self.draws = {ANY_TYPE: partial(_some_of, training)}
        self.val, self.test = {ANY_TYPE: val}, {ANY_TYPE: test}
        shape = dataset.graph.num_nodes(self.ends[0]), dataset.graph.num_nodes(self.ends[1])
        held_out = adjacency(edges[0, parts > 0], edges[1, parts > 0], shape)
        self.training_data = dataset.for_training().without_pairs(*self.ends, held_out)

    def head(self, dim: int) -> nn.Module:
        return _Head(dim)


class _Head(nn.Module):
    def __init__(self, dim: int) -> None:
        super().__init__()
        self.linear = nn.Linear(3 * dim, 1)

    def forward(self, first: Tensor, second: Tensor) -> list[Bilinear]:
        return [_DIRECTED.scores(Classifier(self.linear.weight, self.linear.bias), first, second)]


def _signed_edges(dataset: Dataset) -> tuple[Ends, Pairs, np.ndarray]:
    """The edges of the first signed relation, and which are positive. A pair's last sign counts."""
    graph = dataset.graph
    signed = [relation for relation in graph.canonical_etypes if SIGN in graph.edges[relation].data]
    if not signed:
        raise IncompatibleError("This dataset has no signs. Use task=link_prediction.")
    relation = max(
        signed, key=lambda relation: (relation[0] == dataset.target, graph.num_edges(relation))
    )
    edges = torch.stack(graph.edges(etype=relation)).long().numpy()[:, ::-1]
    last = np.unique(edges[0] << 31 | edges[1], return_index=True)[1]
    return relation[::2], edges[:, last], graph.edges[relation].data[SIGN].numpy()[::-1][last] > 0


def _some_of(examples: Examples) -> Examples:
    share = 2 * PAIRS_PER_STEP / sum(pairs.shape[1] for pairs in examples)
    positive, negative = (
        pairs
        if share >= 1
        else pairs[:, torch.randint(pairs.shape[1], (1 + int(share * pairs.shape[1]),)).numpy()]
        for pairs in examples
    )
    return Examples(positive, negative)

"""Tell held-out links from pairs of nodes that have none."""

from collections.abc import Callable, Iterator
from typing import Annotated, Literal

import numpy as np
import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError
from runner.models.contracts import PairScorer
from runner.models.features import to_features
from runner.models.layers.linear import Linear
from runner.models.pairs import PAIRS_PER_STEP, Pairs, PairSpace, link_loss, pair_dots
from runner.models.views import MERGED, View, node_inputs
from runner.tasks.exports import Columns, table
from runner.tasks.link_split import Ends, Examples, choose_ends, pair_space, split_links
from runner.tasks.logistic import tuned_logistic_regression
from runner.tasks.metrics import ranking_scores
from runner.tasks.splits import Shares, share_names
from runner.tasks.task import Embeddings, EncoderMaker, EncoderObjective, Outcome, Task, by_type

_Scoring = Callable[[Pairs], Tensor]


class LinkObjective(EncoderObjective):
    """A logistic loss on dot products. Its negatives are any pairs without a training link.

    A node type for which the encoder has no rows gets a linear layer on its inputs.
    """

    summary = "training links trained the encoder"

    def __init__(
        self,
        make_encoder: EncoderMaker,
        view: View,
        dataset: Dataset,
        ends: Ends,
        training: PairSpace,
        val: Examples,
        hits: list[int],
    ) -> None:
        super().__init__(make_encoder(None), view)
        self._ends, self._training, self._val, self._hits = ends, training, val, hits
        outside = [kind for kind in dict.fromkeys(ends) if kind not in view.rows]
        self._inputs = {kind: to_features(node_inputs(dataset, kind)) for kind in outside}
        self.outside = nn.ModuleList(
            Linear(x.shape[1], self.encoder.out_dim) for x in self._inputs.values()
        )
        self.bias = nn.Parameter(torch.zeros(()))

    def scoring(self) -> _Scoring:
        z = by_type(self.encoder(self.view), self.view)
        z |= {
            kind: layer(x)
            for (kind, x), layer in zip(self._inputs.items(), self.outside, strict=True)
        }
        return lambda pairs: pair_dots(z[self._ends[0]], z[self._ends[1]], pairs) + self.bias

    def losses(self) -> Iterator[Tensor]:
        yield link_loss(*map(self.scoring(), self._training.draw()))

    def validate(self) -> dict[str, float]:
        linked, unlinked = map(self.scoring(), self._val)
        loss = link_loss(linked, unlinked).item()
        return {"loss": loss} | ranking_scores(linked.numpy(), unlinked.numpy(), self._hits)


class LinkPrediction(Task[LinkObjective]):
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
        self._ends, self._hits, self._probe = choose_ends(dataset, between), hits, probe
        which = f"{'-'.join(self._ends)} " if dataset.is_typed else ""
        self.protocol = f"{share_names(*split)} split of {which}links, with as many non-links"
        self.protocol += "; dot product" * (probe == "dot")
        self._split = split_links(dataset.without_labels(), self._ends, split[0], split[1], seed)
        self.training_data = self._split.remaining
        self._training = pair_space(self.training_data, self._ends)
        self.notes = [
            f"Ignored: the features of {kind} nodes, which are made from held-out links."
            for kind in sorted(dataset.features.keys() - self.training_data.features.keys())
        ]
        if cold := self._cold_count():
            total = self._split.test.linked.shape[1]
            self.notes += [f"Test links with a node that has no training link: {cold} of {total}."]

    def objective(self, make_encoder: EncoderMaker, view: View) -> LinkObjective:
        data, val = self.training_data, self._split.val
        return LinkObjective(make_encoder, view, data, self._ends, self._training, val, self._hits)

    def score(self, trained: LinkObjective) -> Outcome:
        return self._outcome(trained.scoring())

    def require_rows(self, view: View) -> None:
        for kind in self._ends:
            if kind not in view.rows:
                raise IncompatibleError(
                    f"This view has no {kind} nodes to link. Use view={MERGED}."
                )

    def probe(self, embeddings: Embeddings) -> Outcome:
        """Logistic regression on each dimension's product and squared difference."""
        first, second = (embeddings[kind] for kind in self._ends)
        if self._probe == "dot":
            return self._outcome(lambda pairs: pair_dots(first, second, pairs))

        def features(pairs: Pairs) -> Tensor:
            u, v = first[pairs[0]], second[pairs[1]]
            return torch.cat([u * v, (u - v).square()], dim=1)

        def examples(linked: Pairs, unlinked: Pairs) -> tuple[Tensor, Tensor]:
            x = features(np.hstack([linked, unlinked]))
            return x, torch.arange(len(x))[:, None] < linked.shape[1]

        val = (pairs[:, :PAIRS_PER_STEP] for pairs in self._split.val)
        classifier = tuned_logistic_regression(examples(*self._training.draw()), examples(*val))
        return self._outcome(lambda pairs: classifier(features(pairs)).flatten())

    def pair_scoring(self, view: View) -> Callable[[PairScorer], Outcome]:
        self.require_rows(view)
        offsets = np.array([[view.rows[kind].start] for kind in self._ends])
        return lambda scorer: self._outcome(lambda p: torch.from_numpy(scorer(*(p + offsets))))

    def _outcome(self, scoring: _Scoring) -> Outcome:
        groups = [*self._split.val, *self._split.test]
        pairs, sizes = np.hstack(groups), [group.shape[1] for group in groups]
        blocks = np.array_split(pairs, -(-pairs.shape[1] // PAIRS_PER_STEP), axis=1)
        scores = torch.cat([scoring(block) for block in blocks])
        by_group = [part.numpy() for part in scores.split(sizes)]
        ids = (np.array(self.training_data.ids_of(kind), dtype=object) for kind in self._ends)
        source, target = (names[nodes].tolist() for names, nodes in zip(ids, pairs, strict=True))
        columns: Columns = {
            "source": source,
            "target": target,
            "split": np.repeat(["val", "val", "test", "test"], sizes),
            "label": np.repeat([1, 0, 1, 0], sizes),
            "score": scores.numpy(),
        }
        val, test = (ranking_scores(by_group[i], by_group[i + 1], self._hits) for i in (0, 2))
        return Outcome(val, test, {"predictions.csv": table(columns)})

    def _cold_count(self) -> int:
        seen, tested = self._training.linked, self._split.test.linked
        if self._ends[0] == self._ends[1]:
            return int(np.sum(~np.isin(tested, seen).all(0)))
        return int(np.sum(~(np.isin(tested[0], seen[0]) & np.isin(tested[1], seen[1]))))

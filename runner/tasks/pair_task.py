"""What the tasks share that tell two kinds of pair apart, for each edge type or for all as one."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import partial

import numpy as np
import polars as pl
from torch import Tensor, nn

from runner.datasets.dataset import Ends, Examples, Pairs
from runner.models.pairs import PAIRS_PER_STEP, link_loss
from runner.models.views import View
from runner.tasks.exports import pair_columns, table, typed_rows
from runner.tasks.metrics import mean_scores
from runner.tasks.pair_objective import Draws, Judge, PairObjective
from runner.tasks.pair_probes import PairProbe
from runner.tasks.pair_scores import ANY_TYPE, TypedScores
from runner.tasks.task import Outcome, PairReadout, Task
from runner.tasks.training import Embeddings, EncoderMaker

type Metrics = Callable[[np.ndarray, np.ndarray], dict[str, float]]  # positives', negatives'
type Scoring = Callable[[Embeddings], TypedScores]


class PairTask(Task[PairObjective]):
    ends: Ends
    draws: Draws
    val: Mapping[str, Examples]  # by edge type; empty if a published split has no validation
    test: Mapping[str, Examples]
    metrics: Metrics
    pair_probe: PairProbe
    ranks_links: bool  # whether a high score means that a link is likely

    @abstractmethod
    def head(self, dim: int) -> nn.Module:
        """From the embeddings of the two ends' types to the `PairScores` of each of `draws`."""

    def judge(self) -> Judge:
        """Gives validation scores. It does not hold the task, which has the test pairs."""
        return partial(_validation_scores, self.val, self.metrics)

    def objective(self, make_encoder: EncoderMaker, view: View) -> PairObjective:
        return PairObjective(
            make_encoder, view, self.head, self.training_data, self.ends, self.draws, self.judge()
        )

    def score(self, trained: PairObjective, embeddings: Embeddings) -> Outcome:
        return self.outcome(trained.scores, embeddings)

    def probe(self, embeddings: Embeddings) -> Outcome:
        return self.outcome(self._fitted(embeddings), embeddings)

    def validate(self, embeddings: Embeddings) -> dict[str, float]:
        return self.judge()(self._fitted(embeddings)(embeddings)) if self.val else {}

    def over_edge_types(self, vectors: Tensor) -> Tensor:
        return super().over_edge_types(vectors) if ANY_TYPE in self.draws else vectors

    def outcome(self, scoring: Scoring, embeddings: Embeddings) -> Outcome:
        scores, frames = scoring(embeddings), dict[str, list[pl.DataFrame]]()
        found: dict[str, dict[str, dict[str, float]]] = {"val": {}, "test": {}}
        for part, by_name in ("val", self.val), ("test", self.test):
            for name, examples in by_name.items():
                positive, negative = values = [scores[name](pairs).numpy() for pairs in examples]
                found[part][name] = self._scores(examples, positive, negative)
                columns = pair_columns(self.training_data, self.ends, np.hstack(examples))
                columns["split"] = np.repeat(part, len(positive) + len(negative))
                columns["label"] = np.repeat([1, 0], [len(positive), len(negative)])
                columns["score"] = np.concatenate(values)
                frames.setdefault(name, []).append(pl.DataFrame(columns))
        rows = typed_rows({name: pl.concat(parts) for name, parts in frames.items()})
        by_type = {name: each["auc"] for name, each in found["test"].items() if name != ANY_TYPE}
        return Outcome(
            mean_scores(found["val"].values()),
            mean_scores(found["test"].values()),
            {"predictions.csv": table(rows)},
            PairReadout(self.ends, scoring, self.ranks_links),
            {"test_auc_by_edge_type": by_type} if by_type else {},
        )

    def subsets(self, pairs: Pairs) -> dict[str, np.ndarray]:
        """Named masks of the pairs that are also scored on their own."""
        return {}

    def _scores(
        self, examples: Examples, positive: np.ndarray, negative: np.ndarray
    ) -> dict[str, float]:
        found = self.metrics(positive, negative)
        (positives, negatives) = map(self.subsets, examples)
        for subset in positives:
            if positives[subset].any() and negatives[subset].any():
                own = self.metrics(positive[positives[subset]], negative[negatives[subset]])
                found |= {f"{subset}_{name}": score for name, score in own.items()}
        return found

    def _fitted(self, embeddings: Embeddings) -> Scoring:
        scorers = {
            name: self.pair_probe.fit(
                *self._of_type(embeddings, name), partial(draw, PAIRS_PER_STEP), self.val.get(name)
            )
            for name, draw in self.draws.items()
        }
        return lambda z: {name: score(*self._of_type(z, name)) for name, score in scorers.items()}

    def _of_type(self, embeddings: Embeddings, name: str) -> tuple[Tensor, Tensor]:
        first, second = (embeddings[kind] for kind in self.ends)
        if first.ndim == 2:
            return first, second
        index = list(self.training_data.edge_types).index(name)
        return first[:, index], second[:, index]


def _validation_scores(
    val: Mapping[str, Examples], metrics: Metrics, scores: TypedScores
) -> dict[str, float]:
    def of(name: str) -> dict[str, float]:
        positive, negative = map(scores[name], val[name])
        loss = link_loss(positive, negative).item()
        return {"loss": loss} | metrics(positive.numpy(), negative.numpy())

    return mean_scores(map(of, val))

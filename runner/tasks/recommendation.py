"""Rank all the items for each user, and see how many held-out ones come first."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
import polars as pl
import scipy.sparse as sp
from pydantic import PositiveInt

from runner.datasets.dataset import Dataset, Pairs, adjacency
from runner.errors import IncompatibleError
from runner.tasks.exports import pair_columns, table
from runner.tasks.link_split import Between, choose_ends, pair_space, published_links, split_links
from runner.tasks.link_task import LinkTask
from runner.tasks.metrics import top_k_scores
from runner.tasks.pair_objective import Judge
from runner.tasks.pair_probes import LINK_PROBES, Dot, LinkProbeName
from runner.tasks.pair_scores import ANY_TYPE, TypedScores
from runner.tasks.pair_task import Scoring
from runner.tasks.splits import Shares, share_names
from runner.tasks.task import Outcome, PairReadout
from runner.tasks.top_links import require_few_enough, top_links
from runner.tasks.training import Embeddings

_SCORES_PER_EPOCH = 2**23
_LEAST_USERS_PER_EPOCH = 500


@dataclass(frozen=True)
class _Ranking:
    users: np.ndarray
    wanted: sp.csr_array
    excluded: sp.csr_array
    k: int
    excluded_items: np.ndarray | None = None  # for every user

    def __call__(self, scores: TypedScores) -> tuple[dict[str, float], Pairs, pl.DataFrame]:
        pairs, ranks, values = top_links(
            scores[ANY_TYPE], self.users, self.excluded, self.k, self.excluded_items
        )
        right = self.wanted[*pairs] if pairs.size else np.empty(0, bool)
        hits = np.zeros((len(self.users), ranks.max(initial=1)), bool)
        hits[np.searchsorted(self.users, pairs[0]), ranks - 1] = right
        found = top_k_scores(hits, np.diff(self.wanted.indptr)[self.users], self.k)
        return found, pairs, pl.DataFrame({"rank": ranks, "label": right * 1, "score": values})


class Recommendation(LinkTask):
    def __init__(
        self,
        dataset: Dataset,
        seed: int,
        *,
        between: Between,
        split: Shares,
        k: PositiveInt,
        probe: LinkProbeName,
        protocol: Literal["default", "bine"],
    ) -> None:
        self.ends, self._seed = choose_ends(dataset, between, differing=True), seed
        if self.ends[0] == self.ends[1]:
            raise IncompatibleError(
                "Recommendation needs users and items of two node types.\n"
                "For your own files, say dataset.bipartite=true; or use task=link_prediction."
            )
        if protocol == "bine":
            self.hold_out(dataset, published_links(dataset, self.ends, [ANY_TYPE])[0])
            self.pair_probe, self._rankings = Dot(), self._as_in_bine(dataset, k)
            self.protocol = f"published split; {k} heaviest test items, among all test items"
        else:
            data = dataset.for_training()
            self.hold_out(dataset, split_links(data, self.ends, split[0], split[1], seed))
            (self.pair_probe, name), self._rankings = LINK_PROBES[probe], self._among_new_items(k)
            self.protocol = f"{share_names(*split)} split of {'-'.join(self.ends)} links"
            self.protocol += "; all new items ranked" + f"; {name}" * bool(name)
        for ranking in self._rankings.values():
            require_few_enough(len(ranking.users), ranking.wanted.shape[1], k, "Change task.split.")

    def judge(self) -> Judge:
        """On a fixed sample of the users, as it runs after every epoch."""
        if (ranking := self._rankings.get("val")) is None:
            return lambda scores: {}
        most = max(_LEAST_USERS_PER_EPOCH, _SCORES_PER_EPOCH // ranking.wanted.shape[1])
        users = np.random.default_rng(self._seed).permutation(ranking.users)[:most]
        return partial(_scores_of, replace(ranking, users=np.sort(users)))

    def outcome(self, scoring: Scoring, embeddings: Embeddings) -> Outcome:
        scores = scoring(embeddings)
        val = _scores_of(self._rankings["val"], scores) if self.val else {}
        test, pairs, rows = self._rankings["test"](scores)
        named = pl.DataFrame(pair_columns(self.training_data, self.ends, pairs)).hstack(rows)
        readout = PairReadout(self.ends, scoring, self.ranks_links)
        return Outcome(val, test, {"predictions.csv": table(named)}, readout)

    def _among_new_items(self, k: int) -> dict[str, _Ranking]:
        known, rankings = pair_space(self.training_data, self.ends).as_matrix(), {}
        for part, examples in ("val", self.val), ("test", self.test):
            users, items = examples[ANY_TYPE].positive
            wanted = adjacency(users, items, known.shape)
            rankings[part] = _Ranking(np.unique(users), wanted, known, k)
            known = known + wanted
        return rankings

    def _as_in_bine(self, dataset: Dataset, k: int) -> dict[str, _Ranking]:
        users, items = self.test[ANY_TYPE].positive
        weights = dataset.between(*self.ends, weighted=True)
        order = np.lexsort([-weights[users, items], users])
        heaviest = order[np.arange(len(order)) - users[order].searchsorted(users[order]) < k]
        wanted = adjacency(users[heaviest], items[heaviest], weights.shape)
        untested = np.setdiff1d(np.arange(weights.shape[1]), items)
        return {"test": _Ranking(np.unique(users), wanted, sp.csr_array(wanted.shape), k, untested)}


def _scores_of(ranking: _Ranking, scores: TypedScores) -> dict[str, float]:
    return ranking(scores)[0]

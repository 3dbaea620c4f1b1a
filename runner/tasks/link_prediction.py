"""Tell held-out links from pairs of nodes that have none."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np
import scipy.sparse as sp
from pydantic import PositiveInt

from runner.datasets.dataset import Dataset, Pairs
from runner.errors import IncompatibleError, UserError, suggest
from runner.tasks.link_split import (
    Between,
    choose_ends,
    edge_types_between,
    published_links,
    split_links,
)
from runner.tasks.link_task import LinkTask
from runner.tasks.metrics import gatne_scores, ranking_scores
from runner.tasks.pair_objective import PairObjective
from runner.tasks.pair_probes import LINK_PROBES, LinkProbeName, Logistic
from runner.tasks.pair_scores import ANY_TYPE
from runner.tasks.splits import Shares, share_names
from runner.tasks.task import Task
from runner.tasks.temporal_split import as_in_dysat, next_snapshot, timed_snapshots

_PAPERS_PROBES = {
    "gatne": LINK_PROBES["cosine"],
    "bine": (Logistic(("first", "second"), c=0.001), "probe on the two vectors side by side"),
    "dysat": (Logistic(("product",), c=1), "its own links train the probe and pick the epoch"),
}


class LinkPrediction(LinkTask):
    """On a graph with times, this task is the last step, and `folds` gives the earlier ones."""

    _past: sp.csr_array | None = None
    _steps: Sequence[tuple[int, int]] = ()  # the latest snapshot that is known, and the scored one

    def __init__(
        self,
        dataset: Dataset,
        seed: int,
        *,
        between: Between,
        split: Shares,
        hits: list[PositiveInt],
        probe: LinkProbeName,
        edge_types: Literal["each", "merged"] | list[str] = "merged",
        steps: PositiveInt | Literal["all"] | None = None,
        protocol: Literal["default", "gatne", "bine", "dysat"] = "default",
    ) -> None:
        self.ends, self._seed, self._rule = choose_ends(dataset, between), seed, protocol
        self.metrics = gatne_scores if protocol == "gatne" else partial(ranking_scores, hits=hits)
        self.pair_probe, probe_name = _PAPERS_PROBES.get(protocol, LINK_PROBES[probe])
        self._names = _chosen(edge_types, edge_types_between(dataset, self.ends))
        which = f"{'-'.join(self.ends)} " if len(dataset.graph.ntypes) > 1 else ""
        if protocol in ("gatne", "bine"):
            self.protocol = "published split"
            self.hold_out(dataset, *published_links(dataset, self.ends, self._names))
            if not all(examples.negative.size for examples in self.test.values()):
                raise IncompatibleError("This published split has no non-links to test on.")
        elif steps and (pairs := list(pairwise(timed_snapshots(dataset, self.ends)))):
            self._data = dataset.for_training()
            self._steps = pairs if steps == "all" else pairs[-steps:]
            self.protocol = f"{which}links of {_last(len(self._steps))}, from those before"
            try:
                self._take_step(*self._steps[-1])
            except IncompatibleError as error:
                raise IncompatibleError(
                    f"The last snapshot cannot be predicted: {error}.\n"
                    "Cut the times another way, or ignore them with task.steps=null."
                ) from error
        elif protocol == "dysat":
            raise IncompatibleError("task.protocol=dysat needs task.steps, and several snapshots.")
        else:
            self.protocol = f"{share_names(*split)} split of {which}links, with as many non-links"
            data = dataset.for_training()
            held_out = split_links(data, self.ends, split[0], split[1], seed, self._names)
            self.hold_out(dataset, held_out)

        self.protocol += f"; {probe_name}" * bool(probe_name)
        if ANY_TYPE not in self.test:
            self.protocol += f"; mean over the edge types {', '.join(self.test)}"
            if rare := [name for name in self._names if name not in self.test]:
                self.notes = [*self.notes, f"Not scored, for lack of links: {', '.join(rare)}."]

    def folds(self) -> Iterator[Task[PairObjective]]:
        for latest, scored in self._steps[:-1]:
            fold = copy(self)
            try:
                fold._take_step(latest, scored)
            except IncompatibleError as error:
                self.notes = [*self.notes, f"Not scored: snapshot {scored + 1}, as {error}."]
            else:
                yield fold

    def subsets(self, pairs: Pairs) -> dict[str, np.ndarray]:
        return {} if self._past is None else {"new": ~self._past[*pairs]}

    def _take_step(self, latest: int, scored: int) -> None:
        if self._rule == "dysat":
            step = as_in_dysat(self._data, self.ends, scored, self._seed)
        else:
            step = next_snapshot(self._data, self.ends, latest, scored, self._seed, self._names)
        (self.training_data, self.val, self.test), self.draws, self._past, unseen = step
        self.fold = f"snapshot-{scored + 1}"
        note = f"Not scored: {unseen} links of snapshot {scored + 1} with a node that has no past."
        self.notes = [note] * bool(unseen)


def _last(count: int) -> str:
    return "the last snapshot" if count == 1 else f"each of the last {count} snapshots"


def _chosen(asked: str | list[str], present: list[str]) -> list[str]:
    if isinstance(asked, str) or not asked:
        return present if asked == "each" and len(present) > 1 else [ANY_TYPE]
    for name in asked:
        if name not in present:
            raise UserError(f"task.edge_types: there is no {name}. {suggest(name, present)}")
    return asked

"""Tell held-out links from pairs of nodes that have none."""

from functools import partial
from typing import Literal

from pydantic import PositiveInt

from runner.datasets.dataset import Dataset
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
from runner.tasks.pair_probes import LINK_PROBES, LinkProbeName, Logistic
from runner.tasks.pair_scores import ANY_TYPE
from runner.tasks.splits import Shares, share_names

_PROBE_NAMES = {"tuned": "", "dot": "; dot product", "cosine": "; cosine"}


class LinkPrediction(LinkTask):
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
        protocol: Literal["default", "gatne", "bine"] = "default",
    ) -> None:
        self.ends = choose_ends(dataset, between)
        self.metrics, self.pair_probe = partial(ranking_scores, hits=hits), LINK_PROBES[probe]
        names = _chosen(edge_types, edge_types_between(dataset, self.ends))
        if protocol == "default":
            which = f"{'-'.join(self.ends)} " if len(dataset.graph.ntypes) > 1 else ""
            self.protocol = f"{share_names(*split)} split of {which}links, with as many non-links"
            self.protocol += _PROBE_NAMES[probe]
            data = dataset.for_training()
            self.hold_out(dataset, split_links(data, self.ends, split[0], split[1], seed, names))
        else:
            held_out, fixed = published_links(dataset, self.ends, names)
            self.hold_out(dataset, held_out, fixed)
            if not all(examples.negative.size for examples in self.test.values()):
                raise IncompatibleError("This published split has no non-links to test on.")
            self.protocol = "published split"
        if protocol == "gatne":
            self.metrics, self.pair_probe = gatne_scores, LINK_PROBES["cosine"]
            self.protocol += "; cosine"
        elif protocol == "bine":
            self.pair_probe = Logistic(("first", "second"), c=0.001)
            self.protocol += "; probe on the two vectors side by side"

        if names != [ANY_TYPE]:
            self.protocol += f"; mean over the edge types {', '.join(self.test)}"
        if rare := [name for name in names if name not in self.test]:
            self.notes = [*self.notes, f"Not scored, for lack of links: {', '.join(rare)}."]


def _chosen(asked: str | list[str], present: list[str]) -> list[str]:
    if isinstance(asked, str) or not asked:
        return present if asked == "each" and len(present) > 1 else [ANY_TYPE]
    for name in asked:
        if name not in present:
            raise UserError(f"task.edge_types: there is no {name}. {suggest(name, present)}")
    return asked

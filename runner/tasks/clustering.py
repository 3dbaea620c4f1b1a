"""Group the target nodes by k-means on their embeddings."""

from typing import Annotated

import scipy.sparse as sp
from pydantic import Field

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError, UserError
from runner.models.graphs import set_self_loops
from runner.models.views import View
from runner.tasks.metrics import agreement_scores, modularity
from runner.tasks.objectives import LabelObjective, LinkObjective
from runner.tasks.probes import k_means
from runner.tasks.splits import SplitChoice, choose_split, part_names
from runner.tasks.task import (
    Columns,
    EncoderMaker,
    EncoderObjective,
    Outcome,
    Task,
    embedding_columns,
)


class Clustering(Task[EncoderObjective]):
    """NMI and ARI are taken on held-out nodes, whether or not labels trained the encoder."""

    def __init__(
        self,
        dataset: Dataset,
        seed: int,
        *,
        clusters: Annotated[int, Field(ge=2)] | None,
        supervised: bool | None,
        split: SplitChoice,
    ) -> None:
        self.training_data = dataset.without_labels()
        self._seed, self._links = seed, _target_links(dataset)
        self._supervised = dataset.labels is not None if supervised is None else supervised
        self._known = None
        steps = []
        if dataset.labels:
            chosen, name = choose_split(dataset.labels, dataset.split, split, seed)
            self._known = dataset.labels, chosen
            clusters = clusters or len(dataset.labels.names)
            steps.append(name)
        elif self._supervised:
            raise IncompatibleError("This dataset has no labels. Use task.supervised=false.")

        if clusters is None:
            raise UserError("This dataset has no classes to count. Set task.clusters.")
        if clusters > dataset.target_count:
            raise UserError(f"task.clusters={clusters} exceeds the {dataset.target_count} nodes.")
        if not (self._supervised or self._links.nnz):
            raise IncompatibleError(
                f"No edge or metapath joins two {dataset.target} nodes, so nothing can be learned "
                "without labels. Add one to dataset.metapaths."
            )
        self._clusters = clusters
        steps.append("labels trained the encoder" if self._supervised else "trained without labels")
        self.protocol = "; ".join([*steps, f"k-means with {clusters} clusters"])

    def objective(self, make_encoder: EncoderMaker, view: View) -> EncoderObjective:
        if self._known and self._supervised:
            return LabelObjective(make_encoder, view, *self._known, embeddings=True)
        return LinkObjective(make_encoder, view, self._links)

    def score(self, trained: EncoderObjective) -> Outcome:
        embeddings = trained.encode()
        found = k_means(embeddings.numpy(), self._clusters, self._seed)
        predictions: Columns = {"id": self.training_data.target_ids, "cluster": found}
        val, test = {}, {}
        if self._known:
            labels, split = self._known
            val, test = (agreement_scores(labels.classes[n], found[n]) for n in split[1:])
            predictions["split"] = part_names(self.training_data, split)
            predictions["label"] = labels.as_text()
        if self._links.nnz:
            test["modularity"] = modularity(self._links, found)
        embedded = embedding_columns(self.training_data, embeddings)
        return Outcome(val, test, {"predictions": predictions, "embeddings": embedded})


def _target_links(dataset: Dataset) -> sp.csr_array:
    """Which target nodes an edge or a metapath joins, in either direction."""
    routes: set[tuple[str, ...]] = {
        (relation,)
        for source, relation, destination in dataset.graph.canonical_etypes
        if source == destination == dataset.target
    }
    routes |= {tuple(dataset.metapaths[name]) for name in dataset.closed_metapaths}
    links = sp.csr_array((dataset.target_count,) * 2, dtype=bool)
    for route in sorted(routes):
        links += dataset.reachable(route)
    return sp.csr_array(set_self_loops(links + links.T, False))

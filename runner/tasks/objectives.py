"""The losses that train an encoder: on node labels, or on the edges alone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn

from runner.datasets.dataset import Dataset, Pairs
from runner.datasets.metapaths import MetapathGraph, metapath_graph
from runner.errors import IncompatibleError
from runner.models.devices.moving import take
from runner.models.graphs import set_self_loops
from runner.models.layers.linear import Linear
from runner.models.layers.pair_dots import pair_dots
from runner.models.pairs import PAIRS_PER_STEP, link_loss
from runner.models.views import View
from runner.tasks.targets import Target, validation_scores
from runner.tasks.training import EncoderMaker, NodeObjective


class Answered(NamedTuple):
    """Some target nodes of a view, which come first among its rows, and their answers."""

    view: View
    nodes: np.ndarray
    truth: Tensor


class LabelObjective(NodeObjective):
    """The loss of the training nodes' classes or numbers.

    With `embeddings`, the encoder gives vectors of its own width and a linear head scores the
    classes. Otherwise its last layer scores them itself, as in the GCN and GAT papers.
    """

    summary = "labels trained the encoder"

    def __init__(
        self,
        make_encoder: EncoderMaker,
        target: Target,
        train: Answered,
        val: Answered,
        *,
        embeddings: bool,
    ) -> None:
        super().__init__(make_encoder(None if embeddings else target.width), train.view)
        self.head = Linear(self.encoder.out_dim, target.width) if embeddings else nn.Identity()
        self._target, self._train, self._val = target, train, val

    def losses(self) -> Iterator[Tensor]:
        view, nodes, truth = self._train
        if not self.samples_neighbours:
            yield self._target.loss(self.head(take(self.rows(view), nodes)), truth)
            return
        for places in self.batches(len(nodes)):
            (z,) = self.embed_some({view.target_type: nodes[places]}, None).values()
            yield self._target.loss(self.head(z), truth[places])

    def validate(self) -> dict[str, float]:
        view, nodes, truth = self._val
        return validation_scores(self._target, self.head(take(self.rows(view), nodes)), truth)


class NeighbourObjective(NodeObjective):
    """A logistic loss on dot products: high for linked target nodes, low for random pairs."""

    summary = "trained without labels"

    def __init__(self, make_encoder: EncoderMaker, view: View, links: sp.csr_array) -> None:
        if not links.nnz:
            raise IncompatibleError(
                "No edge or metapath joins two target nodes, so this model can learn nothing "
                "without labels. Add one to dataset.metapaths."
            )
        super().__init__(make_encoder(None), view)
        self._linked = np.stack(links.nonzero())

    def losses(self) -> Iterator[Tensor]:
        ends = (self.view.target_type,) * 2
        for linked in self._steps():
            # Strangers are drawn by degree, as modularity's null model draws them.
            strangers = [linked[0], linked[1, torch.randperm(linked.shape[1]).numpy()]]
            embeddings, pairs = self.embed_pairs(ends, np.hstack([linked, strangers]), hide=True)
            # Centring stops the model from lifting every score with one direction shared by all.
            z = embeddings[ends[0]] - embeddings[ends[0]].mean(0)
            yield 2 * link_loss(*pair_dots(z, z, pairs).chunk(2))

    def _steps(self) -> Iterator[Pairs]:
        linked, count = self._linked, self._linked.shape[1]
        if self.samples_neighbours:
            return (linked[:, places] for places in self.batches(count))
        if count > PAIRS_PER_STEP:
            linked = linked[:, torch.randint(count, (PAIRS_PER_STEP,)).numpy()]
        return iter([linked])


def target_links(dataset: Dataset) -> MetapathGraph:
    """Which target nodes an edge or a metapath joins, in either direction."""
    links, notes = dataset.between(dataset.target, dataset.target), list[str]()
    for name in dataset.closed_metapaths:
        along = metapath_graph(dataset, name)
        links, notes = links + along.links, notes + along.notes
    return MetapathGraph(sp.csr_array(set_self_loops(links + links.T, False)), notes)

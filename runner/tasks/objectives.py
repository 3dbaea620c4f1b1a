"""The losses that train an encoder: on node labels, or on the edges alone."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn

from runner.datasets.dataset import Dataset
from runner.datasets.metapaths import MetapathGraph, metapath_graph
from runner.datasets.targets import Split
from runner.errors import IncompatibleError
from runner.models.graphs import set_self_loops
from runner.models.layers.linear import Linear
from runner.models.layers.pair_dots import pair_dots
from runner.models.pairs import PAIRS_PER_STEP, link_loss
from runner.models.views import View
from runner.tasks.targets import Answers, validation_scores
from runner.tasks.task import EncoderMaker, EncoderObjective


class LabelObjective(EncoderObjective):
    """The loss of the training nodes' classes or numbers.

    With `embeddings`, the encoder gives vectors of its own width and a linear head scores the
    classes. Otherwise its last layer scores them itself, as in the GCN and GAT papers.
    """

    summary = "labels trained the encoder"

    def __init__(
        self,
        make_encoder: EncoderMaker,
        view: View,
        answers: Answers,
        split: Split,
        *,
        embeddings: bool,
    ) -> None:
        target = answers.target(split.train)
        super().__init__(make_encoder(None if embeddings else target.width), view)
        self.head = Linear(self.encoder.out_dim, target.width) if embeddings else nn.Identity()
        self._target = target
        self._train, self._val = (
            (torch.tensor(n), answers.truth[torch.tensor(n)]) for n in split[:2]
        )

    def losses(self) -> Iterator[Tensor]:
        nodes, truth = self._train
        yield self._target.loss(self._outputs(nodes), truth)

    def validate(self) -> dict[str, float]:
        nodes, truth = self._val
        return validation_scores(self._target, self._outputs(nodes), truth)

    def _outputs(self, nodes: Tensor) -> Tensor:
        return self.head(self.encode().index_select(0, nodes))


class NeighbourObjective(EncoderObjective):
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
        linked = self._linked
        if linked.shape[1] > PAIRS_PER_STEP:
            linked = linked[:, torch.randint(linked.shape[1], (PAIRS_PER_STEP,)).numpy()]
        # Strangers are drawn by degree, as modularity's null model draws them.
        strangers = np.stack([linked[0], linked[1, torch.randperm(linked.shape[1]).numpy()]])
        z = self.encode()
        # Centring stops the model from lifting every score with one direction shared by all.
        z = z - z.mean(0)
        yield 2 * link_loss(pair_dots(z, z, linked), pair_dots(z, z, strangers))


def target_links(dataset: Dataset) -> MetapathGraph:
    """Which target nodes an edge or a metapath joins, in either direction."""
    links, notes = dataset.between(dataset.target, dataset.target), list[str]()
    for name in dataset.closed_metapaths:
        along = metapath_graph(dataset, name)
        links, notes = links + along.links, notes + along.notes
    return MetapathGraph(sp.csr_array(set_self_loops(links + links.T, False)), notes)

"""The losses that train an encoder: on node labels, or on the edges alone."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn
from torch.nn import functional

from runner.datasets.dataset import Dataset, Labels, Split
from runner.datasets.metapaths import MetapathGraph, metapath_graph
from runner.errors import IncompatibleError
from runner.models.graphs import set_self_loops
from runner.models.layers.linear import Linear
from runner.models.layers.pair_dots import pair_dots
from runner.models.pairs import PAIRS_PER_STEP, link_loss
from runner.models.views import View
from runner.tasks.metrics import classification_scores
from runner.tasks.task import EncoderMaker, EncoderObjective


def decide(logits: Tensor, multi_label: bool) -> np.ndarray:
    """Each node's likeliest class and, with several labels, any other that is likelier than not."""
    best = logits.argmax(1)
    return ((logits > 0).scatter_(1, best[:, None], True) if multi_label else best).numpy()


def label_loss(logits: Tensor, truth: Tensor) -> Tensor:
    if truth.ndim == 2:
        # Summed over the classes, so that weight decay is as strong as with one label.
        return functional.binary_cross_entropy_with_logits(logits, truth.float()) * truth.shape[1]
    return functional.cross_entropy(logits, truth)


def label_scores(logits: Tensor, truth: Tensor) -> dict[str, float]:
    scores = classification_scores(truth.numpy(), decide(logits, truth.ndim == 2))
    return {"loss": label_loss(logits, truth).item()} | scores


class LabelObjective(EncoderObjective):
    """Cross-entropy on the training nodes; for each class on its own if a node can have several.

    With `embeddings`, the encoder gives vectors of its own width and a linear head scores the
    classes. Otherwise its last layer scores them itself, as in the GCN and GAT papers.
    """

    summary = "labels trained the encoder"

    def __init__(
        self,
        make_encoder: EncoderMaker,
        view: View,
        labels: Labels,
        split: Split,
        *,
        embeddings: bool,
    ) -> None:
        classes = len(labels.names)
        super().__init__(make_encoder(None if embeddings else classes), view)
        self.head = Linear(self.encoder.out_dim, classes) if embeddings else nn.Identity()
        self._train, self._val = (
            (torch.tensor(nodes), torch.tensor(labels.classes[nodes]))
            for nodes in (split.train, split.val)
        )

    def losses(self) -> Iterator[Tensor]:
        nodes, truth = self._train
        yield label_loss(self._logits(nodes), truth)

    def validate(self) -> dict[str, float]:
        nodes, truth = self._val
        return label_scores(self._logits(nodes), truth)

    def _logits(self, nodes: Tensor) -> Tensor:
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

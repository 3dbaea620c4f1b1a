"""The losses that train an encoder: on node labels, or on the edges alone."""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor, nn
from torch.nn import functional

from runner.datasets.dataset import Labels, Split
from runner.models.layers.linear import Linear
from runner.models.views import View
from runner.tasks.metrics import classification_scores
from runner.tasks.task import EncoderMaker, EncoderObjective

_MOST_PAIRS_PER_STEP = 20_000


class LabelObjective(EncoderObjective):
    """Cross-entropy on the training nodes.

    With `embeddings`, the encoder gives vectors of its own width and a linear head scores the
    classes. Otherwise its last layer scores them itself, as in the GCN and GAT papers.
    """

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
        super().__init__(make_encoder(None if embeddings else classes), view, len(labels.classes))
        self.head = Linear(self.encoder.out_dim, classes) if embeddings else nn.Identity()
        self._train, self._val = (
            (torch.tensor(nodes), torch.tensor(labels.classes[nodes]))
            for nodes in (split.train, split.val)
        )

    def losses(self) -> Iterator[Tensor]:
        nodes, truth = self._train
        yield functional.cross_entropy(self._logits(nodes), truth)

    def validate(self) -> dict[str, float]:
        nodes, truth = self._val
        logits = self._logits(nodes)
        loss = functional.cross_entropy(logits, truth).item()
        return {"loss": loss} | classification_scores(truth.numpy(), logits.argmax(1).numpy())

    def _logits(self, nodes: Tensor) -> Tensor:
        return self.head(self.encode().index_select(0, nodes))


class LinkObjective(EncoderObjective):
    """A logistic loss on dot products: high for linked nodes, low for random pairs."""

    def __init__(self, make_encoder: EncoderMaker, view: View, links: sp.csr_array) -> None:
        super().__init__(make_encoder(None), view, links.shape[0])
        self._ends = torch.from_numpy(np.stack(links.nonzero()))

    def losses(self) -> Iterator[Tensor]:
        linked = self._ends
        if linked.shape[1] > _MOST_PAIRS_PER_STEP:
            linked = linked[:, torch.randint(linked.shape[1], (_MOST_PAIRS_PER_STEP,))]
        z = self.encode()
        # Centring stops the model from lifting every score with one direction shared by all.
        z = z - z.mean(0)
        nodes, neighbours = (z.index_select(0, end) for end in linked)
        # Strangers are drawn by degree, as modularity's null model draws them.
        strangers = neighbours.index_select(0, torch.randperm(len(neighbours)))
        attraction = functional.logsigmoid((nodes * neighbours).sum(1))
        repulsion = functional.logsigmoid(-(nodes * strangers).sum(1))
        yield -(attraction + repulsion).mean()

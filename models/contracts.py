"""The kinds of model. Each says how it learns; none knows of tasks, files or W&B.

The runner calls `Model(view, **settings)`, and gives an `Encoder` its `out_dim` too. `settings`
come from the model's YAML file, and are checked against the constructor's annotations.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from torch import Tensor, nn


class Model(nn.Module, ABC):
    def findings(self) -> dict[str, dict[str, float]]:
        """Named tables of what the last forward pass showed, to report beside the scores."""
        return {}


class NodeModel(Model):
    @abstractmethod
    def forward(self, view: Any) -> Tensor:
        """A row for each of the view's nodes; or [nodes, edge types, dim], one for each type."""


class Encoder(NodeModel):
    """Trained by the task's loss. It takes sizes from its view but does not keep it.

    `out_dim` is the width that the task wants from the last layer, such as one score per class, or
    None for embeddings of the model's own width.
    """

    def __init__(self, out_dim: int) -> None:
        super().__init__()
        self.out_dim = out_dim


class Layered(Encoder):
    """Each of its layers reads one hop, so it can train on sampled neighbours.

    A layer's view is the whole one, or a block of it. A block's senders start with its receivers,
    and after the first layer it has the features of the receivers alone.
    """

    takes_blocks = True

    def __init__(self, out_dim: int, depth: int) -> None:
        super().__init__(out_dim)
        self.depth = depth

    @abstractmethod
    def layer(self, depth: int, view: Any, h: Tensor | None) -> Tensor:
        """A row for each receiver, from the last layer's row for each sender."""

    def across_nodes(self, depth: int, h: Tensor) -> Tensor:
        """The end of a layer, if it needs the rows of all the nodes at once."""
        return h

    def forward(self, view: Any) -> Tensor:
        return self.through([view] * self.depth)

    def through(self, blocks: Sequence[Any]) -> Tensor:
        h = None
        for depth, block in enumerate(blocks):
            h = self.across_nodes(depth, self.layer(depth, block, h))
        assert h is not None
        return h


class GraphModel(Model):
    """Gives whole graphs their outputs, and is trained by the task's loss.

    It is built from a view of the training graphs and an `out_dim`. It may be an `Encoder` too.
    """

    penalty: Tensor | float = 0.0  # a loss of its own on the last batch, which training adds

    @abstractmethod
    def of_graphs(self, view: Any) -> Tensor:
        """A row for each of `view.segments`. A batch's features are dense."""


class Forecaster(Model):
    """Built as `Model(view, past_steps, future_steps, **settings)`, and trained by the task."""

    @abstractmethod
    def forward(self, view: Any, past: Tensor) -> Tensor:
        """From [nodes, windows, past steps], each future step's change from the last of them."""


class SelfSupervised(NodeModel):
    """Trained by a loss of its own. The task probes its frozen embeddings."""

    @abstractmethod
    def losses(self, view: Any) -> Iterator[Tensor]:
        """One epoch: the loss of each batch."""


class Step(NamedTuple):
    done: float  # the share of the epoch
    loss: float


class KernelFitted(NodeModel):
    """Fitted by a compiled kernel. The task probes its frozen embeddings."""

    @abstractmethod
    def epoch(self, first_rate: float, last_rate: float) -> Iterator[Step]:
        """Train for an epoch, while the learning rate falls from the first to the last."""

    def working_tables(self) -> list[np.ndarray] | None:
        """What training changes besides the buffers. Without them, no checkpoint is kept."""
        return None


class PairScorer(Model):
    """Scores pairs of nodes by a formula, and learns nothing."""

    @abstractmethod
    def forward(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Higher where a link is more likely."""

    def against_all(self, first: np.ndarray, second: slice) -> np.ndarray:
        """The scores as a [first, second] matrix."""
        grid = np.meshgrid(first, np.arange(second.start, second.stop), indexing="ij")
        return self(*(nodes.ravel() for nodes in grid)).reshape(len(first), -1)

"""The contract of a model that is trained by the task's loss."""

from abc import ABC, abstractmethod
from typing import Any

from torch import Tensor, nn


class Encoder(nn.Module, ABC):
    """Turns a view of a graph into one row per node.

    The runner calls `Model(view, out_dim, **settings)`. The model takes sizes from `view` but does
    not keep it. `out_dim` is the width that the task wants from the last layer, such as one score
    per class, or None for embeddings of the model's own width. `settings` come from the model's
    YAML file, and are checked against the constructor's annotations.
    """

    def __init__(self, out_dim: int) -> None:
        super().__init__()
        self.out_dim = out_dim

    @abstractmethod
    def forward(self, view: Any) -> Tensor:
        """A [nodes, out_dim] tensor whose first rows are the target nodes."""

    def findings(self) -> dict[str, dict[str, float]]:
        """Named tables of what the last forward pass showed, to report beside the scores."""
        return {}

"""DNGR. Cao, Lu and Xu, "Deep Neural Networks for Learning Graph Representations", AAAI 2016.

A surfer from node i goes on with chance 1 - `restart`, and otherwise returns to i. R_ij sums its
chance to be at j over `steps` steps, and a denoising autoencoder compresses the rows of

    PPMI_ij = max(0, log(R_ij sum(R) / (sum of R's row i * sum of its column j)))

Differences from the paper: the layers train together and not one by one, and they are SDNE's, whose
linear last layer makes the squared error exact without an N x N output.
"""

from collections.abc import Iterator
from typing import Annotated

import numpy as np
import scipy.sparse as sp
import torch
from pydantic import Field, PositiveInt
from torch import Tensor

from runner.errors import IncompatibleError
from runner.memory import gigabytes, require_room
from runner.models.embedding.autoencoder import RowAutoencoder
from runner.models.features import SparseRows, to_features
from runner.models.graphs import require_edges
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.views import LinkView

_MOST_NODES = 20_000
_BYTES_PER_PAIR = 12
_BLOCK = 64  # rows that surf together


class DNGR(RowAutoencoder):
    def __init__(
        self,
        view: LinkView,
        *,
        dim: PositiveInt,
        hidden: list[PositiveInt],
        steps: Annotated[int, Field(ge=1, le=100)],
        restart: Annotated[float, Field(ge=0, lt=1)],
        dropout: DropoutRate,
    ) -> None:
        require_edges(view.edges)
        size, what = _BYTES_PER_PAIR * view.nodes**2, f"Comparing all pairs of {view.nodes:,} nodes"
        if view.nodes > _MOST_NODES:
            raise IncompatibleError(
                f"{what} would need about {gigabytes(size)}, and DNGR's limit is "
                f"{_MOST_NODES:,} nodes.\nUse deepwalk."
            )
        require_room(size, what, "Use deepwalk.")
        matrix = ppmi(view.links, steps, restart)
        super().__init__(to_features(matrix.numpy()), hidden, dim)
        self.noise, self._squares = Dropout(dropout), matrix.norm(dim=1).square().sum().item()

    def losses(self, view: LinkView) -> Iterator[Tensor]:
        h, squares = self.decode(self.encoder(self.noise(self.rows)))
        yield (squares - 2 * (h * (self.rows @ self.output)).sum() + self._squares) / view.nodes


def ppmi(links: sp.csr_array, steps: int, restart: float) -> Tensor:
    nodes, links = links.shape[0], links.astype(np.float32)
    onward = SparseRows.of(sp.csr_array(links.T * ((1 - restart) / links.sum(1).clip(min=1e-30))))

    def visits(starts: Tensor) -> Tensor:
        at, total = starts, torch.zeros_like(starts)
        for _ in range(steps):
            total += (at := (onward @ at).add_(starts, alpha=restart))
        return total.T

    everyone, matrix = visits(torch.ones(nodes, 1)), torch.empty(nodes, nodes)
    for first in range(0, nodes, _BLOCK):
        own = visits(torch.from_numpy(np.eye(nodes, min(_BLOCK, nodes - first), -first, "f")))
        expected = (own.sum(1, keepdim=True) * (everyone / everyone.sum())).clamp_(min=1e-30)
        matrix[first : first + _BLOCK] = own.div_(expected).clamp_(min=1).log_()
    return matrix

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
from pydantic import Field, PositiveInt
from torch import Tensor

from runner.errors import IncompatibleError
from runner.memory import gigabytes, require_room
from runner.models.embedding.autoencoder import RowAutoencoder
from runner.models.graphs import require_edges
from runner.models.kernels.threads import in_threads
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.views import LinkView

_MOST_NODES = 20_000
_BYTES_PER_PAIR = 12
_BLOCK = 256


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
        super().__init__(ppmi(view.links, steps, restart), hidden, dim)
        self.noise = Dropout(dropout)

    def losses(self, view: LinkView) -> Iterator[Tensor]:
        yield self.squared_error(self.encoder(self.noise(self.rows))) / view.nodes


def ppmi(links: sp.csr_array, steps: int, restart: float) -> sp.csr_array:
    """A block of rows at a time, as R is dense."""
    nodes, links = links.shape[0], links.astype(np.float32)
    onward = sp.csr_array(
        links.T * ((1 - restart) / links.sum(1).clip(min=1e-30)), dtype=np.float32
    )

    def visits(starts: np.ndarray) -> np.ndarray:
        at, total = starts, np.zeros_like(starts)
        for _ in range(steps):
            at = onward @ at + np.float32(restart) * starts
            total += at
        return total

    everyone = visits(np.ones(nodes, np.float32))

    def rows(first: int) -> sp.csr_array:
        own = visits(np.eye(nodes, min(_BLOCK, nodes - first), -first, np.float32)).T
        expected = np.outer(own.sum(1), everyone / everyone.sum()).clip(min=1e-30)
        return sp.csr_array(np.log((own / expected).clip(min=1)))

    return sp.vstack(in_threads(rows, range(0, nodes, _BLOCK)), format="csr")

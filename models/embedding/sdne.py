"""SDNE. Wang, Cui and Zhu, "Structural Deep Network Embedding", KDD 2016.

An autoencoder maps each row x_i of the adjacency matrix to an embedding y_i and back to x'_i:

    second order:  sum over i, j of (b_ij (x'_ij - x_ij)) ** 2,  b = beta on edges and 1 elsewhere
    first order:   sum over edges of x_ij |y_i - y_j| ** 2

The loss is (second order + alpha * first order) / nodes. `train.weight_decay` is the paper's nu.

Differences from the paper:
- The decoder's last layer is linear, not a sigmoid. The squares of all N x N outputs then sum to a
  product of two small Gram matrices, so the loss is exact and costs O(nodes + edges).
- Hidden layers are ReLU and the embedding is tanh, with no pretraining by Boltzmann machines.
- Weights are scaled to a mean of one.
"""

from collections.abc import Iterator
from typing import Annotated

import dgl
import numpy as np
import torch
from pydantic import Field, NonNegativeFloat, PositiveInt
from torch import Tensor

from runner.models.embedding.autoencoder import RowAutoencoder
from runner.models.features import SparseRows
from runner.models.graphs import require_edges, to_graph
from runner.models.views import LinkView


class SDNE(RowAutoencoder):
    def __init__(
        self,
        view: LinkView,
        *,
        dim: PositiveInt,
        hidden: list[PositiveInt],
        alpha: NonNegativeFloat,
        beta: Annotated[float, Field(ge=1)],
    ) -> None:
        require_edges(view.links.nnz)
        links = view.links.astype(np.float32)
        links.data /= links.data.mean()
        super().__init__(SparseRows.of(links), hidden, dim)
        self.graph = to_graph(links)
        self.entries = torch.from_numpy(links.tocsc().data)  # in the order of the graph's edges
        self.alpha, self.beta = alpha, beta

    def losses(self, view: LinkView) -> Iterator[Tensor]:
        y = self(view)
        (h, squares), norms = self.decode(y), y.square().sum(1, keepdim=True)
        stored = dgl.ops.u_dot_v(self.graph, h, self.output).flatten()
        second = squares + ((self.beta * (stored - self.entries)).square() - stored.square()).sum()
        gaps = dgl.ops.u_add_v(self.graph, norms, norms) - 2 * dgl.ops.u_dot_v(self.graph, y, y)
        yield (second + self.alpha * (self.entries @ gaps.flatten())) / len(y)

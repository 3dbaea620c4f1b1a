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
from itertools import pairwise
from typing import Annotated

import dgl
import numpy as np
import torch
from pydantic import Field, NonNegativeFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.models.contracts import SelfSupervised
from runner.models.features import SparseRows
from runner.models.graphs import require_edges, to_graph
from runner.models.layers.linear import Linear
from runner.models.views import LinkView


class SDNE(SelfSupervised):
    def __init__(
        self,
        view: LinkView,
        *,
        dim: PositiveInt,
        hidden: list[PositiveInt],
        alpha: NonNegativeFloat,
        beta: Annotated[float, Field(ge=1)],
    ) -> None:
        super().__init__()
        require_edges(view.links.nnz)
        self.alpha, self.beta = alpha, beta
        links = view.links.astype(np.float32)
        links.data /= links.data.mean()
        self._rows, self._graph = SparseRows.of(links), to_graph(links)
        self._weights = torch.from_numpy(links.tocsc().data)  # in the order of the graph's edges

        widths = [links.shape[0], *hidden, dim]
        self.encoder = _perceptron(widths)
        self.encoder[-1] = nn.Tanh()
        self.decoder = _perceptron(widths[:0:-1])
        # A row for each output, ending in its bias.
        weight = nn.init.xavier_uniform_(torch.empty(widths[0], widths[1]))
        self.output = nn.Parameter(functional.pad(weight, (0, 1)))

    def forward(self, view: LinkView) -> Tensor:
        return self.encoder(self._rows)

    def losses(self, view: LinkView) -> Iterator[Tensor]:
        y, x = self(view), self._weights
        h = functional.pad(self.decoder(y), (0, 1), value=1)  # x' = h @ output.T
        all_squares = ((h.T @ h) * (self.output.T @ self.output)).sum()
        on_edges = dgl.ops.u_dot_v(self._graph, h, self.output).flatten()
        second = all_squares + ((self.beta * (on_edges - x)).square() - on_edges.square()).sum()

        norms = y.square().sum(1, keepdim=True)
        gaps = dgl.ops.u_add_v(self._graph, norms, norms) - 2 * dgl.ops.u_dot_v(self._graph, y, y)
        yield (second + self.alpha * (x @ gaps.flatten())) / len(y)


def _perceptron(widths: list[int]) -> nn.Sequential:
    return nn.Sequential(
        *(part for size in pairwise(widths) for part in (Linear(*size), nn.ReLU()))
    )

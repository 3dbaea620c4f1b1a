"""An autoencoder of a sparse matrix's rows, which SDNE and DNGR share."""

from itertools import pairwise

import dgl
import scipy.sparse as sp
import torch
from torch import Tensor, nn
from torch.nn import functional

from runner.models.contracts import SelfSupervised
from runner.models.features import SparseRows
from runner.models.graphs import to_graph
from runner.models.layers.linear import Linear
from runner.models.views import LinkView


class RowAutoencoder(SelfSupervised):
    """Hidden layers are ReLU, the embedding is tanh, and the last layer is linear."""

    def __init__(self, matrix: sp.csr_array, hidden: list[int], dim: int) -> None:
        super().__init__()
        self.rows, self.graph = SparseRows.of(matrix), to_graph(matrix)
        self.entries = torch.from_numpy(matrix.tocsc().data)  # in the order of the graph's edges
        widths = [matrix.shape[0], *hidden, dim]
        self.encoder = _perceptron(widths)
        self.encoder[-1] = nn.Tanh()
        self.decoder = _perceptron(widths[:0:-1])
        # A row for each output, ending in its bias.
        weight = nn.init.xavier_uniform_(torch.empty(widths[0], widths[1]))
        self.output = nn.Parameter(functional.pad(weight, (0, 1)))

    def forward(self, view: LinkView) -> Tensor:
        return self.encoder(self.rows)

    def squared_error(self, y: Tensor, emphasis: float = 1) -> Tensor:
        """Over all N x N outputs, with the errors at stored entries scaled by `emphasis`.

        The outputs' squares sum to a product of two small Gram matrices, so none is dense.
        """
        h = functional.pad(self.decoder(y), (0, 1), value=1)  # the outputs are h @ output.T
        all_squares = ((h.T @ h) * (self.output.T @ self.output)).sum()
        stored = dgl.ops.u_dot_v(self.graph, h, self.output).flatten()
        return all_squares + ((emphasis * (stored - self.entries)).square() - stored.square()).sum()


def _perceptron(widths: list[int]) -> nn.Sequential:
    return nn.Sequential(
        *(part for size in pairwise(widths) for part in (Linear(*size), nn.ReLU()))
    )

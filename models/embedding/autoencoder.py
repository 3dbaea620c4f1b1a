"""An autoencoder of a square matrix's rows, which SDNE and DNGR share."""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from runner.models.contracts import SelfSupervised
from runner.models.features import Features
from runner.models.layers.linear import Linear
from runner.models.views import LinkView


class RowAutoencoder(SelfSupervised):
    """Hidden layers are ReLU, the embedding is tanh, and the last layer is linear."""

    def __init__(self, rows: Features, hidden: list[int], dim: int) -> None:
        super().__init__()
        self.rows, widths = rows, [rows.shape[0], *hidden, dim]
        self.encoder = _perceptron(widths)
        self.encoder[-1] = nn.Tanh()
        self.decoder = _perceptron(widths[:0:-1])
        # A row for each output, ending in its bias.
        weight = nn.init.xavier_uniform_(torch.empty(widths[0], widths[1]))
        self.output = nn.Parameter(functional.pad(weight, (0, 1)))

    def forward(self, view: LinkView) -> Tensor:
        return self.encoder(self.rows)

    def decode(self, y: Tensor) -> tuple[Tensor, Tensor]:
        """h, for which the N x N outputs are `h @ output.T`, and the sum of their squares.

        That sum is a product of two small Gram matrices, so the outputs are never formed.
        """
        h = functional.pad(self.decoder(y), (0, 1), value=1)
        return h, ((h.T @ h) * (self.output.T @ self.output)).sum()


def _perceptron(widths: list[int]) -> nn.Sequential:
    return nn.Sequential(
        *(part for size in pairwise(widths) for part in (Linear(*size), nn.ReLU()))
    )

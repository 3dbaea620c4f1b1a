"""Dynamic GCN. Manessi, Rozza and Manzo, "Dynamic Graph Convolutional Networks", Pattern
Recognition 2020: its concatenating variant, CD-GCN.

    Z_t = [X_t, ReLU(S X_t W + b)],  S GCN's matrix, with the same W at every step

One LSTM, shared by the nodes, reads each node's Z in order, and a linear layer its last state.

Difference from the paper: it classifies changing graphs, and this forecasts on a fixed one.
"""

import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.contracts import Forecaster
from runner.models.layers.propagation import weighted_smoothing
from runner.models.views import LinkView


class DynamicGCN(Forecaster):
    def __init__(
        self, view: LinkView, past_steps: int, future_steps: int, *, dim: PositiveInt
    ) -> None:
        super().__init__()
        self.convolution, self.output = nn.Linear(1, dim), nn.Linear(dim, future_steps)
        self.lstm = nn.LSTM(1 + dim, dim, batch_first=True)

    def forward(self, view: LinkView, past: Tensor) -> Tensor:
        smoothed = (weighted_smoothing(view, True) @ past.flatten(1)).view(*past.shape, 1)
        z = torch.cat([past[..., None], self.convolution(smoothed).relu()], dim=3)
        _, (last, _) = self.lstm(z.flatten(0, 1))
        return self.output(last[0]).unflatten(0, past.shape[:2])

"""STGCN. Yu, Yin and Zhu, "Spatio-Temporal Graph Convolutional Networks", IJCAI 2018.

A block is a gated convolution along time, a Chebyshev convolution over the graph, another along
time, and layer normalisation. Along time, over `window` steps and without padding,

    [P, Q] = convolution(X),  out = (P + X) * sigmoid(Q)

A last such convolution spans all the steps that remain, and a linear layer reads it.

Differences from the paper: it gives all the steps ahead at once, and not one at a time; and layer
normalisation is over a node's channels, so that the weights fit any graph.
"""

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.errors import UserError
from runner.models.contracts import Forecaster
from runner.models.features import SparseRows
from runner.models.gnn.chebnet import ChebLayer
from runner.models.layers.propagation import weighted_smoothing
from runner.models.views import LinkView

_BOTTLENECK = 4


class STGCN(Forecaster):
    def __init__(
        self,
        view: LinkView,
        past_steps: int,
        future_steps: int,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        window: PositiveInt,
        order: PositiveInt,
    ) -> None:
        super().__init__()
        if (remaining := past_steps - 2 * layers * (window - 1)) < 1:
            raise UserError(
                f"These blocks need task.history={past_steps - remaining + 1} or more. "
                "Raise it, or lower model.layers or model.window."
            )
        self.blocks = nn.ModuleList(
            Block(dim if n else 1, dim, window, order) for n in range(layers)
        )
        self.last, self.output = GatedConvolution(dim, dim, remaining), nn.Linear(dim, future_steps)

    def forward(self, view: LinkView, past: Tensor) -> Tensor:
        h = past[..., None]
        for block in self.blocks:
            h = block(weighted_smoothing(view, False), h)
        return self.output(self.last(h)[:, :, 0])


class Block(nn.Module):
    def __init__(self, in_dim: int, dim: int, window: int, order: int) -> None:
        super().__init__()
        narrow = max(1, dim // _BOTTLENECK)
        self.before = GatedConvolution(in_dim, dim, window)
        self.after = GatedConvolution(narrow, dim, window)
        self.across, self.norm = ChebLayer(dim, narrow, order), nn.LayerNorm(dim)

    def forward(self, adjacency: SparseRows, h: Tensor) -> Tensor:
        return self.norm(self.after(self.across.filter(adjacency, self.before(h)).relu()))


class GatedConvolution(nn.Module):
    """Of [nodes, windows, steps, channels]. X is padded with zeros to the width of P."""

    skip: Tensor

    def __init__(self, in_dim: int, dim: int, window: int) -> None:
        super().__init__()
        self.linear, self.window = nn.Linear(window * in_dim, 2 * dim), window
        skip = functional.pad(torch.eye(2 * dim, in_dim), ((window - 1) * in_dim, 0))
        self.register_buffer("skip", skip, persistent=False)

    def forward(self, h: Tensor) -> Tensor:
        steps = h.shape[2] - self.window + 1
        windows = torch.cat([h[:, :, at : at + steps] for at in range(self.window)], dim=3)
        return functional.glu(
            functional.linear(windows, self.linear.weight + self.skip, self.linear.bias)
        )

"""From the rows of a graph's nodes to one row for the graph."""

from typing import Literal

import torch
from torch import Tensor, nn

from runner.models.layers.dropout import Dropout
from runner.models.layers.linear import Linear
from runner.models.segments import Segments

type Pooling = Literal["sum", "mean", "max", "set2set", "virtual"]

_SET2SET_STEPS = 3


class Readout(nn.Module):
    """Pools, then applies a perceptron. `virtual` takes each graph's last node."""

    def __init__(self, pooling: Pooling, dim: int, out_dim: int) -> None:
        super().__init__()
        self.pooling, self.set2set = pooling, Set2Set(dim) if pooling == "set2set" else None
        self.output = perceptron(2 * dim if self.set2set else dim, dim, out_dim)

    def forward(self, segments: Segments, h: Tensor) -> Tensor:
        if self.set2set:
            return self.output(self.set2set(segments, h))
        if self.pooling == "virtual":
            return self.output(h.index_select(0, segments.sizes.cumsum(0) - 1))
        return self.output(getattr(segments, self.pooling)(h))


class Set2Set(nn.Module):
    """Vinyals, Bengio and Kudlur, "Order Matters", ICLR 2016. An LSTM asks, and attention reads:

    q = LSTM([q, r]),  r = sum over nodes i of softmax(h_i . q) h_i
    """

    def __init__(self, dim: int) -> None:
        super().__init__()
        self.lstm = nn.LSTMCell(2 * dim, dim)

    def forward(self, segments: Segments, h: Tensor) -> Tensor:
        state, out = None, h.new_zeros(len(segments.sizes), 2 * h.shape[1])
        for _ in range(_SET2SET_STEPS):
            query, _ = state = self.lstm(out, state)
            attention = segments.softmax((h * segments.spread(query)).sum(1, keepdim=True))
            out = torch.cat([query, segments.sum(attention * h)], dim=1)
        return out


def perceptron(in_dim: int, dim: int, out_dim: int, dropout: float = 0) -> nn.Sequential:
    return nn.Sequential(Linear(in_dim, dim), nn.ReLU(), Dropout(dropout), Linear(dim, out_dim))

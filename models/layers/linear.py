"""A linear layer that also takes sparse features."""

import torch
from torch import Tensor, nn

from runner.memory import require_room
from runner.models.features import Features

_BYTES_PER_WEIGHT = 20  # with its gradient, Adam's two moments and the best epoch's copy


class Linear(nn.Module):
    """`x @ weight + bias`, with the Glorot initialisation that the papers use."""

    def __init__(self, in_dim: int, out_dim: int, *, bias: bool = True) -> None:
        super().__init__()
        require_room(
            in_dim * out_dim * _BYTES_PER_WEIGHT,
            f"A layer of {in_dim:,} by {out_dim:,} weights",
            "Lower model.dim. Without features, the first has a row for each node.",
        )
        self.weight = nn.Parameter(nn.init.xavier_uniform_(torch.empty(in_dim, out_dim)))
        self.bias = nn.Parameter(torch.zeros(out_dim)) if bias else None

    def forward(self, x: Features) -> Tensor:
        product = x @ self.weight
        return product if self.bias is None else product + self.bias

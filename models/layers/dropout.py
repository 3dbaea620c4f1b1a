"""Dropout for dense and sparse features."""

from typing import Annotated

from pydantic import Field
from torch import Tensor, nn

from runner.models.features import Features, SparseRows
from runner.models.kernels.dropout import fill_mask, padded_size
from runner.models.kernels.sampling import draw_seed

DropoutRate = Annotated[float, Field(ge=0, lt=1)]


class Dropout(nn.Module):
    """Like `nn.Dropout`, but faster, and sparse input stays sparse."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    @property
    def active_rate(self) -> float:
        return float(self.rate) if self.training else 0.0

    def forward(self, x: Features) -> Features:
        if not self.active_rate:
            return x
        return x.with_values(self._drop(x.values)) if isinstance(x, SparseRows) else self._drop(x)

    def _drop(self, x: Tensor) -> Tensor:
        mask = x.new_empty(padded_size(x.numel()))
        fill_mask(mask.numpy(), self.active_rate, draw_seed())
        return x * mask[: x.numel()].view(x.shape)

"""Dropout for dense and sparse features."""

from dataclasses import replace
from typing import Annotated, Any

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional

from runner.models.features import Features, SparseRows, TakenRows
from runner.models.kernels.dropout import drop
from runner.models.kernels.sampling import draw_seed

DropoutRate = Annotated[float, Field(ge=0, lt=1)]
_FEW = 2**17  # values that are not worth waking threads for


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
        if isinstance(x, SparseRows):
            return x.with_values(self._drop(x.values))
        if isinstance(x, TakenRows) and not x.dropout[0]:
            return replace(x, dropout=(self.active_rate, draw_seed()))
        return self._drop(x.dense if isinstance(x, TakenRows) else x)

    def _drop(self, x: Tensor) -> Tensor:
        if not x.is_cpu or x.dtype != torch.float32:
            return functional.dropout(x, self.active_rate)
        return _Dropped.apply(x, self.active_rate, draw_seed())


class _Dropped(torch.autograd.Function):
    """Stores no mask, as the seed gives it again."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, rate: float, seed: int) -> Tensor:
        ctx.mask = rate, seed
        return _dropped(x, rate, seed)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, None, None]:
        return _dropped(grad, *ctx.mask), None, None


def _dropped(x: Tensor, rate: float, seed: int) -> Tensor:
    out, threads = x.new_empty(x.shape), torch.get_num_threads() if x.numel() > _FEW else 1
    drop(out.numpy().ravel(), x.detach().contiguous().numpy().ravel(), rate, seed, threads)
    return out

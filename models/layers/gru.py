"""torch's GRU cell, with its gates in one step where the batch is small."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from runner.models.kernels import gates as kernel
from runner.models.layers.sums import is_small


class GRUCell(nn.GRUCell):
    def forward(self, x: Tensor, h: Tensor) -> Tensor:  # type: ignore[override]
        if not is_small(h) or len(x) != len(h):
            return super().forward(x, h)
        from_input = functional.linear(x, self.weight_ih, self.bias_ih)
        from_state = functional.linear(h, self.weight_hh, self.bias_hh)
        return _Gates.apply(from_input, from_state, h.contiguous())


class _Gates(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, *terms: Tensor) -> Tensor:
        ctx.save_for_backward(*terms)
        out = torch.empty_like(terms[-1])
        kernel.forward(*(x.numpy(force=True) for x in (*terms, out)))
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, ...]:
        terms = ctx.saved_tensors
        grads = tuple(map(torch.empty_like, terms))
        kernel.backward(*(x.numpy(force=True) for x in (*terms, grad.contiguous(), *grads)))
        return grads

"""Batch normalisation and ReLU, which train in one step where the batch is small."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from runner.models.kernels import small_batches as kernel
from runner.models.layers.sums import is_small


class BatchNorm(nn.BatchNorm1d):
    """A lone row has no spread, so it is scaled as in evaluation."""

    def forward(self, x: Tensor) -> Tensor:
        if len(x) > 1:
            return super().forward(x)
        running = self.running_mean, self.running_var
        return functional.batch_norm(x, *running, self.weight, self.bias, eps=self.eps)


class NormReLU(BatchNorm):
    def forward(self, x: Tensor) -> Tensor:
        if self.training and is_small(x) and len(x) > 1 and x.shape[1] == self.num_features:
            return _Fused.apply(x, self.weight, self.bias, self)
        return super().forward(x).relu_()


class _Fused(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, norm: Any) -> Tensor:
        rows = x.contiguous().numpy(force=True)
        affine = (weight.numpy(force=True), bias.numpy(force=True))
        running = norm.running_mean.numpy(), norm.running_var.numpy()
        out, statistics = kernel.normalise(rows, affine, running, norm.momentum, norm.eps)
        ctx.kept = rows, statistics
        return torch.from_numpy(out)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        grads = kernel.normalise_backward(grad.contiguous().numpy(), *ctx.kept)
        return *map(torch.from_numpy, grads), None

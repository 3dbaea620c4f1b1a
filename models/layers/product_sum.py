"""The message kernels as a differentiable function."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from runner.models.devices.moving import take
from runner.models.kernels import messages as kernel


def product_sum(
    nodes: Tensor, links: Tensor, scales: Tensor, edges: np.ndarray, receivers: int
) -> Tensor:
    """For each receiver, the sum over its in-edges of `scale * nodes[sender] * links[row]`.

    `edges` is [3, edges]: receivers, senders and rows. The kernels do not check them.
    """
    if not nodes.is_cpu:
        messages = take(nodes, edges[1]) * take(links, edges[2]) * scales[:, None]
        owners = torch.from_numpy(edges[0]).to(nodes.device)
        return nodes.new_zeros(receivers, nodes.shape[1]).index_add(0, owners, messages)
    return _ProductSum.apply(
        nodes.contiguous(), links.contiguous(), scales.contiguous(), edges, receivers
    )


class _ProductSum(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, nodes: Tensor, links: Tensor, scales: Tensor, edges: np.ndarray, receivers: int
    ) -> Tensor:
        ctx.save_for_backward(nodes, links, scales)
        ctx.edges = np.ascontiguousarray(edges, np.int64)
        out = nodes.new_zeros(receivers, nodes.shape[1])
        tables = _with_rows(ctx.edges, out, nodes, links)
        kernel.add_products(*tables, scales.detach().numpy(), torch.get_num_threads())
        return out

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor | None, ...]:
        *inputs, scales = ctx.saved_tensors
        upstream, nodes, links = _with_rows(ctx.edges, grad.contiguous(), *inputs)
        grads = list(map(torch.zeros_like, inputs))
        for index, other in enumerate([links, nodes]):
            if ctx.needs_input_grad[index]:
                out, threads = (grads[index].numpy(), ctx.edges[index + 1]), torch.get_num_threads()
                kernel.add_products(out, upstream, other, scales.detach().numpy(), threads)
        return *grads, torch.from_numpy(kernel.triple_dots(upstream, nodes, links)), None, None


def _with_rows(edges: np.ndarray, *tables: Tensor) -> list[tuple[np.ndarray, np.ndarray]]:
    return [(table.detach().numpy(), rows) for table, rows in zip(tables, edges, strict=True)]

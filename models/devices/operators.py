"""DGL's four sparse kernels in torch, for rows on a device that DGL was not built for.

Every built-in message function, `edge_softmax` and readout ends in one of the four. A graph's
structure stays in DGL on the CPU, and a copy of its edges goes to the rows' device.
"""

from collections.abc import Callable
from functools import cache, cached_property
from importlib import import_module
from typing import Any

import dgl
import torch
from torch import Tensor

from runner.models.features import Pattern, SparseRows
from runner.models.layers.pair_dots import pair_dots

_Index = Any  # DGL's HeteroGraphIndex, of one relation
_BINARY: dict[str, Callable[[Any, Any], Tensor]] = {
    "add": torch.add,
    "sub": torch.sub,
    "mul": torch.mul,
    "div": torch.div,
    "dot": lambda first, second: (first * second).sum(-1, keepdim=True),
    "copy_lhs": lambda first, _: first,
    "copy_rhs": lambda _, second: second,
}


class _Edges:
    def __init__(self, index: _Index, device: torch.device) -> None:
        self.ends = torch.stack(index.edges(0, "eid")[:2]).long().to(device)
        self.sizes = [index.num_nodes(kind) for kind in index.metagraph.find_edge(0)]

    @cached_property
    def order(self) -> Tensor:
        return self.ends[1].argsort(stable=True)

    @cached_property
    def pattern(self) -> Pattern:
        """[receivers, senders], with its entries in `order`."""
        degrees = self.ends[1].bincount(minlength=self.sizes[1])
        bounds = torch.cat([degrees.new_zeros(1), degrees.cumsum(0)])
        return Pattern(bounds, self.ends[0][self.order], self.sizes[0])

    def take(self, rows: Tensor | None, of: str) -> Tensor | None:
        if rows is None or of == "e":
            return rows
        return rows.index_select(0, self.ends["uv".index(of)])

    def gspmm(self, op: str, reducer: str, nodes: Any, edges: Any) -> Tensor:
        if reducer == "sum" and op == "copy_lhs":
            return self._product(nodes.new_ones(len(self.order)), nodes)
        if reducer == "sum" and op == "mul":
            if edges.shape[1:].numel() == 1:
                return self._product(edges.flatten()[self.order], nodes)
            if edges.shape[1:] == (nodes.shape[1], 1):  # a weight for each head
                heads = edges.index_select(0, self.order).flatten(1).unbind(1), nodes.unbind(1)
                return torch.stack(list(map(self._product, *heads, strict=True)), dim=1)
        messages = _BINARY[op](self.take(nodes, "u"), edges)
        return _reduced(messages, self.ends[1], self.sizes[1], reducer)

    def gsddmm(
        self, op: str, first: Any, second: Any, first_of: str = "u", second_of: str = "v"
    ) -> Tensor:
        if (op, first_of, second_of) == ("dot", "u", "v") and first.shape[1:] == second.shape[1:]:
            heads = (x.unsqueeze(1).flatten(1, -2).unbind(1) for x in (first, second))
            dots = [pair_dots(u, v, self.ends) for u, v in zip(*heads, strict=True)]
            return torch.stack(dots, dim=1).view(self.ends.shape[1], *first.shape[1:-1], 1)
        return _BINARY[op](self.take(first, first_of), self.take(second, second_of))

    def edge_softmax(self, logits: Tensor, eids: Any = dgl.ALL, norm_by: str = "dst") -> Tensor:
        end = ["src", "dst"].index(norm_by)
        owners = self.ends[end] if dgl.base.is_all(eids) else self.ends[end][eids]
        peaks = _reduced(logits.detach(), owners, self.sizes[end], "max")
        powers = (logits - peaks.index_select(0, owners)).exp()
        return powers / _reduced(powers, owners, self.sizes[end], "sum").index_select(0, owners)

    def _product(self, weights: Tensor, rows: Tensor) -> Tensor:
        product = SparseRows(self.pattern, weights) @ rows.unsqueeze(-1).flatten(1)
        return product.view(self.sizes[1], *rows.shape[1:])


def _reduced(rows: Tensor, owners: Tensor, count: int, reducer: str) -> Tensor:
    """Like DGL, an infinite extreme of no rows."""
    start = {"sum": 0.0, "max": -torch.inf, "min": torch.inf}[reducer]
    out = rows.new_full((count, *rows.shape[1:]), start)
    if reducer == "sum":
        return out.index_add(0, owners, rows)
    places = owners.view(-1, *[1] * (rows.ndim - 1)).expand_as(rows)
    return out.scatter_reduce(0, places, rows, f"a{reducer}")


def dgl_runs_on(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(dgl.ndarray.gpu(device.index or 0).exist)
    return device.type == "cpu"


@cache
def extend_dgl() -> None:
    """From now on, `dgl.ops` and all that calls it take rows on any device."""
    for module, name in ("spmm", "gspmm"), ("sddmm", "gsddmm"), ("edge_softmax", "edge_softmax"):
        namespace = vars(import_module(f"dgl.ops.{module}"))
        namespace[f"{name}_internal"] = _on_any_device(namespace[f"{name}_internal"], name)
    own_segment_reduce = dgl.backend.segment_reduce

    def segment_reduce(reducer: str, rows: Tensor, bounds: Tensor) -> Tensor:
        if dgl_runs_on(rows.device):
            return own_segment_reduce(reducer, rows, bounds)
        owners = torch.repeat_interleave(bounds.diff().long(), output_size=len(rows))
        return _reduced(rows, owners, len(bounds) - 1, reducer)

    dgl.backend.segment_reduce = segment_reduce


def _on_any_device(kernel: Callable[..., Tensor], name: str) -> Callable[..., Tensor]:
    def run(index: _Index, *arguments: Any, **options: Any) -> Tensor:
        device = next(x.device for x in arguments if isinstance(x, Tensor))
        if device.type == "cpu" or index.ctx != dgl.ndarray.cpu():
            return kernel(index, *arguments, **options)
        if device not in index._cache:
            index._cache[device] = (
                index.copy_to(dgl.utils.to_dgl_context(device))
                if dgl_runs_on(device)
                else _Edges(index, device)
            )
        if isinstance(edges := index._cache[device], _Edges):
            return getattr(edges, name)(*arguments, **options)
        return kernel(edges, *arguments, **options)

    return run

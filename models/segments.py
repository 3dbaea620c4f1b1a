"""Which graph of a batch each row belongs to, and the reductions over each graph's rows."""

from dataclasses import dataclass
from functools import cached_property

import dgl
import torch
from torch import Tensor

from runner.models.layers.sums import segment_sum


@dataclass(frozen=True, eq=False)
class Segments:
    """A graph's rows are consecutive."""

    sizes: Tensor

    @cached_property
    def owners(self) -> Tensor:
        return torch.repeat_interleave(self.sizes)

    @cached_property
    def places(self) -> Tensor:
        """Each row's place within its graph."""
        firsts = self.sizes.cumsum(0) - self.sizes
        return torch.arange(len(self.owners), device=firsts.device) - firsts[self.owners]

    def spread(self, x: Tensor) -> Tensor:
        """Each graph's row, for each of its own rows."""
        return x.index_select(0, self.owners)

    def sum(self, x: Tensor) -> Tensor:
        return segment_sum(self.sizes, x)

    def mean(self, x: Tensor) -> Tensor:
        return self.sum(x) / self.sizes.clamp(min=1)[:, None]

    def max(self, x: Tensor) -> Tensor:
        return dgl.ops.segment_reduce(self.sizes, x, "max")

    def softmax(self, x: Tensor) -> Tensor:
        powers = (x - self.spread(self.max(x.detach()))).exp()
        return powers / self.spread(self.sum(powers))

    def padded(self, x: Tensor, length: int | None = None) -> Tensor:
        """[graphs, length, width]: each graph's first rows, or all of them, then zeros."""
        length = length or int(self.sizes.max())
        kept = (self.places < length).nonzero()[:, 0]
        slots = (self.owners * length + self.places)[kept]
        rows = x.new_zeros(len(self.sizes) * length, x.shape[1])
        return rows.index_copy(0, slots, x.index_select(0, kept)).unflatten(0, (-1, length))

"""Node features as models receive them: a tensor, sparse rows, or rows left in their table."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor
from torch.nn import functional

from runner.models.kernels.taken import sum_rows
from runner.models.layers.pair_dots import pair_dots

_DENSE_ABOVE = 0.2


@dataclass(frozen=True, eq=False)
class Pattern:
    """Where the entries of a sparse matrix are, row by row."""

    indptr: Tensor
    indices: Tensor
    width: int

    @classmethod
    def of(cls, matrix: sp.csr_array, device: torch.device | None = None) -> Pattern:
        indptr, indices = (torch.from_numpy(x).to(device) for x in (matrix.indptr, matrix.indices))
        return cls(indptr, indices, matrix.shape[1])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.indptr) - 1, self.width

    @cached_property
    def pairs(self) -> Tensor:
        return torch.stack([torch.repeat_interleave(self.indptr.diff()), self.indices]).long()

    @cached_property
    def transposed(self) -> tuple[Pattern, Tensor]:
        """With the place that each of its entries has here."""
        places, device = self.places().T.tocsr(), self.indices.device
        return Pattern.of(places, device), torch.from_numpy(places.data).to(device)

    def places(self) -> sp.csr_array:
        """The matrix whose entries are their own places among the stored values."""
        return self.filled(torch.arange(len(self.indices)))

    def filled(self, values: Tensor) -> sp.csr_array:
        parts = values, self.indices, self.indptr
        return sp.csr_array(tuple(part.numpy(force=True) for part in parts), self.shape)

    def times(self, values: Tensor, dense: Tensor) -> Tensor:
        # embedding_bag is torch's fastest sparse product on a CPU, but its own backward is slow.
        return functional.embedding_bag(
            self.indices,
            dense.detach().contiguous(),
            self.indptr,
            mode="sum",
            per_sample_weights=values.detach().contiguous(),
            include_last_offset=True,
        )


@dataclass(frozen=True)
class SparseRows:
    """A sparse matrix of fixed pattern. `rows @ weight` has gradients for both sides' values."""

    pattern: Pattern
    values: Tensor

    @classmethod
    def of(cls, matrix: sp.csr_array) -> SparseRows:
        return cls(Pattern.of(matrix), torch.tensor(matrix.data, dtype=torch.float32))

    @property
    def shape(self) -> tuple[int, int]:
        return self.pattern.shape

    @cached_property
    def matrix(self) -> sp.csr_array:
        return self.pattern.filled(self.values)

    def with_values(self, values: Tensor) -> SparseRows:
        return SparseRows(self.pattern, values)

    def __matmul__(self, weight: Tensor) -> Tensor:
        product: Tensor = _SparseProduct.apply(self.pattern, self.values, weight)
        return product


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, pattern: Pattern, values: Tensor, weight: Tensor) -> Tensor:
        ctx.pattern = pattern
        ctx.save_for_backward(values, weight if values.requires_grad else None)
        return pattern.times(values, weight)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor | None, Tensor | None]:
        (values, weight), grad = ctx.saved_tensors, grad.contiguous()
        by_value = None if weight is None else pair_dots(grad, weight, ctx.pattern.pairs)
        if not ctx.needs_input_grad[2]:
            return None, by_value, None
        by_column, places = ctx.pattern.transposed
        return None, by_value, by_column.times(values.index_select(0, places), grad)


@dataclass(frozen=True, eq=False)
class TakenRows:
    """Some rows of a dense table on the CPU, with their dropout, that are summed without a copy.

    A batch's first layer reads ten times as many rows as it gives.
    """

    table: np.ndarray
    rows: np.ndarray
    dropout: tuple[float, int] = 0.0, 0  # a rate and a seed

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), self.table.shape[1]

    @cached_property
    def dense(self) -> Tensor:
        count = len(self.rows)
        return self._summed(np.arange(count + 1), self.rows, np.ones(count, np.float32))

    def __matmul__(self, weight: Tensor) -> Tensor:
        return self.dense @ weight

    def summed_by(self, matrix: SparseRows) -> Tensor:
        """`matrix @ self.dense`."""
        bounds, members = matrix.pattern.indptr.long().numpy(), matrix.pattern.indices.numpy()
        return self._summed(bounds, self.rows[members], matrix.values.numpy())

    def _summed(self, bounds: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> Tensor:
        out = torch.empty(len(bounds) - 1, self.shape[1])
        sum_rows(
            self.table, bounds, rows, weights, *self.dropout, out.numpy(), torch.get_num_threads()
        )
        return out


type Features = Tensor | SparseRows | TakenRows


def dense_rows(features: Features, rows: np.ndarray) -> Tensor:
    if isinstance(features, SparseRows):
        return torch.from_numpy(features.matrix[rows].toarray())
    assert isinstance(features, Tensor)
    return torch.from_numpy(features.numpy().take(rows, axis=0))


def some_rows(features: Features, rows: np.ndarray) -> Features:
    if isinstance(features, SparseRows):
        return SparseRows.of(features.matrix[rows])
    assert isinstance(features, Tensor)
    return TakenRows(features.numpy(), rows.astype(np.int64, copy=False))


def first_rows(features: Features, count: int) -> Any:
    """In a block of a graph, those of the nodes that receive."""
    if count == features.shape[0]:
        return features
    if isinstance(features, Tensor):
        return features[:count]
    if isinstance(features, TakenRows):
        return replace(features, rows=features.rows[:count])
    whole, stop = features.pattern, int(features.pattern.indptr[count])
    pattern = Pattern(whole.indptr[: count + 1], whole.indices[:stop], whole.width)
    return SparseRows(pattern, features.values[:stop])


def to_features(matrix: np.ndarray | sp.csr_array) -> Features:
    """Whichever form trains faster. A dense one may share the matrix's memory."""
    filled = np.count_nonzero(matrix) if isinstance(matrix, np.ndarray) else matrix.nnz
    if filled <= _DENSE_ABOVE * matrix.shape[0] * matrix.shape[1]:
        return SparseRows.of(sp.csr_array(matrix))
    dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return torch.from_numpy(np.require(dense, np.float32, ["C", "W"]))

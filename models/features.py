"""Node features as models receive them: a dense tensor, or sparse rows where most are zero."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor
from torch.nn import functional

from runner.models.layers.pair_dots import pair_dots

_DENSE_ABOVE = 0.2


@dataclass(frozen=True, eq=False)
class Pattern:
    """Where the entries of a sparse matrix are, row by row."""

    indptr: Tensor
    indices: Tensor

    @classmethod
    def of(cls, matrix: sp.csr_array) -> Pattern:
        return cls(torch.from_numpy(matrix.indptr), torch.from_numpy(matrix.indices))

    @cached_property
    def pairs(self) -> np.ndarray:
        rows = np.arange(len(self.indptr) - 1).repeat(self.indptr.diff().numpy())
        return np.stack([rows, self.indices.numpy()])

    def places(self, width: int) -> sp.csr_array:
        """The matrix whose entries are their own places among the stored values."""
        parts = np.arange(len(self.indices)), self.indices.numpy(), self.indptr.numpy()
        return sp.csr_array(parts, (len(self.indptr) - 1, width))

    def times(self, values: Tensor, dense: Tensor) -> Tensor:
        # embedding_bag is torch's fastest sparse product on a CPU, but its own backward is slow.
        return functional.embedding_bag(
            self.indices,
            dense.detach().contiguous(),
            self.indptr,
            mode="sum",
            per_sample_weights=values.detach(),
            include_last_offset=True,
        )


@dataclass(frozen=True)
class SparseRows:
    """A sparse matrix of fixed pattern. `rows @ weight` has gradients for both sides' values."""

    shape: tuple[int, int]
    values: Tensor
    by_row: Pattern
    by_column: Pattern
    column_order: Tensor  # puts `values` in the order of `by_column`

    @classmethod
    def of(cls, matrix: sp.csr_array) -> SparseRows:
        by_row = Pattern.of(matrix)
        transposed = by_row.places(matrix.shape[1]).T.tocsr()
        return cls(
            shape=matrix.shape,
            values=torch.tensor(matrix.data, dtype=torch.float32),
            by_row=by_row,
            by_column=Pattern.of(transposed),
            column_order=torch.from_numpy(transposed.data),
        )

    @cached_property
    def matrix(self) -> sp.csr_array:
        parts = self.values, self.by_row.indices, self.by_row.indptr
        return sp.csr_array(tuple(part.numpy() for part in parts), self.shape)

    def with_values(self, values: Tensor) -> SparseRows:
        return replace(self, values=values)

    def __matmul__(self, weight: Tensor) -> Tensor:
        product: Tensor = _SparseProduct.apply(self, self.values, weight)
        return product


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: SparseRows, values: Tensor, weight: Tensor) -> Tensor:
        ctx.rows = rows
        ctx.save_for_backward(weight if values.requires_grad else None)
        return rows.by_row.times(values, weight)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor | None, Tensor]:
        rows, (weight,), grad = ctx.rows, ctx.saved_tensors, grad.contiguous()
        by_value = None if weight is None else pair_dots(grad, weight, rows.by_row.pairs)
        by_weight = rows.by_column.times(rows.values.index_select(0, rows.column_order), grad)
        return None, by_value, by_weight


Features: TypeAlias = Tensor | SparseRows


def dense_rows(features: Features, rows: np.ndarray) -> Tensor:
    if isinstance(features, SparseRows):
        return torch.from_numpy(features.matrix[rows].toarray())
    return torch.from_numpy(features.numpy().take(rows, axis=0))


def to_features(matrix: np.ndarray | sp.csr_array) -> Features:
    """Whichever form trains faster."""
    filled = np.count_nonzero(matrix) if isinstance(matrix, np.ndarray) else matrix.nnz
    if filled <= _DENSE_ABOVE * matrix.shape[0] * matrix.shape[1]:
        return SparseRows.of(sp.csr_array(matrix))
    dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return torch.tensor(dense, dtype=torch.float32)

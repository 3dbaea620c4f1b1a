"""Node features as models receive them: a dense tensor, or sparse rows where most are zero."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor
from torch.nn import functional

_DENSE_ABOVE = 0.2


@dataclass(frozen=True)
class _Pattern:
    """Where the entries of a sparse matrix are, row by row."""

    indptr: Tensor
    indices: Tensor

    @classmethod
    def of(cls, matrix: sp.csr_array) -> _Pattern:
        return cls(torch.from_numpy(matrix.indptr), torch.from_numpy(matrix.indices))

    def times(self, values: Tensor, dense: Tensor) -> Tensor:
        # embedding_bag is torch's fastest sparse product on a CPU, but its own backward is slow.
        return functional.embedding_bag(
            self.indices,
            dense.detach().contiguous(),
            self.indptr,
            mode="sum",
            per_sample_weights=values,
            include_last_offset=True,
        )


@dataclass(frozen=True)
class SparseRows:
    """A constant sparse matrix that supports `rows @ weight`, with a gradient for the weight."""

    shape: tuple[int, int]
    values: Tensor
    by_row: _Pattern
    by_column: _Pattern
    column_order: Tensor  # puts `values` in the order of `by_column`

    @classmethod
    def of(cls, matrix: sp.csr_array) -> SparseRows:
        places = sp.csr_array((np.arange(matrix.nnz), matrix.indices, matrix.indptr), matrix.shape)
        transposed = places.T.tocsr()
        return cls(
            shape=matrix.shape,
            values=torch.tensor(matrix.data, dtype=torch.float32),
            by_row=_Pattern.of(places),
            by_column=_Pattern.of(transposed),
            column_order=torch.from_numpy(transposed.data),
        )

    def with_values(self, values: Tensor) -> SparseRows:
        return replace(self, values=values)

    def __matmul__(self, weight: Tensor) -> Tensor:
        product: Tensor = _SparseProduct.apply(self, weight)
        return product


class _SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, rows: SparseRows, weight: Tensor) -> Tensor:
        ctx.rows = rows
        return rows.by_row.times(rows.values, weight)

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[None, Tensor]:
        rows = ctx.rows
        return None, rows.by_column.times(rows.values.index_select(0, rows.column_order), grad)


Features: TypeAlias = Tensor | SparseRows


def to_features(matrix: np.ndarray | sp.csr_array) -> Features:
    """Whichever form trains faster."""
    filled = np.count_nonzero(matrix) if isinstance(matrix, np.ndarray) else matrix.nnz
    if filled <= _DENSE_ABOVE * matrix.shape[0] * matrix.shape[1]:
        return SparseRows.of(sp.csr_array(matrix))
    dense = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    return torch.tensor(dense, dtype=torch.float32)

"""Turning a table of numbers and categories into features, by the training rows' statistics."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp

from runner.errors import UserError

_MOST_CATEGORIES = 1000  # of one column; rarer values are left out
_MOST_DEVIATIONS = 1e6


class _Scaling(NamedTuple):
    mean: float  # stands in for a missing cell
    centre: float
    spread: float
    flag_missing: bool


class Encoding(NamedTuple):
    numbers: Mapping[str, _Scaling]
    categories: Mapping[str, Sequence[str]]

    @classmethod
    def fit(cls, rows: pl.DataFrame) -> Encoding:
        numbers, categories = {}, {}
        for column in sorted(rows, key=lambda column: column.name):
            if column.dtype == pl.String:
                counts = column.drop_nulls().alias("value").value_counts()
                common = counts.sort("count", "value", descending=[True, False])[:_MOST_CATEGORIES]
                categories[column.name] = common["value"].sort().to_list()
                continue
            known = column.drop_nulls().to_numpy() if column.count() else np.zeros(1)
            mean = float(known.mean())
            # Flags and shares need no scaling, and without it their zeros stay sparse.
            as_is = known.min() >= 0 and known.max() <= 1 and not known.all()
            centre, spread = (
                (0.0, 1.0) if as_is else (mean, float(known.std()) if np.ptp(known) else np.inf)
            )
            numbers[column.name] = _Scaling(mean, centre, spread, column.has_nulls())
        return cls(numbers, categories)

    def __call__(self, rows: pl.DataFrame) -> np.ndarray | sp.csr_array:
        for name in (*self.numbers, *self.categories):
            if name not in rows.columns or (rows[name].dtype == pl.String) != (
                name in self.categories
            ):
                kind = "categories" if name in self.categories else "numbers"
                raise UserError(f"The model was trained with a column {name} of {kind}. Add it.")
        flagged = [name for name, scaling in self.numbers.items() if scaling.flag_missing]
        dense = np.empty((len(rows), len(self.numbers) + len(flagged)), np.float32)
        for index, (name, (mean, centre, spread, _)) in enumerate(self.numbers.items()):
            scaled = (rows[name].fill_null(mean).to_numpy() - centre) / spread
            dense[:, index] = scaled.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
        for index, name in enumerate(flagged, len(self.numbers)):
            dense[:, index] = rows[name].is_null().to_numpy()
        hot = [_one_hot(rows[name], values) for name, values in self.categories.items()]
        if sum(block.shape[1] for block in hot) > dense.shape[1]:
            return sp.hstack([sp.csr_array(dense), *hot], format="csr")
        return np.hstack([dense, *(block.toarray() for block in hot)]) if hot else dense


def _one_hot(column: pl.Series, values: Sequence[str]) -> sp.csr_array:
    """A missing or unknown value is all zeros."""
    codes = column.cast(pl.Enum(values), strict=False).to_physical()
    places = codes.is_not_null().arg_true().to_numpy(), codes.drop_nulls().to_numpy()
    return sp.csr_array((np.ones(len(places[0]), np.float32), places), (len(column), len(values)))

"""Finding a dataset's nodes by the ids in a user's table."""

from pathlib import Path

import numpy as np
import polars as pl

from runner.datasets.dataset import Dataset
from runner.datasets.user.options import Role, TableOptions
from runner.datasets.user.table import Table, read_edge_table, read_node_table


def read_pairs(
    path: Path, options: TableOptions, dataset: Dataset, ends: tuple[str, str]
) -> np.ndarray:
    table = read_edge_table(path, options)
    return np.stack(
        [_numbers(table, "source", dataset, ends[0]), _numbers(table, "target", dataset, ends[1])]
    )


def read_nodes(path: Path, options: TableOptions, dataset: Dataset, kind: str) -> np.ndarray:
    return _numbers(read_node_table(path, options), "id", dataset, kind)


def _numbers(table: Table, role: Role, dataset: Dataset, kind: str) -> np.ndarray:
    known = pl.Enum(pl.Series(dataset.ids_of(kind)).str.normalize())
    numbers = table.required(role).str.normalize().cast(known, strict=False).to_physical()
    table.refuse(numbers.is_null(), table.roles[role], f"the graph has no {kind} with this id.")
    return numbers.to_numpy().astype(np.int64)

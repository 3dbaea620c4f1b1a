"""The lines that tell a user how their files were read."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl

from runner.datasets.dataset import Dataset
from runner.datasets.targets import UNLABELLED
from runner.datasets.user.numbering import Nodes
from runner.datasets.user.table import Table

_NAMES_SHOWN = 5


def summary(
    dataset: Dataset, tables: Sequence[Table], nodes: Nodes, counts: Counter[str], directed: bool
) -> Iterator[str]:
    for table in tables:
        roles = [
            role if name == role else f"{role} (column {name})"
            for role, name in table.roles.items()
        ]
        read = f"{table.path}: {len(table.rows):,} rows of {', '.join(roles)}"
        yield "; ".join([read, *table.notes]) + "."

    typed = len(dataset.ids) > 1
    sizes = [f"{len(ids):,} {f'{kind} ' * typed}nodes" for kind, ids in dataset.ids.items()]
    edges = f"{counts['edges']:,} {'directed' if directed else 'undirected'} edges"
    changes = [f"{what}: {count:,}" for what, count in counts.items() if count and what != "edges"]
    yield "; ".join([f"{_some(sizes)} and {edges}", *changes]) + "."

    if starts := dataset.snapshot_starts:
        yield f"Snapshots: {len(starts):,}, of which the last starts at time {starts[-1]:.12g}."

    oddities = {
        "Nodes only in the edges, so without label or features": nodes.unlisted,
        "Nodes only in the table of nodes, so without edges": nodes.unlinked,
        "Ids that also occur without their .0, as other nodes": [
            name for numbering in nodes.numberings.values() for name in _float_twins(numbering.ids)
        ],
    }
    yield from (f"{what}: {len(ids):,} ({_some(ids)})." for what, ids in oddities.items() if ids)

    for kind, rows in dataset.attributes.items():
        names = [name + " (categories)" * (rows[name].dtype == pl.String) for name in rows.columns]
        missing = sum(rows.null_count().row(0))
        yield f"Features{f' of {kind} nodes' * typed}: {_some(names)}; missing cells: {missing:,}."
    if labels := dataset.labels:
        count = (labels.rarest() != UNLABELLED).sum()
        several = ", some with several" * labels.is_multi
        classes = f"{len(labels.names)} classes: {_some(labels.names)}"
        yield f"Labels on {count:,} nodes{several}; {classes}."
    elif dataset.values is not None:
        yield f"Labels on {np.isfinite(dataset.values).sum():,} nodes; they are numbers."


def _float_twins(ids: pl.Series) -> pl.Series:
    floats = ids.filter(ids.str.ends_with(".0"))
    return (
        floats.filter(floats.str.strip_suffix(".0").is_in(ids.implode())) if len(floats) else floats
    )


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMES_SHOWN:,} more" * (len(names) > _NAMES_SHOWN)
    return ", ".join(names[:_NAMES_SHOWN]) + more

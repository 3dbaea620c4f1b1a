"""A table with a row for each time and a column for each node."""

from typing import NamedTuple

import numpy as np
import polars as pl

from runner.datasets.targets import Series
from runner.datasets.user.numbering import Numbering
from runner.datasets.user.table import UNNAMED, Table
from runner.datasets.user.values import numbers, times
from runner.errors import UserError

_GAP = 1.5  # times the usual step


class Readings(NamedTuple):
    times: list[str]
    values: pl.DataFrame  # a column for each id
    notes: list[str]

    def for_nodes(self, numbering: Numbering) -> Series:
        values = np.full((len(self.times), len(numbering.ids)), np.nan)
        values[:, numbering(pl.Series(self.values.columns)).to_numpy()] = self.values.to_numpy()
        return Series(self.times, values)


def readings(table: Table, linked: pl.Series) -> Readings:
    """`linked` holds the ids in the edges. If the first column is one, the rows are in order."""
    known, time = set(linked.cast(pl.String).str.normalize()), table.roles["time"]
    names = pl.Series([*filter(UNNAMED.__ne__, table.others)], dtype=pl.String)
    is_timed = pl.Series([time]).str.normalize()[0] not in known
    names = names if is_timed else pl.concat([pl.Series([time]), names])
    strangers = names.filter(~names.str.normalize().is_in(known)).to_list()
    if len(strangers) == len(names):
        raise UserError(
            f"{table.path}: no column is named after a node, such as {min(known)!r}.\n"
            "A series has a header, a row for each time, and a column for each node."
        )
    values = pl.DataFrame([numbers(table, name).alias(name) for name in names])
    notes = [f"{table.path}: {len(values):,} times of {len(names):,} nodes"]
    notes[0] += f"; missing cells: {sum(values.null_count().row(0)):,}."
    notes += [
        f"Nodes only in the series, so without edges: {len(strangers):,}, such as {x!r}."
        for x in strangers[:1]
    ]
    if not is_timed:
        return Readings(list(map(str, range(len(values)))), values, notes)

    instants = times(table, time)
    table.refuse(~instants.is_first_distinct(), time, "an earlier row has this time.")
    order, steps = instants.arg_sort(), np.diff(instants.sort().to_numpy())
    if len(steps) and (gaps := np.sum(steps > _GAP * np.median(steps))):
        notes.append(f"Gaps in the times: {gaps:,}. Each row still counts as the next step.")
    return Readings(table.text("time").gather(order).to_list(), values[order], notes)

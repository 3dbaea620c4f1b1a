"""What a table of edges says, and how repeated edges become one."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from runner.datasets.dataset import EDGE_LABEL, SIGN, TIME, WEIGHT
from runner.datasets.user.snapshots import EVENT, UNTIL
from runner.datasets.user.table import Table
from runner.datasets.user.values import is_numeric, numbers, removals, signs, times
from runner.errors import UserError

SOURCE, TARGET, ROW, FEATURE = "source", "target", "row", "feature "
_WEIGHT_RANGE = 1e-30, 1e30  # sums of these fit a 32-bit float


class EdgeGroup(NamedTuple):
    """The rows of a table that belong to one relation. The name is None if nothing gives one."""

    name: str | None
    ends: tuple[str, str]
    rows: pl.DataFrame
    table: Table


def edge_rows(table: Table) -> pl.DataFrame:
    columns = {SOURCE: table.ids("source"), TARGET: table.ids("target")}
    for role in (UNTIL, EVENT) if TIME not in table.roles else ():
        if column := table.roles.get(role):
            raise UserError(
                f"{table.path}: the column {column} needs a time beside it.\n"
                f"Name one with dataset.columns.time=NAME, or say 'dataset.ignore=[{column}]'."
            )
    if EVENT in table.roles:
        columns[EVENT] = removals(table, table.roles["event"])
        # A removal needs no weight or sign.
        table.rows = table.rows.with_columns(
            pl.when(columns[EVENT])
            .then(pl.lit("1"))
            .otherwise(pl.col(name).cast(pl.String))
            .alias(name)
            for role, name in table.roles.items()
            if role in (WEIGHT, SIGN)
        )
    readers: dict[str, Callable[[Table, str], pl.Series]] = {
        WEIGHT: _weights,
        SIGN: signs,
        TIME: times,
        EDGE_LABEL: lambda table, _: table.text("label"),
    }
    columns |= {
        role: readers[role](table, name) for role, name in table.roles.items() if role in readers
    }
    if column := table.roles.get("until"):
        ends = times(table, column, optional=True).fill_null(np.inf)
        table.refuse(ends < columns[TIME], column, "an edge cannot end before it begins.")
        columns[UNTIL] = pl.Series(np.nextafter(ends.to_numpy(), np.inf))  # it includes its end
    features = [name for name in table.others if is_numeric(table, name)]
    for name in features:
        columns[FEATURE + name] = numbers(
            table, name, f" Fix it, or say 'dataset.ignore=[{name}]'."
        )
    if features:
        table.notes.append(f"edge features: {', '.join(features)}")
    if features and WEIGHT not in columns and features[0] in table.names:
        table.notes[-1] += f" (if one is a weight, say dataset.columns.weight={features[0]})"
    if unused := [name for name in table.others if name not in features]:
        table.notes.append(f"text columns ignored: {', '.join(unused)}")
    # The text of the numbers is not needed again, and takes twice their memory.
    numeric = [name for role, name in table.roles.items() if role in (WEIGHT, TIME)]
    table.rows = table.rows.drop(*numeric, *features)
    return pl.DataFrame(columns).with_row_index(ROW)


def _weights(table: Table, column: str) -> pl.Series:
    values = numbers(table, column)
    table.refuse(values.is_null(), column, "every row needs its weight.")
    problem = f"a weight cannot be negative. For signs, say dataset.columns.sign={column}."
    table.refuse(values < 0, column, problem)
    problem = "a weight must be 0, or from {:g} to {:g}.".format(*_WEIGHT_RANGE)
    table.refuse((values > 0) & ~values.is_between(*_WEIGHT_RANGE), column, problem)
    return values


def lasting_edges(rows: pl.DataFrame, *, unordered: bool) -> pl.DataFrame:
    """An edge that an event adds lasts until the next event of its pair. Ties keep their order."""
    if EVENT not in rows.columns:
        return rows
    ends = pl.min_horizontal(SOURCE, TARGET), pl.max_horizontal(SOURCE, TARGET)
    first, second = ends if unordered else (pl.col(SOURCE), pl.col(TARGET))
    pair = first.cast(pl.Int64) * 2**31 + second
    until = pl.when(pair == pair.shift(-1)).then(pl.col(TIME).shift(-1)).otherwise(np.inf)
    rows = rows.sort(pair, TIME, ROW).with_columns(until.alias(UNTIL))
    return rows.filter(~pl.col(EVENT)).drop(EVENT)


def merge_repeats(
    rows: pl.DataFrame, table: Table, *, same_nodes: bool, directed: bool, counts: Counter[str]
) -> pl.DataFrame:
    """One sorted row for each edge and time, from rows whose ends are numbers."""

    def counted(what: str, fewer: pl.DataFrame) -> pl.DataFrame:
        counts[what] += len(rows) - len(fewer)
        return fewer

    if WEIGHT in rows.columns:
        rows = counted("rows of weight 0 dropped", rows.filter(pl.col(WEIGHT) > 0))
    if same_nodes:
        rows = counted("self-loops dropped", rows.filter(pl.col(SOURCE) != pl.col(TARGET)))
    rows = counted("repeated edges merged", _merged(rows, table, pl.col(WEIGHT).sum(), ""))
    if same_nodes and not directed:
        low, high = pl.min_horizontal(SOURCE, TARGET), pl.max_horizontal(SOURCE, TARGET)
        rows = rows.with_columns(low.alias(SOURCE), high.alias(TARGET))
        merged = _merged(rows, table, pl.col(WEIGHT).mean(), " Say dataset.directed=true.")
        rows = counted("edges listed in both directions merged", merged)
    return rows


def _merged(rows: pl.DataFrame, table: Table, weight: pl.Expr, advice: str) -> pl.DataFrame:
    keys = [name for name in (SOURCE, TARGET, TIME) if name in rows.columns]
    pair = pl.col(SOURCE).cast(pl.Int64) * 2**31 + pl.col(TARGET)
    rows = rows.sort(pair, *keys[2:], maintain_order=True)
    first = pl.any_horizontal(pl.col(keys).ne_missing(pl.col(keys).shift()))
    starts = rows.select(first).to_series()
    if starts.all():
        return rows
    edge = starts.cum_sum().alias("edge")
    for role, column in table.roles.items():
        if role in (SIGN, EDGE_LABEL):
            differing = rows[ROW].filter(~starts & rows[role].ne_missing(rows[role].shift()))
            wrong = pl.int_range(len(table.rows), eager=True).is_in(differing.implode())
            table.refuse(wrong, column, f"another row gives this edge a different {role}.{advice}")
    combined = [pl.col(name).mean() for name in rows.columns if name.startswith(FEATURE)]
    combined += [weight] * (WEIGHT in rows.columns)
    values = rows.group_by(edge, maintain_order=True).agg(combined).drop("edge") if combined else ()
    return rows.filter(starts).with_columns(values)

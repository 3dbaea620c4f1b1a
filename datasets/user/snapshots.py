"""Cutting a user's times into snapshots. Edges that last are repeated in each that they touch."""

from collections.abc import Iterable
from typing import Annotated, Final

import numpy as np
import polars as pl
from pydantic import Field, PositiveFloat

from runner.datasets.dataset import TIME
from runner.errors import UserError

UNTIL: Final = "until"
EVENT: Final = "event"
_MOST_SNAPSHOTS = 10_000
_MOST_NUMBERED = 100
_DEFAULT_COUNT = 10
_MOST_EDGES = 10**8

type Count = Annotated[int, Field(ge=1, le=_MOST_SNAPSHOTS)] | None
type Period = (
    PositiveFloat | Annotated[str, Field(pattern=r"^[1-9]\d{0,3}(s|m|h|d|w|mo|q|y)$")] | None
)


def snapshot_starts(tables: Iterable[pl.DataFrame], count: Count, period: Period) -> list[float]:
    """By default each distinct time is a snapshot, if there are few."""
    columns = [rows[TIME] for rows in tables if TIME in rows.columns]
    if count and period:
        raise UserError("Give dataset.snapshots or dataset.period, not both.")
    if not columns:
        if count or period:
            raise UserError("Snapshots need times. Name their column with dataset.columns.time.")
        return []
    times = pl.concat(columns).to_numpy()
    if period:
        return _by_period(times.min(), times.max(), period)
    distinct = pl.Series(times).unique().sort()
    if len(distinct) <= (count or _MOST_NUMBERED):
        return distinct.to_list()
    shares = np.linspace(0, 1, count or _DEFAULT_COUNT, endpoint=False)
    return np.unique(np.quantile(times, shares, method="higher")).tolist()


def _by_period(first: float, last: float, period: float | str) -> list[float]:
    """A period with a unit follows the calendar, in UTC."""
    if not isinstance(period, str):
        _require_few(last - first, period, period)
        return (first + period * np.arange((last - first) // period + 1)).tolist()
    if not 10**7 < max(abs(first), abs(last)) < 10**11:
        raise UserError(
            f"dataset.period={period} needs dates, or seconds since 1970, and the last time is "
            f"{last:g}. Give the period as a number, in your times' own unit."
        )
    start, stop = (pl.from_epoch(pl.lit(int(time // 1))) for time in (first, last))
    start = start.dt.truncate(period)
    length = pl.select((start.dt.offset_by(period) - start).dt.total_seconds()).item()
    _require_few(last - first, length, period)
    starts = pl.datetime_range(start, stop, period).dt.epoch("s")
    return pl.select(starts.cast(pl.Float64)).to_series().to_list()


def _require_few(span: float, length: float, period: float | str) -> None:
    if span >= _MOST_SNAPSHOTS * length:
        raise UserError(f"dataset.period={period} gives over {_MOST_SNAPSHOTS:,} snapshots.")


def in_each_snapshot(rows: pl.DataFrame, starts: list[float]) -> pl.DataFrame:
    """For an edge with an end, a row for each snapshot that begins before it ends."""
    if UNTIL not in rows.columns:
        return rows
    times, bounds = rows[TIME].to_numpy(), np.array(starts)
    first = bounds.searchsorted(times, "right") - 1
    counts = (bounds.searchsorted(rows[UNTIL].to_numpy()) - first).clip(min=1)
    if counts.sum() > _MOST_EDGES:
        raise UserError(
            f"The edges that last would be {counts.sum():,} over all snapshots, and the limit is "
            f"{_MOST_EDGES:,}. Ask for fewer with dataset.snapshots."
        )
    source = np.arange(len(rows)).repeat(counts)
    snapshots = np.arange(len(source)) - np.repeat(counts.cumsum() - counts - first, counts)
    begins = pl.Series(TIME, np.maximum(times[source], bounds[snapshots]))
    return rows.drop(UNTIL)[source].with_columns(begins)

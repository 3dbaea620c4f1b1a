"""Reading a column's cells as numbers, times or signs."""

import polars as pl

from runner.datasets.user.table import Table

_MISSING = ["na", "n/a", "#n/a", "nan", "null", "none", "?", "-", "\\n"]
_NUMBER_LIKE = r"^[+-]?[\d.,][\d.,\s]*([eE][+-]?\d+)?$"
_THOUSANDS = r"^[+-]?[1-9]\d{{0,2}}(\{mark}\d{{3}})+(\{other}\d*)?$"
_SAMPLE_ROWS = 10_000
_CLOCKS = ("T%H:%M:%S%.f%#z", "T%H:%M:%S%.f", "T%H:%M%#z", "T%H:%M", "")
_SIGN_WORDS = {"+": "1", "positive": "1", "pos": "1", "-": "-1", "negative": "-1", "neg": "-1"}
_EVENT_WORDS = dict.fromkeys(["add", "added", "insert", "+", "+1", "1"], False) | dict.fromkeys(
    ["remove", "removed", "delete", "deleted", "-", "-1"], True
)


def is_numeric(table: Table, column: str) -> bool:
    """Whether most of its cells are numbers, and the user did not list it as categories."""
    cells = table.rows[column]
    if table.listed_as_categories(column):
        return False
    if cells.dtype != pl.String:
        return cells.dtype.is_numeric()
    sample = _without_missing(cells.drop_nulls()[:_SAMPLE_ROWS]).drop_nulls()
    return 2 * sample.str.contains(_NUMBER_LIKE).sum() >= len(sample)


def numbers(table: Table, column: str, advice: str = "") -> pl.Series:
    """Null where a cell is blank or says that it is missing."""
    cells = table.rows[column]
    values = cells.cast(pl.Float64, strict=False)
    plain = table.separator != ";" and table.options["decimal"] != "comma"
    if cells.dtype == pl.String and not (plain and values.count() == cells.count()):
        cells = _with_points(table, column, _without_missing(cells))
        values = cells.cast(pl.Float64, strict=False)
    table.refuse(values.is_null() & cells.is_not_null(), column, f"not a number.{advice}")
    table.refuse(values.is_infinite(), column, "not a finite number.")
    return values.fill_nan(None)


def times(table: Table, column: str, *, optional: bool = False) -> pl.Series:
    """Numbers as they are, and dates as seconds since 1970. A time without a zone is in UTC."""
    cells = table.rows[column]
    if is_numeric(table, column):
        values = numbers(table, column)
    else:
        text = pl.lit(cells.cast(pl.String)).str.replace_many({"/": "-", " ": "T"})
        text = pl.when(text.str.contains(r"^\d{4}-")).then(text)
        readings = (
            text.str.to_datetime(f"%Y-%m-%d{clock}", strict=False, time_zone="UTC").dt.epoch("us")
            for clock in _CLOCKS
        )
        values = pl.select(pl.coalesce(readings) / 1e6).to_series()
    problem = "write times as numbers, or like 2024-01-31 or 2024-01-31 12:30:00."
    given = _without_missing(cells.cast(pl.String)).is_not_null() if optional else True
    table.refuse(values.is_null() & given, column, problem)
    return values


def removals(table: Table, column: str) -> pl.Series:
    """True where an event ends an edge, and false where it begins one."""
    text = table.rows[column].cast(pl.String).str.to_lowercase()
    values = text.replace_strict(_EVENT_WORDS, default=None, return_dtype=pl.Boolean)
    table.refuse(values.is_null(), column, "an event is add or remove, or + or -.")
    return values


def signs(table: Table, column: str) -> pl.Series:
    """1 or -1, from words or from the sign of a rating."""
    text = table.rows[column].cast(pl.String).str.to_lowercase().replace(_SIGN_WORDS)
    values = text.str.replace(",", ".").cast(pl.Float64, strict=False).fill_nan(None).sign()
    table.refuse(values.fill_null(0) == 0, column, "a sign is + or -, or a number other than 0.")
    return values.cast(pl.Int8)


def _without_missing(cells: pl.Series) -> pl.Series:
    return cells.set(cells.str.to_lowercase().is_in(_MISSING).fill_null(False), None)


def _with_points(table: Table, column: str, cells: pl.Series) -> pl.Series:
    """With decimal points, and without marks between thousands."""
    decimal = table.options["decimal"]
    if decimal is None:
        commas, points = (cells.str.contains(mark, literal=True) for mark in ",.")
        # A file with semicolons comes from where commas are decimal, so 1.234 is the doubtful one.
        doubtful, marked = (".", points) if table.separator == ";" else (",", commas)
        unclear = cells.str.contains(_THOUSANDS.format(mark=doubtful, other=doubtful))
        if (commas.any() and points.any()) or unclear.sum() == marked.sum():
            problem = "is that mark decimal? Say dataset.decimal=point or dataset.decimal=comma."
            table.refuse(marked, column, problem)
        decimal = "comma" if commas.any() else "point"
    mark, other = ",." if decimal == "point" else ".,"
    grouped = cells.str.contains(_THOUSANDS.format(mark=mark, other=other)).fill_null(False)
    problem = f"not a number with a decimal {decimal}."
    table.refuse(cells.str.contains(mark, literal=True) & ~grouped, column, problem)
    return cells.str.replace_all(mark, "", literal=True).str.replace(",", ".")

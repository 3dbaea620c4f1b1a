"""A user's table: its rows, what each column is for, and where in the file a fault lies."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl
import polars.selectors as cs

from runner.datasets.user.options import (
    EDGE_ROLES,
    GRAPH_ROLES,
    NODE_ROLES,
    SERIES_ROLES,
    ColumnName,
    Role,
    TableOptions,
    simplified,
)
from runner.datasets.user.text import read_cells
from runner.errors import UserError

LINE = "(line)"
UNNAMED = "Unnamed: 0"  # as pandas calls it
_NUMBER = r"^[+-]?(\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?$"
_CONVINCING_ROWS = 5
_SAMPLE_ROWS = 1000
_LONGEST_SHOWN = 60


@dataclass
class Table:
    """Text cells have no spaces round them, and a blank one is null."""

    path: Path
    options: TableOptions
    rows: pl.DataFrame  # also has LINE, which counts a quoted line break as none
    separator: str | None = None  # None for Parquet
    names: Sequence[str] = ()  # every column of the file
    roles: dict[Role, str] = field(default_factory=dict)
    others: list[str] = field(default_factory=list)  # the columns that may be features
    notes: list[str] = field(default_factory=list)

    def text(self, role: Role) -> pl.Series:
        cells = self.rows[self.roles[role]]
        if isinstance(cells.dtype, pl.List):
            return cells.cast(pl.List(pl.String)).list.join("|").replace("", None)
        if cells.dtype.is_float() and (cells == cells.round()).all():
            cells = cells.cast(pl.Int128, strict=False)  # a blank turns pandas' integers to floats
        return cells.cast(pl.String)

    def required(self, role: Role) -> pl.Series:
        return self._filled(role, self.text(role))

    def ids(self, role: Role) -> pl.Series:
        """An end of each edge."""
        return self._filled(role, self.rows[self.roles[role]].cast(pl.Categorical))

    def _filled(self, role: Role, cells: pl.Series) -> pl.Series:
        self.refuse(cells.is_null(), self.roles[role], f"every row needs its {role}.")
        return cells

    def listed_as_categories(self, column: str) -> bool:
        return simplified(column) in map(simplified, self.options["categories"])

    def refuse(self, wrong: pl.Series, column: str, problem: str) -> None:
        """Raise for the first row that is `wrong`, if there is one."""
        if wrong.any():
            row = wrong.arg_true()[0]
            value = self.rows[column][row]
            shown = "is blank" if value is None else f"has {str(value)[:_LONGEST_SHOWN]!r}"
            raise UserError(f"{self.place(row)}, column {column} {shown}: {problem}")

    def place(self, row: int) -> str:
        if self.separator is None:
            return f"{self.path}, row {self.rows[LINE][row]}"
        breaks = self.rows[:row].select(pl.all().cast(pl.String).str.count_matches("\n").sum())
        return f"{self.path}, line {self.rows[LINE][row] + sum(breaks.row(0))}"


def read_edge_table(path: Path, options: TableOptions) -> Table:
    """Its ids become categories, which are hashed once and then take four bytes each."""
    ends: tuple[Role, Role] = "source", "target"
    table = _read(path, options, EDGE_ROLES, ends)
    ids = pl.DataFrame([table.text(end) for end in ends])  # a frame casts its columns in parallel
    table.rows = table.rows.with_columns(ids.cast(pl.Categorical))
    return table


def read_node_table(path: Path, options: TableOptions) -> Table:
    return _read(path, options, NODE_ROLES, ("id",))


def read_graph_table(path: Path, options: TableOptions) -> Table:
    columns = options["columns"].copy()
    columns["id"] = columns.get("graph")
    return _read(path, {**options, "columns": columns}, GRAPH_ROLES, ("id",))


def read_series_table(path: Path, options: TableOptions) -> Table:
    """Its header holds ids, so nothing else could show that it is one."""
    columns: dict[Role, ColumnName | None] = {"time": options["columns"].get("time")}
    return _read(path, {**options, "header": True, "columns": columns}, SERIES_ROLES, ("time",))


def _read(
    path: Path, options: TableOptions, usual: Mapping[Role, Sequence[str]], keys: Sequence[Role]
) -> Table:
    # A stored run's settings may not know of the role, and its data must read as it did.
    usual = {r: names for r, names in usual.items() if r != "graph" or r in options["columns"]}
    mapped = {
        role: simplified(name) for role, name in options["columns"].items() if name is not None
    }
    wanted = {role: [*([mapped[role]] if role in mapped else []), *usual[role]] for role in usual}
    words = {role: {name for name in wanted[role] if not name.isdigit()} for role in wanted}

    def is_header(cells: list[str]) -> bool:
        return all(words[role] & set(map(simplified, cells)) for role in keys)

    if path.suffix.lower() in (".parquet", ".pq"):
        table = Table(path, options, _tidy(_parquet(path), 1))
    else:
        cells = read_cells(path, options, len(keys), is_header)
        table = Table(
            path, options, _tidy(cells.rows, cells.first_line, cells.is_tidy), cells.separator
        )
        table.notes += [f"{cells.skipped:,} title or comment lines skipped"] * bool(cells.skipped)
        headed = cells.headed or options["header"]
        if headed is None:
            headed = _infer_header(table, len(keys), set.union(*words.values()))
        _name_columns(table, headed)
    if table.rows.is_empty():
        raise UserError(f"{path} has a header but no rows.")
    _assign_roles(table, wanted, keys, mapped)
    return table


def _parquet(path: Path) -> pl.DataFrame:
    try:
        with path.open("rb") as file:
            rows = pl.read_parquet(file)
    except pl.exceptions.PolarsError as error:
        raise UserError(f"{path} is damaged or is not Parquet: {error}") from error
    rows.columns = list(map(_literal, rows.columns))
    return rows.with_columns(cs.float().fill_nan(None))


def _literal(name: str) -> str:
    """Polars takes some names for patterns, and names in brackets are ours."""
    return f"[{name}]" if re.fullmatch(r"\*|\^.*\$|\(.*\)", name, re.DOTALL) else name


def _tidy(rows: pl.DataFrame, first_line: int, is_tidy: bool = False) -> pl.DataFrame:
    # Only the columns that need it, as each is copied.
    texts = pl.DataFrame() if is_tidy else rows.select(cs.string())
    untidy = [c.name for c in texts if c.str.contains(r"^\s|\s$|^$").any()]
    text = cs.by_name(untidy).str.strip_chars()
    rows = rows.with_columns(pl.when(text != "").then(text)).with_row_index(LINE, first_line)
    return rows.filter(pl.any_horizontal(pl.exclude(LINE).is_not_null()))


def _infer_header(table: Table, keys: int, known: set[str]) -> bool:
    """Whether the first row, which lacks the usual names for the ids, is a header all the same."""
    first, rest = table.rows.drop(LINE)[0], table.rows.drop(LINE)[1:]
    cells, ids = first.row(0), first.columns[:keys]
    numeric = first.select(pl.all().str.contains(_NUMBER).fill_null(False)).row(0)
    if cells[0] is None or any(simplified(cell or "") in known for cell in cells[keys:]):
        return True
    recurs = keys > 1 and any(rest[name].is_in(cells[:keys]).any() for name in ids)
    if any(numeric[:keys]) or recurs:
        return False
    below = rest[:_SAMPLE_ROWS].select(pl.all().str.contains(_NUMBER).all()).row(0)
    counts = rest.count().row(0)
    if any(
        b and not a and c >= _CONVINCING_ROWS
        for a, b, c in zip(numeric, below, counts, strict=True)
    ):
        return True
    if keys > 1 and any(numeric):
        return False
    shown = ", ".join(filter(None, cells))[:_LONGEST_SHOWN]
    raise UserError(
        f"{table.place(0)}: cannot tell whether {shown!r} is a header.\n"
        "Say dataset.header=true or dataset.header=false."
    )


def _name_columns(table: Table, headed: bool) -> None:
    *columns, overflow = table.rows.drop(LINE).columns
    problem = (
        f"the table has {len(columns)} columns. Put a cell that holds the separator in quotes."
    )
    table.refuse(table.rows[overflow].is_not_null(), overflow, problem)
    table.rows = table.rows.drop(overflow)
    if not headed:
        table.notes.append("no header")
        return
    header = dict(zip(columns, table.rows.select(columns).row(0), strict=True))
    names = {column: _literal(name) for column, name in header.items() if name}
    if repeated := [name for name, count in Counter(names.values()).items() if count > 1]:
        raise UserError(f"{table.place(0)}: two columns are called {repeated[0]}.")
    # Files that were joined together repeat the header.
    is_header = pl.all_horizontal(pl.col(c).eq_missing(header[c]) for c in names)
    rows = table.rows.filter(~is_header)
    # Columns without a name are dropped, but for the first: an index, which may hold the ids.
    names = {columns[0]: UNNAMED} | names
    table.rows = rows.select(pl.col(LINE), *(pl.col(c).alias(name) for c, name in names.items()))


def _assign_roles(
    table: Table,
    wanted: Mapping[Role, Sequence[str]],
    keys: Sequence[Role],
    mapped: Mapping[Role, str],
) -> None:
    table.names = table.rows.drop(LINE).columns
    ignored = set(map(simplified, table.options["ignore"]))
    free = [name for name in table.names if simplified(name) not in ignored]

    def take(role: Role, names: Sequence[str]) -> None:
        for name in names if role not in table.roles else ():
            found = [column for column in free if simplified(column) == name]
            if len(found) > 1:
                raise UserError(f"{table.path}: both {' and '.join(found)} could be the {role}.")
            if found:
                table.roles[role] = free.pop(free.index(found[0]))
                return

    for role in filter(mapped.__contains__, wanted):
        take(role, [mapped[role]])
    for role in [role for role in wanted if role not in keys] + list(keys):
        take(role, wanted[role])
    if lacking := [role for role in keys if role not in table.roles]:
        spare = [name for name in free if len(keys) == 1 or name != UNNAMED]
        if len(spare) < len(lacking):
            raise UserError(
                f"{table.path} has no {lacking[-1]} column. Its columns are "
                f"{', '.join(table.names)}.\nName one with dataset.columns.{lacking[-1]}=NAME."
            )
        table.roles |= dict(zip(lacking, spare, strict=False))

    filled = {name for name in table.names if table.rows[name].count()}
    table.roles = {
        role: table.roles[role]
        for role in wanted
        if table.roles.get(role) in filled or role in keys
    }
    # What is called a label or a split is never a feature, even if another column took the role.
    barred = {*NODE_ROLES["label"], *NODE_ROLES["split"], simplified(UNNAMED), "indexlevel0"}
    usable = filled - set(table.roles.values())
    table.others = [name for name in free if name in usable and simplified(name) not in barred]

"""What a table of nodes says: types, labels, splits and attributes."""

import math
from typing import NamedTuple

import numpy as np
import polars as pl

from runner.datasets.targets import UNLABELLED, Labels, Split
from runner.datasets.user.table import Table
from runner.datasets.user.values import is_numeric, numbers
from runner.errors import UserError

# In brackets, to keep clear of the names of attributes.
ID, LABEL, SPLIT, TYPE, VALUE = "(id)", "(label)", "(split)", "(type)", "(value)"

_PARTS = {"training": "train", "valid": "val", "validation": "val", "dev": "val", "testing": "test"}
_MOST_CLASSES = 2000
_FEWEST_NAMES = 20  # with more rows than this, a column without a repeat holds names
_FEWEST_ADDENDS = 5  # a sum of fewer may be chance
_VALIDATION_SHARE = 0.2


def node_rows(table: Table, kind: str | None, label_separators: str) -> pl.DataFrame:
    """A row for each node, with its labels as a list. Its TYPE is null if nothing gives one."""
    columns = {ID: table.required("id")}
    if "type" in table.roles and kind is None:
        columns[TYPE] = table.required("type")
    if "split" in table.roles:
        columns[SPLIT] = table.text("split").str.to_lowercase().replace(_PARTS)
        wrong = ~columns[SPLIT].is_in(Split._fields)
        table.refuse(wrong, table.roles["split"], "a split is train, val, test or blank.")
    rows = pl.DataFrame(columns)
    if TYPE not in columns:
        rows = rows.with_columns(pl.lit(kind, pl.String).alias(TYPE))

    # As text, since finding repeats among structs takes several times the memory.
    key = pl.concat_str(TYPE, pl.col(ID).str.normalize(), separator="\0", ignore_nulls=True)
    first = rows.select(key.is_first_distinct()).to_series()
    rows = pl.DataFrame(rows.to_dict() | _attributes(table, keep_text=not first.all()))
    if not first.all():
        table.notes.append(f"{(~first).sum():,} repeated rows merged")
        for name in rows.drop(ID, TYPE).columns:
            differs = rows.select(pl.col(name).ne_missing(pl.col(name).first().over(key)))
            column = table.roles["split"] if name == SPLIT else name
            table.refuse(differs.to_series(), column, "an earlier row of this node differs.")
    if "label" in table.roles:
        text = table.text("label").str.normalize()
        if not first.all():
            joined = pl.col(LABEL).str.join("\0").over(key)
            text = rows.with_columns(text.alias(LABEL)).select(joined).to_series()
        for mark in label_separators:
            text = text.str.replace_all(mark, "\0", literal=True)
        stripped = text.str.split("\0").list.eval(pl.element().str.strip_chars())
        rows = rows.with_columns(stripped.list.filter(pl.element() != "").alias(LABEL))
        rows = rows.with_columns(_as_values(table, rows[LABEL]))
    # Or their text would outlive their numbers.
    table.rows = table.rows.drop(table.others, strict=False)
    return rows.filter(first)


def refuse_totals(table: Table, rows: pl.DataFrame) -> None:
    """A spreadsheet's last row may add up the others. As a node, it would dwarf their features."""
    columns = [x for x in rows if x.dtype.is_numeric() and len(x) and x[-1] is not None]
    if any((x != 0).sum() > _FEWEST_ADDENDS for x in columns) and all(
        math.isclose(x[:-1].sum(), x[-1], rel_tol=1e-4) for x in columns
    ):
        raise UserError(
            f"{table.place(len(table.rows) - 1)} holds the sums of the rows above it.\n"
            "Delete it or, if it is a node, move it up."
        )


def _as_values(table: Table, labels: pl.Series) -> list[pl.Series]:
    """Labels that are all numbers can also be regressed."""
    column = table.roles["label"]
    if not is_numeric(table, column) or (labels.list.n_unique() > 1).any():
        return []
    try:
        advice = f" For classes, say 'dataset.categories=[{column}]'."
        return [numbers(table, column, advice).alias(VALUE)]
    except UserError:
        # One bad cell must not turn measurements into hundreds of classes.
        texts = labels.explode().drop_nulls()
        fractions = texts.str.replace(",", ".").cast(pl.Float64, strict=False) % 1 > 0
        are_measured = texts.n_unique() > _FEWEST_NAMES and 2 * fractions.sum() > len(texts)
        if are_measured or _is_past_classes(texts):
            raise
        return []


def _is_past_classes(labels: pl.Series) -> bool:
    return labels.n_unique() > _MOST_CLASSES or labels.n_unique() == len(labels) > _FEWEST_NAMES


def _attributes(table: Table, *, keep_text: bool) -> dict[str, pl.Series]:
    columns: dict[str, pl.Series] = {}
    for name in table.others:
        cells = table.rows[name]
        if isinstance(cells.dtype, pl.List | pl.Array) and cells.dtype.inner.is_numeric():
            lengths = cells.cast(pl.List(pl.Float64)).list.len()
            table.refuse(lengths != lengths.max(), name, "the column's vectors differ in length.")
            vectors = cells.cast(pl.Array(pl.Float64, lengths.drop_nulls()[0])).arr.to_struct()
            columns |= {
                f"{name}[{i}]": x.fill_nan(None) for i, x in enumerate(vectors.struct.unnest())
            }
        elif is_numeric(table, name):
            advice = f" Fix it, or say 'dataset.categories=[{name}]'."
            columns[name] = numbers(table, name, advice).rechunk()  # or all are copied at once
            if not keep_text:  # which takes twice the memory
                table.rows = table.rows.drop(name)
        elif cells.dtype.is_nested() or _holds_names(table, name):
            table.notes.append(f"column {name} ignored, as it holds neither numbers nor categories")
        else:
            columns[name] = cells.cast(pl.String).str.normalize()
    return columns


def _holds_names(table: Table, name: str) -> bool:
    values = table.rows[name].drop_nulls()
    return not table.listed_as_categories(name) and values.n_unique() == len(values) > _FEWEST_NAMES


def has_labels(rows: pl.DataFrame) -> bool:
    return LABEL in rows.columns and bool(rows[LABEL].list.len().sum())


class Targets(NamedTuple):
    labels: Labels | None
    values: np.ndarray | None
    split: Split | None
    notes: list[str]  # what the user should know of the split


def targets(rows: pl.DataFrame, of: str = "nodes") -> Targets:
    if not has_labels(rows):
        return Targets(None, None, None, [])
    values = (
        rows[VALUE].to_numpy(writable=True)
        if VALUE in rows.columns and rows[VALUE].count()
        else None
    )
    if values is not None and _is_past_classes(rows[LABEL].filter(~np.isnan(values)).explode()):
        labels, known = None, ~np.isnan(values)
    else:
        labels = _labels(rows[LABEL])
        known = labels.rarest() != UNLABELLED
    split, notes = _split(rows[SPLIT], known, of) if SPLIT in rows.columns else (None, [])
    return Targets(labels, values, split, notes)


def _labels(lists: pl.Series) -> Labels:
    pairs = lists.to_frame().with_row_index("node").explode(LABEL).drop_nulls().unique()
    names = pairs[LABEL].unique().sort().to_list()
    if _is_past_classes(pairs[LABEL]):
        raise UserError(
            f"The label column has {len(names):,} different values, such as {names[0]!r}: too many "
            "for classes.\nChoose another with dataset.columns.label=NAME, or say "
            "'dataset.ignore=[label]'."
        )
    nodes, classes = pairs["node"].to_numpy(), pairs[LABEL].cast(pl.Enum(names)).to_physical()
    if pairs["node"].is_duplicated().any():
        several = np.zeros((len(lists), len(names)), bool)
        several[nodes, classes.to_numpy()] = True
        return Labels(several, names)
    sole = np.full(len(lists), UNLABELLED)
    sole[nodes] = classes.to_numpy()
    return Labels(sole, names)


def _split(parts: pl.Series, labelled: np.ndarray, of: str) -> tuple[Split | None, list[str]]:
    train, val, test = (
        np.flatnonzero(parts.eq_missing(part).to_numpy() & labelled) for part in Split._fields
    )
    if len(train) + bool(len(val)) < 2 or not (len(train) and len(test)):
        return None, [f"Ignored: the split column, as it lacks labelled train or test {of}."]
    notes = []
    if not len(val):
        count = max(1, round(_VALIDATION_SHARE * len(train)))
        val, train = map(np.sort, np.split(np.random.default_rng(0).permutation(train), [count]))
        notes.append(f"The split has no val {of}, so {count:,} of its train {of} validate.")
    return Split(train, val, test), notes

"""Many graphs in one pair of tables, which a `graph` column tells apart."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from urllib.parse import unquote

import numpy as np
import polars as pl
from torch.nn import functional

from runner.datasets.dataset import EDGE, EDGE_FEATURES, Dataset
from runner.datasets.targets import Collection
from runner.datasets.user.nodes import ID, node_rows, targets
from runner.datasets.user.options import Role
from runner.datasets.user.table import Table
from runner.errors import UserError

GRAPH: Role = "graph"
CATEGORY_MARK = "="  # in the name of an edge feature that flags one value of a column
_MOST_CATEGORIES = 100


def separate(edges: Sequence[Table], nodes: Sequence[Table], graphs: Table | None) -> Table | None:
    """Rewrite the tables as those of one plain graph, whose ids are `graph/id`.

    Returns the table of graphs: the given one, or else the labels that the others repeat.
    """
    for table in *edges, *nodes:
        if GRAPH not in table.roles:
            raise UserError(
                f"{table.path} has no graph column, which every table of a collection needs.\n"
                "Add it, name it with dataset.columns.graph=NAME, or say 'dataset.ignore=[graph]'."
            )
    if len(edges) > 1 or len(nodes) > 1 or edges[0].roles.keys() & {"source_type", "target_type"}:
        raise UserError("A collection of graphs takes one table of edges, and one of nodes.")
    for table in *nodes, *edges:
        if graphs is None and "label" in table.roles and _is_by_graph(table):
            graphs = _labels_alone(table)
        graph = table.required(GRAPH).str.normalize().str.replace_many({"%": "%25", "/": "%2F"})
        ends = [role for role in table.roles if role in ("source", "target", "id")]
        ids = [(graph + "/" + table.required(role)).alias(table.roles[role]) for role in ends]
        table.rows = table.rows.with_columns(ids)
        # An atom's or a bond's type is a feature here, as the graphs are plain.
        if column := table.roles.pop("type", None):
            _as_feature(table, column, flags=table is edges[0])
    return graphs


def collection(
    node_ids: pl.Series, graphs: Table | None, label_separators: str
) -> tuple[Collection, list[str]]:
    """Also gives what the user should know of it."""
    owners = node_ids.str.extract("^([^/]*)")
    quoted = owners.unique(maintain_order=True)
    ids = pl.Series(ID, list(map(unquote, quoted)))
    order = ids.to_frame().select(
        pl.arg_sort_by(pl.col(ID).cast(pl.Int64, strict=False), ID, nulls_last=True)
    )
    quoted, ids = quoted.gather(order.to_series()), ids.gather(order.to_series())
    graph_of = owners.cast(pl.Enum(quoted)).to_physical().to_numpy().astype(np.int64)
    notes = [f"Graphs: {len(ids):,}."]
    if graphs is None:
        return Collection(graph_of, ids.to_list()), notes

    problem = "no edge or node belongs to this graph."
    graphs.refuse(
        ~graphs.required("id").str.normalize().is_in(ids.implode()), graphs.roles["id"], problem
    )
    notes += [f"Ignored: the graphs' own columns {', '.join(graphs.others)}."] * bool(graphs.others)
    graphs.others = []
    rows = node_rows(graphs, None, label_separators).with_columns(pl.col(ID).str.normalize())
    known = targets(ids.to_frame().join(rows, ID, "left", maintain_order="left"), "graphs")
    folds = [known.split] if known.split else []
    notes += known.notes
    return Collection(graph_of, ids.to_list(), known.labels, known.values, folds), notes


def with_edge_flags(dataset: Dataset, columns: Mapping[str, Sequence[str]]) -> Dataset:
    """With the flags of these columns' edge types. New graphs may lack some, and have others."""
    have, wanted = (list(each.get(EDGE[1], ())) for each in (dataset.edge_columns, columns))
    differing = set(have) ^ set(wanted)
    if not (have and differing and all(CATEGORY_MARK in name for name in differing)):
        return dataset
    graph = dataset.graph.local_var()
    padded = functional.pad(graph.edata[EDGE_FEATURES], (0, 1))
    graph.edata[EDGE_FEATURES] = padded[:, [have.index(x) if x in have else -1 for x in wanted]]
    return replace(dataset, graph=graph, edge_columns=columns)


def _is_by_graph(table: Table) -> bool:
    pairs = pl.DataFrame([table.text(GRAPH), table.text("label")]).drop_nulls().unique()
    return not pairs[table.roles[GRAPH]].is_duplicated().any()


def _labels_alone(table: Table) -> Table:
    """Moves the label and the split out of this table."""
    roles: dict[Role, str] = {
        role: table.roles.pop(role) for role in list(table.roles) if role in ("label", "split")
    }
    table.notes.append("the labels are the graphs'")
    rows = table.rows.filter(pl.col(roles["label"]).is_not_null())
    return Table(
        table.path, table.options, rows, table.separator, roles={"id": table.roles[GRAPH], **roles}
    )


def _as_feature(table: Table, column: str, *, flags: bool) -> None:
    cells = table.rows[column].cast(pl.String).str.normalize()
    if not flags:
        table.options = {**table.options, "categories": [*table.options["categories"], column]}
        table.others.append(column)
        return
    if len(values := cells.drop_nulls().unique().sort()) > _MOST_CATEGORIES:
        raise UserError(f"{table.path}: column {column} has over {_MOST_CATEGORIES} edge types.")
    named = {f"{column}{CATEGORY_MARK}{x}": cells.eq_missing(x).cast(pl.Int8) for x in values}
    table.rows, table.others = table.rows.with_columns(**named), [*table.others, *named]

"""`dataset=files`: a dataset from a user's tables, with a summary of how they were read."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal, Unpack

import polars as pl
from pydantic import BaseModel, ConfigDict

from runner.datasets.dataset import Dataset, Metapaths
from runner.datasets.user.collection import GRAPH, collection, separate
from runner.datasets.user.edges import SOURCE, TARGET, EdgeGroup
from runner.datasets.user.graph import build_relations, feature_columns, to_dgl
from runner.datasets.user.metapaths import derive_metapaths
from runner.datasets.user.node_types import bipartite_ends, edge_groups
from runner.datasets.user.nodes import (
    ID,
    LABEL,
    SPLIT,
    TYPE,
    VALUE,
    has_labels,
    node_rows,
    refuse_totals,
    targets,
)
from runner.datasets.user.numbering import number_nodes
from runner.datasets.user.options import TableOptions, simplified
from runner.datasets.user.series import readings
from runner.datasets.user.snapshots import Count, Period, snapshot_starts
from runner.datasets.user.summary import summary
from runner.datasets.user.table import (
    Table,
    read_edge_table,
    read_graph_table,
    read_node_table,
    read_series_table,
)
from runner.errors import UserError, suggest
from runner.files import fingerprint


class EdgeFile(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)

    path: str
    source: str  # node types
    target: str


def load(
    *,
    edges: str | list[str] | dict[str, str | EdgeFile] | None,
    nodes: str | dict[str, str] | None,
    directed: bool,
    bipartite: bool,
    target: str | None,
    metapaths: Metapaths | None,
    label_separators: str,
    strict: bool,
    large_metapaths: Literal["sample", "drop"] = "drop",
    snapshots: Count = None,
    period: Period = None,
    graphs: str | None = None,
    series: str | None = None,
    **options: Unpack[TableOptions],
) -> Dataset:
    edge_files = list(_edge_files(edges))
    node_files = (
        dict[str | None, str](nodes) if isinstance(nodes, dict) else {None: nodes} if nodes else {}
    )
    paths = [
        *(path for _, path, _ in edge_files),
        *node_files.values(),
        *filter(None, [graphs, series]),
    ]
    files = {path: fingerprint(Path(path).expanduser()) for path in paths}
    # A number says nothing of which table it means, and these two roles are in both.
    columns = {
        role: name
        for role, name in options["columns"].items()
        if not ((nodes or graphs) and role in ("label", "type") and isinstance(name, int))
    }
    for_edges: TableOptions = {**options, "columns": columns}
    # Edges first: their text is gone before that of the nodes, which is larger, is read.
    edge_tables = [read_edge_table(Path(path).expanduser(), for_edges) for _, path, _ in edge_files]
    node_tables = [read_node_table(Path(p).expanduser(), options) for p in node_files.values()]
    graph_table = read_graph_table(Path(graphs).expanduser(), options) if graphs else None
    series_table = read_series_table(Path(series).expanduser(), options) if series else None
    if strict:
        every = [*edge_tables, *node_tables, *filter(None, [graph_table, series_table])]
        _require_named_columns(options, every)
    if is_collection := bool(graphs) or any(GRAPH in table.roles for table in edge_tables):
        graph_table = separate(edge_tables, node_tables, graph_table)
    else:
        for table in node_tables:
            table.others += [table.roles.pop(GRAPH)] if GRAPH in table.roles else []

    parts = [
        node_rows(*pair, label_separators) for pair in zip(node_tables, node_files, strict=True)
    ]
    if strict:
        for place, table in enumerate(node_tables):
            refuse_totals(table, parts[place])
    blank = pl.DataFrame(schema={ID: pl.String, TYPE: pl.String})
    listed = pl.concat([blank, *(part.select(ID, TYPE) for part in parts)])
    groups = [
        group
        for (name, _, ends), table in zip(edge_files, edge_tables, strict=True)
        for group in edge_groups(
            table, name, ends or (bipartite_ends(table) if bipartite else None), listed
        )
    ]
    # Nodes without a type are of the target type.
    untyped = pl.col(TYPE).fill_null(target or groups[0].ends[0])
    by_type = {
        rows[TYPE][0]: rows.select(name for name in rows.columns if rows[name].count())
        for part in parts
        for rows in _of_each_type(part.with_columns(untyped))
    }
    del parts
    read = readings(series_table, _sole_type_ids(groups)) if series_table else None
    numbered = number_nodes(groups, by_type, [pl.Series(read.values.columns)] if read else [])
    target = _target_type(target, groups, by_type)
    del by_type  # the numbered tables are copies, and may be most of the memory
    starts = snapshot_starts((group.rows for group in groups), snapshots, period)
    relations, counts = build_relations(groups, numbered.numberings, directed, starts)
    if not counts["edges"]:
        raise UserError(f"{paths[0]} has no edge between two different nodes.")
    graph, edge_classes = to_dgl(relations, numbered.numberings)
    labels, values, split, notes = targets(numbered.tables.get(target, blank))
    many = None
    if is_collection:
        if len(graph.ntypes) > 1:
            raise UserError("The graphs of a collection have one type of node.")
        many, more = collection(numbered.numberings[target].ids, graph_table, label_separators)
        notes += more
    notes += read.notes if read else []

    dataset = Dataset(
        graph,
        target=target,
        labels=labels,
        values=values,
        collection=many,
        series=read.for_nodes(numbered.numberings[target]) if read else None,
        split=split,
        ids={kind: numbering.ids.to_list() for kind, numbering in numbered.numberings.items()},
        attributes={
            kind: attributes
            for kind, rows in numbered.tables.items()
            if (attributes := rows.drop(ID, TYPE, LABEL, SPLIT, VALUE, strict=False)).width
        },
        edge_classes=edge_classes,
        edge_columns={name: feature_columns(rows) for (_, name, _), rows in relations.items()},
        snapshot_starts=starts,
        files=files,
    )
    notes = [*summary(dataset, [*edge_tables, *node_tables], numbered, counts, directed), *notes]
    if metapaths is None and dataset.is_typed:
        metapaths, derivation = derive_metapaths(dataset, large_metapaths == "drop")
        notes += derivation
    return replace(dataset, metapaths=metapaths or {}, notes=notes)


def _of_each_type(rows: pl.DataFrame) -> list[pl.DataFrame]:
    """Dividing a table copies it."""
    return [rows] if rows[TYPE].n_unique() == 1 else rows.partition_by(TYPE)


def _edge_files(
    edges: str | list[str] | dict[str, str | EdgeFile] | None,
) -> Iterator[tuple[str | None, str, tuple[str, str] | None]]:
    """Each file's relation, path and node types."""
    if not edges:
        raise UserError("dataset=files needs a table of edges: add dataset.edges=PATH.")
    if isinstance(edges, str):
        yield None, edges, None
    elif isinstance(edges, list):
        yield from ((Path(path).name.partition(".")[0], path, None) for path in edges)
    else:
        for name, file in edges.items():
            yield (
                (name, file, None)
                if isinstance(file, str)
                else (name, file.path, (file.source, file.target))
            )


def _require_named_columns(options: TableOptions, tables: Sequence[Table]) -> None:
    names = [name for table in tables for name in table.names]
    asked = [(f"columns.{role}", name) for role, name in options["columns"].items()]
    asked += [("ignore", name) for name in options["ignore"]]
    asked += [("categories", name) for name in options["categories"]]
    for key, name in asked:
        if name is not None and simplified(name) not in map(simplified, names):
            raise UserError(
                f"dataset.{key}: no column is called {name}. {suggest(str(name), names)}"
            )


def _sole_type_ids(groups: Sequence[EdgeGroup]) -> pl.Series:
    if len({kind for group in groups for kind in group.ends}) > 1:
        raise UserError("dataset.series needs a graph with one type of node.")
    return pl.concat([group.rows[end].unique() for group in groups for end in (SOURCE, TARGET)])


def _target_type(
    asked: str | None, groups: Sequence[EdgeGroup], by_type: Mapping[str, pl.DataFrame]
) -> str:
    kinds = {*(kind for group in groups for kind in group.ends), *by_type}
    if asked is not None and asked not in kinds:
        raise UserError(f"dataset.target: there is no node type {asked}. {suggest(asked, kinds)}")
    labelled = [kind for kind, rows in by_type.items() if has_labels(rows)]
    if asked is None and len(labelled) > 1:
        raise UserError(
            f"{' and '.join(labelled)} nodes have labels. Choose with dataset.target=TYPE."
        )
    return asked or (labelled[0] if labelled else groups[0].ends[0])

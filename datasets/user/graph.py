"""Joining groups of edges into one DGL graph."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import dgl
import polars as pl
import torch

from runner.datasets.dataset import EDGE, EDGE_DTYPES, EDGE_FEATURES, EDGE_LABEL, REVERSED, Relation
from runner.datasets.targets import UNLABELLED
from runner.datasets.user.edges import (
    FEATURE,
    SOURCE,
    TARGET,
    EdgeGroup,
    lasting_edges,
    merge_repeats,
)
from runner.datasets.user.numbering import Numbering
from runner.datasets.user.snapshots import in_each_snapshot
from runner.errors import UserError

_SWAP = {SOURCE: TARGET, TARGET: SOURCE}


def build_relations(
    groups: Sequence[EdgeGroup],
    numberings: Mapping[str, Numbering],
    directed: bool,
    snapshot_starts: list[float],
) -> tuple[dict[Relation, pl.DataFrame], Counter[str]]:
    """Each relation's edges, and counts of what was merged or dropped."""
    present = {(group.name, *group.ends) for group in groups}
    parts = defaultdict(list)
    for name, (source, target), rows, table in groups:
        rows = rows.with_columns(numberings[source](rows[SOURCE]), numberings[target](rows[TARGET]))
        if source > target and (name, target, source) in present:
            source, target, rows = target, source, rows.rename(_SWAP)
        parts[name, source, target].append((rows, table))

    relations, counts = {}, Counter[str]()
    uses = Counter(name for name, _, _ in parts)
    for (name, source, target), pieces in parts.items():
        tables = {piece[1].path: piece[1] for piece in pieces}
        if len(tables) > 1:
            raise UserError(f"{' and '.join(map(str, tables))} both have {name} edges. Join them.")
        rows = pl.concat([piece[0] for piece in pieces], how="diagonal")
        rows = lasting_edges(rows, unordered=source == target and not directed)
        rows = in_each_snapshot(rows, snapshot_starts)
        rows = merge_repeats(
            rows, pieces[0][1], same_nodes=source == target, directed=directed, counts=counts
        )
        counts["edges"] += len(rows)
        if name is None:
            forth, back = f"{source}-{target}", f"{target}-{source}"
            forth = EDGE[1] if len(numberings) == 1 else forth
        else:
            forth = name if uses[name] == 1 else f"{source}-{name}-{target}"
            back = forth + REVERSED
        if source != target:
            relations[target, back, source] = rows.rename(_SWAP)
        elif not directed:
            rows = pl.concat([rows, rows.rename(_SWAP)], how="diagonal")
        relations[source, forth, target] = rows
    if twice := [name for name, count in Counter(r[1] for r in relations).items() if count > 1]:
        raise UserError(f"Two relations would be called {twice[0]}. Rename an edge type.")
    return relations, counts


def to_dgl(
    relations: Mapping[Relation, pl.DataFrame], numberings: Mapping[str, Numbering]
) -> tuple[dgl.DGLGraph, list[str]]:
    """The graph, and the names of its edge labels."""
    labels = [rows[EDGE_LABEL] for rows in relations.values() if EDGE_LABEL in rows.columns]
    classes = pl.concat(labels).drop_nulls().unique().sort().to_list() if labels else []
    edges = {r: (_tensor(rows[SOURCE]), _tensor(rows[TARGET])) for r, rows in relations.items()}
    graph = dgl.heterograph(edges, {kind: len(n.ids) for kind, n in numberings.items()})
    for relation, rows in relations.items():
        data = graph.edges[relation].data
        if EDGE_LABEL in rows.columns:
            indices = rows[EDGE_LABEL].cast(pl.Enum(classes)).to_physical().cast(pl.Int64)
            rows = rows.with_columns(indices.fill_null(UNLABELLED))
        for name in EDGE_DTYPES.keys() & rows.columns:
            data[name] = _tensor(rows[name]).to(EDGE_DTYPES[name])
        if features := [FEATURE + name for name in feature_columns(rows)]:
            values = rows[features].to_numpy(order="c")
            data[EDGE_FEATURES] = torch.tensor(values, dtype=EDGE_DTYPES[EDGE_FEATURES])
    return graph, classes


def feature_columns(rows: pl.DataFrame) -> list[str]:
    """Sorted, so that a new file may have them in another order."""
    return sorted(name.removeprefix(FEATURE) for name in rows.columns if name.startswith(FEATURE))


def _tensor(column: pl.Series) -> torch.Tensor:
    return torch.from_numpy(column.to_numpy(writable=True))

"""Numbering the user's ids, and lining the tables of nodes up with those numbers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from runner.datasets.user.edges import SOURCE, TARGET, EdgeGroup
from runner.datasets.user.nodes import ID
from runner.errors import UserError

_MOST_NODE_TYPES = 100


class Numbering:
    """Ids in sorted order, whole numbers first, so that the order of a file's rows does not matter.

    Two Unicode spellings of one id, such as macOS's and Windows' of an accent, are one node.
    """

    def __init__(self, columns: Sequence[pl.Series]) -> None:
        # Categories keep their codes for as long as something holds them.
        self._held = pl.concat([column.cast(pl.Categorical) for column in columns]).unique()
        spellings = self._held.cast(pl.String)
        found = pl.DataFrame(
            {"id": spellings, "key": spellings.str.normalize(), "code": self._held.to_physical()}
        ).sort(pl.col("key").cast(pl.Int64, strict=False), "key", "id", nulls_last=True)
        first, codes = found["key"].is_first_distinct(), found["code"].to_numpy()
        self.ids, self._by_code = found["id"].filter(first), np.empty(codes.max() + 1, np.int32)
        self._by_code[codes] = first.cum_sum().to_numpy() - 1

    def __call__(self, ids: pl.Series) -> pl.Series:
        return pl.Series(ids.name, self._by_code[ids.cast(pl.Categorical).to_physical().to_numpy()])


class Nodes(NamedTuple):
    """By type. A table has a blank row for each node that it does not list."""

    numberings: dict[str, Numbering]
    tables: dict[str, pl.DataFrame]
    unlisted: list[str]  # ids that only the edges have
    unlinked: list[str]  # ids that only the tables of nodes have


def number_nodes(
    groups: Sequence[EdgeGroup],
    tables: Mapping[str, pl.DataFrame],
    further: Sequence[pl.Series] = (),
) -> Nodes:
    """`further` holds more ids of a graph with one type."""
    ends = [pair for g in groups for pair in zip(g.ends, g.rows[SOURCE, TARGET], strict=True)]
    kinds = sorted({*(kind for kind, _ in ends), *tables})
    if len(kinds) > _MOST_NODE_TYPES:
        raise UserError(
            f"There are {len(kinds):,} node types, and the limit is {_MOST_NODE_TYPES}.\n"
            "If the type column holds something else, list it in dataset.ignore."
        )
    nodes = Nodes({}, {}, [], [])
    for kind in kinds:
        linked = [column.unique() for end, column in ends if end == kind]
        if kind not in tables:
            nodes.numberings[kind] = Numbering([*linked, *further])
            continue
        rows = tables[kind]
        nodes.numberings[kind] = numbering = Numbering([rows[ID], *linked, *further])
        places = pl.repeat(None, len(numbering.ids), dtype=pl.UInt32, eager=True)
        places.scatter(numbering(rows[ID]), np.arange(len(rows)))
        in_order = not places.has_nulls() and places.is_sorted()
        nodes.tables[kind] = rows if in_order else rows.select(pl.all().gather(places))
        has_edge = np.zeros(len(places), bool)
        for ids in linked:
            has_edge[numbering(ids)] = True
        nodes.unlisted.extend(numbering.ids.filter(places.is_null()))
        nodes.unlinked.extend(numbering.ids.filter(~has_edge))
    if tables and len(nodes.unlinked) == sum(map(len, tables.values())):
        (kind, ids), (listed_kind, rows) = ends[0], next(iter(tables.items()))
        raise UserError(
            f"No listed node has an edge: the edges have {kind} {ids[0]!r}, and the nodes have "
            f"{listed_kind} {rows[ID][0]!r}.\n"
            "Make their ids and types agree, or set dataset.columns.id."
        )
    return nodes

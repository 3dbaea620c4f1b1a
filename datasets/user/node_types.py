"""Which type each end of an edge has, and so which relation the edge belongs to."""

import re

import polars as pl

from runner.datasets.dataset import NODE
from runner.datasets.user.edges import SOURCE, TARGET, EdgeGroup, edge_rows
from runner.datasets.user.nodes import ID, TYPE
from runner.datasets.user.options import EDGE_ROLES, Role, simplified
from runner.datasets.user.table import Table
from runner.errors import UserError

_MOST_RELATIONS = 1000
_ENDS: tuple[tuple[Role, Role], ...] = ("source", "source_type"), ("target", "target_type")


def bipartite_ends(table: Table) -> tuple[str, str]:
    """The two types are named after their columns: `user_id` holds users."""

    def name(role: Role) -> str:
        column = table.roles[role]
        generic = column.isdigit() or simplified(column) in EDGE_ROLES[role]
        return role if generic else re.sub(r"(?<=.)(?:[ _-](?i:id)|I[dD])$", "", column).lower()

    source, target = name("source"), name("target")
    return (source, target) if source != target else (SOURCE, TARGET)


def edge_groups(
    table: Table, name: str | None, ends: tuple[str, str] | None, nodes: pl.DataFrame
) -> list[EdgeGroup]:
    """`name` and `ends` are the settings' for the whole file. Its own columns come first."""
    rows, keys = edge_rows(table), dict[str, pl.Series | str | None]()
    keys["type"] = table.required("type") if "type" in table.roles else name
    for side, (role, type_role) in enumerate(_ENDS):
        if type_role in table.roles:
            keys[type_role] = table.required(type_role)
        elif ends:
            keys[type_role] = ends[side]
        else:
            keys[type_role] = _looked_up(table, role, rows[role], nodes)
    if not any(isinstance(key, pl.Series) for key in keys.values()):
        return [EdgeGroup(name, (str(keys["source_type"]), str(keys["target_type"])), rows, table)]

    rows = rows.with_columns(**{column: pl.lit(key) for column, key in keys.items()})
    if (count := rows.select(*keys).n_unique()) > _MOST_RELATIONS:
        raise UserError(
            f"{table.path} has {count:,} kinds of edge, and the limit is {_MOST_RELATIONS:,}.\n"
            "If its type column holds something else, list it in dataset.ignore."
        )
    parts = rows.partition_by(*keys, as_dict=True, include_key=False)
    return [EdgeGroup(key[0], (key[1], key[2]), parts[key], table) for key in sorted(parts)]


def _looked_up(table: Table, role: Role, ids: pl.Series, nodes: pl.DataFrame) -> pl.Series | str:
    typed = nodes.select(pl.col(ID).str.normalize(), TYPE).drop_nulls()
    if typed[TYPE].n_unique() <= 1:
        return typed[TYPE][0] if len(typed) else NODE
    ids, shared = ids.cast(pl.String).str.normalize(), typed[ID].is_duplicated()
    problem = f"nodes of several types have this id. Add a {role}_type column."
    table.refuse(ids.is_in(typed[ID].filter(shared).implode()), table.roles[role], problem)
    typed = typed.filter(~shared)
    kinds = ids.replace_strict(typed[ID], typed[TYPE], default=None)
    table.refuse(kinds.is_null(), table.roles[role], "no node has this id, so its type is unknown.")
    return kinds

"""The settings of `dataset=files` that say how to read a table, and the names that it knows."""

import re
from typing import Annotated, Literal, TypedDict

from pydantic import Field

type Role = Literal[
    "source", "target", "source_type", "target_type", "weight", "sign", "time", "until", "event",
    "id", "split", "type", "label", "graph",
]  # fmt: skip
type ColumnName = str | int  # without a header, columns count from 1

_ENDS = {
    "source": ("source", "src", "from", "head", "start"),
    "target": ("target", "dst", "tgt", "dest", "destination", "to", "tail", "end"),
}
_ID_SUFFIXES = ("", "id", "node", "nodeid")
_GRAPH = "graph", "graphid"

# Each role's usual names, the likeliest first.
EDGE_ROLES: dict[Role, tuple[str, ...]] = {
    "source": (*(name + tail for name in _ENDS["source"] for tail in _ID_SUFFIXES), "node1", "id1"),
    "target": (*(name + tail for name in _ENDS["target"] for tail in _ID_SUFFIXES), "node2", "id2"),
    "source_type": tuple(f"{name}type" for name in _ENDS["source"]),
    "target_type": tuple(f"{name}type" for name in _ENDS["target"]),
    "weight": ("weight",),
    "sign": ("sign",),
    "time": ("time", "timestamp"),
    "until": ("until",),
    "event": (),
    "type": ("type", "relation"),
    "label": ("label",),
    "graph": _GRAPH,
}
NODE_ROLES: dict[Role, tuple[str, ...]] = {
    "id": ("id", "nodeid", "node"),
    "label": ("label", "labels"),
    "split": ("split",),
    "type": ("type", "nodetype"),
    "graph": _GRAPH,
}
GRAPH_ROLES: dict[Role, tuple[str, ...]] = {
    "id": (*_GRAPH, "id"),
    "label": NODE_ROLES["label"],
    "split": NODE_ROLES["split"],
}
SERIES_ROLES: dict[Role, tuple[str, ...]] = {
    "time": (*EDGE_ROLES["time"], "date", "datetime", "step")
}


class TableOptions(TypedDict):
    columns: dict[Role, ColumnName | None]
    ignore: list[ColumnName]
    categories: list[ColumnName]
    header: bool | None
    separator: Annotated[str, Field(pattern=r"^[ -!#-~\t]$")] | None
    decimal: Literal["point", "comma"] | None
    encoding: str


def simplified(name: ColumnName) -> str:
    """Names match whatever their case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", str(name).casefold()) or str(name)

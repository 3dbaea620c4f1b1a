"""Graphs in memory, as the tables of edges and nodes that `dataset=files` reads."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple

import dgl
import networkx as nx
import numpy as np
import polars as pl
import torch

from runner.errors import UserError


class Frames(NamedTuple):
    edges: pl.DataFrame
    nodes: pl.DataFrame | None = None
    directed: bool = False


def to_frames(graph: Any) -> Frames:
    if isinstance(graph, dgl.DGLGraph):
        return _from_dgl(graph)
    if isinstance(graph, nx.Graph):
        edges = [
            {**data, "source": str(u), "target": str(v)} for u, v, data in graph.edges(data=True)
        ]
        nodes = [{**data, "id": str(node)} for node, data in graph.nodes(data=True)]
        if len({node["id"] for node in nodes}) < len(nodes):
            raise UserError("Two of the graph's nodes have the same text, such as 1 and '1'.")
        return Frames(_from_records(edges), _from_records(nodes), graph.is_directed())
    return Frames(to_frame(graph))


def to_frame(table: Any) -> pl.DataFrame:
    """A Polars or pandas DataFrame. Polars' own conversion of text would need PyArrow."""
    if isinstance(table, pl.DataFrame):
        return table
    if not hasattr(table, "reset_index"):
        raise UserError(
            f"Expected a DGL graph, a NetworkX graph or a DataFrame, not {type(table)}."
        )
    table = table.reset_index(drop=table.index.name is None)
    return pl.DataFrame(
        _series(str(name), column.astype(object).where(column.notna(), None).tolist())
        if column.to_numpy().dtype == object or column.dtype.kind not in "biuf"
        else pl.Series(str(name), column.to_numpy())
        for name, column in table.items()
    )


def _from_records(records: Sequence[Mapping[Any, Any]]) -> pl.DataFrame:
    names = dict.fromkeys(name for record in records for name in record)
    return pl.DataFrame(
        [_series(str(name), [record.get(name) for record in records]) for name in names]
    )


def _series(name: str, values: list[Any]) -> pl.Series:
    values = [
        x.tolist() if isinstance(x, np.ndarray | np.generic | torch.Tensor) else x for x in values
    ]
    known = [x for x in values if x is not None]
    if known and all(isinstance(x, list | tuple | set) for x in known):
        inner = pl.Float64 if any(isinstance(i, float) for x in known for i in x) else None
        lists = [x if x is None else list(x) for x in values]
        return pl.Series(name, lists, pl.List(inner) if inner else None, strict=False)
    if all(isinstance(x, Real) for x in known):
        return pl.Series(name, values, strict=False)
    return pl.Series(name, [x if x is None else str(x) for x in values], pl.String)


def _from_dgl(graph: dgl.DGLGraph) -> Frames:
    edges, nodes, typed = [], [], len(graph.ntypes) > 1
    for relation in graph.canonical_etypes:
        source, target = graph.edges(etype=relation)
        frame = _from_tensors({**graph.edges[relation].data, "source": source, "target": target})
        types = dict(zip(("source_type", "type", "target_type"), relation, strict=True))
        named = types if typed or len(graph.etypes) > 1 else {}
        edges.append(frame.with_columns(**{role: pl.lit(name) for role, name in named.items()}))
    for kind in graph.ntypes:
        data = {**graph.nodes[kind].data, "id": torch.arange(graph.num_nodes(kind))}
        frame = _with_labels_and_split(data)
        nodes.append(frame.with_columns(type=pl.lit(kind)) if named else frame)
    all_edges, all_nodes = (pl.concat(frames, how="diagonal_relaxed") for frames in (edges, nodes))
    return Frames(all_edges, all_nodes, directed=True)


def _with_labels_and_split(data: dict[str, torch.Tensor]) -> pl.DataFrame:
    """DGL's conventions: masks, a negative label for none, and a 0/1 matrix for several."""
    masks = {name: data.pop(name) for name in list(data) if name.endswith("_mask")}
    label = data.pop("label", data.pop("labels", None))
    frame = _from_tensors(data)
    if masks:
        parts = np.select([m.bool().numpy() for m in masks.values()], [n[:-5] for n in masks], "")
        frame = frame.with_columns(split=pl.Series(parts))
    if label is not None and label.squeeze(-1).ndim > 1:
        frame = frame.with_columns(
            label=pl.Series([np.flatnonzero(row).tolist() for row in label.numpy()])
        )
    elif label is not None:
        column = pl.Series(label.flatten().numpy())
        frame = frame.with_columns(label=column.set(column < 0, None))
    return frame


def _from_tensors(data: Mapping[str, torch.Tensor]) -> pl.DataFrame:
    """A column for each, or for each of its values. DGL's own bookkeeping starts with `_`."""
    columns: dict[str, np.ndarray] = {}
    for name, tensor in data.items():
        values = tensor.detach().cpu().numpy().reshape(len(tensor), tensor.shape[1:].numel()).T
        names = [name] if len(values) == 1 else [f"{name}[{i}]" for i in range(len(values))]
        columns |= {} if name.startswith("_") else dict(zip(names, values, strict=True))
    return pl.DataFrame(columns)

"""The layout of the TU collection (Morris et al., 2020): text files whose ids count from 1."""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
from pydantic import PositiveInt

from runner.datasets.collections import nested_folds, one_hot, undirected
from runner.datasets.dataset import EDGE, NODE, Dataset
from runner.datasets.download import Source
from runner.datasets.targets import Collection, Labels
from runner.errors import UserError
from runner.files import fingerprint

_REQUIRED = "A", "graph_indicator"
_OPTIONAL = [
    f"{of}_{what}" for of in ("graph", "node", "edge") for what in ("labels", "attributes")
]
_MOST_EDGE_LABELS = 100


def load(*, source: Source, folds: Source | None) -> Dataset:
    dataset = _read(_by_part(list(source.fetch().values()), source.folder), 1)
    assert dataset.collection
    return replace(dataset, collection=dataset.collection._replace(folds=nested_folds(folds)))


def load_folder(*, folder: str | list[str] | None, value: PositiveInt) -> Dataset:
    """`folder` may also list the files. `value` picks the graph attribute that is predicted."""
    if folder is None:
        raise UserError("dataset=tu needs a folder of text files: add dataset.folder=PATH.")
    paths = (
        Path(folder).expanduser().glob("*.txt") if isinstance(folder, str) else map(Path, folder)
    )
    parts = _by_part(sorted(paths), str(folder))
    files = {str(path): fingerprint(path) for path in parts.values()}
    return replace(_read(parts, value), files=files)


def _by_part(paths: list[Path], folder: str) -> dict[str, Path]:
    parts: dict[str, Path] = {}
    for part in *_REQUIRED, *_OPTIONAL:
        found = [
            path for path in paths if path.name.endswith(f"_{part}.txt") and path.name[0] != "."
        ]
        if len(found) > 1:
            raise UserError(f"{folder} holds two datasets: {found[0].name} and {found[1].name}.")
        if not found and part in _REQUIRED:
            raise UserError(f"{folder} has no file NAME_{part}.txt, as the TU layout requires.")
        parts |= {part: found[0]} if found else {}
    return parts


def _read(paths: Mapping[str, Path], value: int) -> Dataset:
    parts = {part: _numbers(path, whole="attributes" not in part) for part, path in paths.items()}
    ids, graph_of = np.unique(parts["graph_indicator"][:, 0], return_inverse=True)
    edges = parts["A"].T - 1
    counts = {"graph": len(ids), "node": len(graph_of), "edge": edges.shape[1]}
    for part in parts.keys() & _OPTIONAL:
        if len(parts[part]) != (count := counts[of := part.partition("_")[0]]):
            raise UserError(f"{paths[part]} has {len(parts[part]):,} rows, for {count:,} {of}s.")
    if len(edges) != 2 or edges.min() < 0 or edges.max() >= len(graph_of):
        raise UserError(f"{paths['A']}: each row must be two nodes, from 1 to {len(graph_of):,}.")
    if len(across := np.flatnonzero(graph_of[edges[0]] != graph_of[edges[1]])):
        raise UserError(f"{paths['A']}, row {across[0] + 1}: this edge joins two graphs.")

    collection = Collection(graph_of, list(map(str, ids.tolist())))
    if "graph_labels" in parts:
        collection = collection._replace(labels=_labels(parts["graph_labels"]))
    if "graph_attributes" in parts:
        if value > (width := parts["graph_attributes"].shape[1]):
            raise UserError(
                f"dataset.value={value}: {paths['graph_attributes']} has {width} columns."
            )
        collection = collection._replace(values=parts["graph_attributes"][:, value - 1])

    empty = np.empty((0, 0))
    columns = [
        pl.Series(f"label {i}", x).cast(pl.String)
        for i, x in enumerate(parts.get("node_labels", empty).T)
    ]
    columns += [
        pl.Series(f"attribute {i}", x, nan_to_null=True)
        for i, x in enumerate(parts.get("node_attributes", empty).T)
    ]
    blocks = [_edge_classes(codes, paths) for codes in parts.get("edge_labels", empty).T]
    blocks += [parts["edge_attributes"]] if "edge_attributes" in parts else []
    features = np.hstack(blocks) if blocks else None
    return Dataset(
        undirected(edges, len(graph_of), features),
        attributes={NODE: pl.DataFrame(columns)} if columns else {},
        edge_columns={}
        if features is None
        else {EDGE[1]: list(map(str, range(features.shape[1])))},
        collection=collection,
    )


def _labels(codes: np.ndarray) -> Labels:
    """Several columns are a flag for each class."""
    if codes.shape[1] == 1:
        return Labels.from_codes(codes[:, 0])
    return Labels(codes > 0, [str(1 + index) for index in range(codes.shape[1])])


def _edge_classes(codes: np.ndarray, paths: Mapping[str, Path]) -> np.ndarray:
    if len(np.unique(codes)) > _MOST_EDGE_LABELS:
        raise UserError(f"{paths['edge_labels']} has over {_MOST_EDGE_LABELS} different labels.")
    return one_hot(codes)


def _numbers(path: Path, *, whole: bool) -> np.ndarray:
    try:
        with warnings.catch_warnings(action="ignore"):  # of an empty file
            rows = np.loadtxt(
                path, np.int64 if whole else float, delimiter=",", ndmin=2, encoding="utf-8-sig"
            )
    except ValueError as error:
        raise UserError(f"{path} must hold numbers, divided by commas: {error}") from error
    if not rows.size or np.isinf(rows).any():
        raise UserError(f"{path} {'holds an infinite number' if rows.size else 'is empty'}.")
    return rows

"""Running an experiment from Python, on a graph in memory."""

import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from runner import experiment
from runner.catalogue import Catalogue
from runner.config_errors import explaining_config_errors
from runner.datasets.user.frames import to_frame, to_frames
from runner.errors import UserError
from runner.files import fingerprint
from runner.job import Job
from runner.overrides import written
from runner.records import Record
from runner.restore import Restored
from runner.store import Store
from runner.tasks.exports import embedding_keys, embedding_rows

_TEXT_COLUMNS = ("id", "source", "target", "type", "split", "time")


@dataclass(frozen=True)
class Result:
    record: Record
    folder: Path
    catalogue: Catalogue

    @property
    def val(self) -> dict[str, float]:
        return self.record.val

    @property
    def test(self) -> dict[str, float]:
        return self.record.test

    @property
    def predictions(self) -> pl.DataFrame:
        path = self.folder / "predictions.csv"
        if not path.exists():
            raise UserError(f"task={self.record.task} makes no predictions.")
        names = pl.read_csv(path, n_rows=0, glob=False).columns
        has_classes = any(name.startswith("p_") for name in names)
        text = [*_TEXT_COLUMNS, *["label", "prediction"] * (has_classes or "cluster" in names)]
        schema = {name: pl.String for name in text if name in names}
        return pl.read_csv(path, schema_overrides=schema, glob=False)

    @cached_property
    def embeddings(self) -> dict[str | tuple[str, ...], np.ndarray]:
        """By id or, with several node types, by (type, id). An edge type goes before both."""
        restored = Restored.of(self.folder, self.catalogue)
        if not (by_type := restored.embeddings):
            raise UserError(f"model={self.record.model} makes no embeddings.")
        keys = embedding_keys(restored.job.dataset, by_type)
        names = zip(*reversed(keys.values()), strict=True) if len(keys) > 1 else keys["id"]
        return dict(zip(names, embedding_rows(by_type), strict=True))


def run(
    graph: Any,
    nodes: Any = None,
    *,
    config_dir: str | Path | None = None,
    **settings: Any,
) -> Result:
    """Run an experiment on a DGL graph, a NetworkX graph, or DataFrames of edges and nodes.

    Settings are those of the command line: `model="gat"`, `train={"epochs": 50}` or
    `model={"name": "gat", "heads": 4}`. A mistake or a failed run raises `UserError`.
    """
    catalogue = Catalogue(Path(config_dir) if config_dir else None)
    catalogue.refuse_hidden_files()
    frames = to_frames(graph)
    if frames.edges.is_empty():
        raise UserError("The graph has no edges.")
    tables = {"edges": frames.edges, "nodes": frames.nodes if nodes is None else to_frame(nodes)}
    asked = dict(_dotted(settings))
    # As files, they take the one way in that `predict` can take again.
    store = Store(Path(asked.get("output_dir", "outputs")).expanduser().absolute())
    paths = {
        f"dataset.{n}": _kept(n, rows, store) for n, rows in tables.items() if rows is not None
    }
    every = {"dataset": "files", "dataset.directed": frames.directed, **paths, **asked}
    with explaining_config_errors(catalogue):
        job = Job.compose(written(every), catalogue.config_dir)
    _ = job.plan
    record = experiment.run(job)
    if record.status != "finished":
        raise UserError(record.error)
    return Result(record, store.folder(record), catalogue)


def _dotted(settings: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from (
                (key if name == "name" else f"{key}.{name}", x) for name, x in value.items()
            )
        else:
            yield key, value


def _kept(name: str, rows: pl.DataFrame, store: Store) -> Path:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{name}.parquet")
        rows.write_parquet(path)
        files = {str(path): fingerprint(path)}
        store.keep(files)
    return store.kept(files)[str(path)]

"""A run's node vectors in two dimensions."""

import io
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

_MOST_POINTS = 600
_LEAST_CHANCE = 1e-9


def projection(folder: Path, most_bytes: int) -> dict[str, Any] | None:
    """The two principal axes of a sample. A classifier's vectors are its class scores."""
    predictions = _head(folder / "predictions.csv", most_bytes)
    embeddings = _head(folder / "embeddings.csv", most_bytes)
    rows, prefix = (predictions, "p_") if embeddings.is_empty() else (embeddings, "dim_")
    names = [name for name in rows.columns if name.startswith(prefix)]
    if "id" not in rows.columns or len(names) < 2 or len(rows) < 3:
        return None
    if "type" in rows.columns:
        rows = rows.filter(pl.col("type") == rows["type"][0])  # the target type comes first
    sample = rows.sample(min(len(rows), _MOST_POINTS), seed=0)
    vectors = sample.select(pl.col(names).cast(pl.Float32)).to_numpy()
    if prefix == "p_":
        vectors = np.log(vectors.clip(min=_LEAST_CHANCE))
        vectors = vectors - vectors.mean(1, keepdims=True)
    vectors = np.nan_to_num(vectors - vectors.mean(0))
    axes = np.linalg.eigh(vectors.T @ vectors).eigenvectors[:, :-3:-1]
    return {
        "of": "class scores" if prefix == "p_" else "embeddings",
        "points": (vectors @ axes).astype(float).round(3).tolist(),
        "ids": sample["id"].to_list(),
        "groups": _groups(sample["id"], predictions),
    }


def _groups(ids: pl.Series, predictions: pl.DataFrame) -> list[str]:
    """Each node's label, or else its cluster."""
    column = next((name for name in ("label", "cluster") if name in predictions.columns), None)
    known = (
        dict(predictions.select("id", column).iter_rows()) if column and "id" in predictions else {}
    )
    return [known.get(name) or "" for name in ids]


def _head(path: Path, most_bytes: int) -> pl.DataFrame:
    try:
        with path.open("rb") as file:
            text = file.read(most_bytes)
        return pl.read_csv(io.BytesIO(text[: text.rfind(b"\n") + 1]), infer_schema=False)
    except OSError, pl.exceptions.PolarsError:
        return pl.DataFrame()  # a task may write no such file, and a user may delete it

"""Writers for what a task produces. Polars formats numbers many times faster than `csv`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, Literal

import numpy as np
import polars as pl
import torch
from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.datasets.targets import Labels
from runner.tasks.pair_scores import ANY_TYPE
from runner.tasks.task import Writer
from runner.tasks.training import Embeddings

type Columns = dict[str, Sequence[str] | np.ndarray | pl.Series]
type Format = Literal["csv", "npz", "word2vec"]

_ROWS_PER_BLOCK = 2**16  # Polars formats a much smaller block on one thread


def table(columns: Columns | pl.DataFrame) -> Writer:
    # As nulls, empty strings are written without quotes.
    return pl.DataFrame(columns).with_columns(pl.col(pl.String).replace("", None)).write_csv


def class_columns(predicted: Labels, logits: Tensor) -> Columns:
    """The prediction, and the chance of each class."""
    chances = (logits.sigmoid() if predicted.is_multi else logits.softmax(1)).numpy().T
    named = {f"p_{name}": p for name, p in zip(predicted.names, chances, strict=True)}
    return {"prediction": predicted.as_text(), **named}


def pair_columns(dataset: Dataset, ends: tuple[str, str], pairs: np.ndarray) -> Columns:
    source, target = (pl.Series(dataset.ids_of(kind)) for kind in ends)
    return {"source": source.gather(pairs[0]), "target": target.gather(pairs[1])}


def typed_rows(by_edge_type: Mapping[str, pl.DataFrame]) -> pl.DataFrame:
    """One table of pairs, with their `type` after the two ends if types are told apart."""
    return pl.concat(
        rows if name == ANY_TYPE else rows.insert_column(2, pl.lit(name).alias("type"))
        for name, rows in by_edge_type.items()
    )


def embedding_keys(dataset: Dataset, embeddings: Embeddings) -> dict[str, list[str]]:
    keys = {"id": [name for kind in embeddings for name in dataset.ids_of(kind)]}
    if len(embeddings) > 1:
        keys["type"] = [kind for kind, rows in embeddings.items() for _ in range(len(rows))]
    if next(iter(embeddings.values())).ndim == 3:
        names, nodes = list(dataset.edge_types), len(keys["id"])
        keys = {column: [x for x in cells for _ in names] for column, cells in keys.items()}
        keys["edge_type"] = names * nodes
    return keys


def embedding_rows(embeddings: Embeddings) -> np.ndarray:
    """A row for each of `embedding_keys`."""
    parts = list(embeddings.values())
    return (parts[0] if len(parts) == 1 else torch.cat(parts)).flatten(0, -2).numpy()


def embedding_files(
    dataset: Dataset, embeddings: Embeddings, formats: Sequence[Format] = ("csv",)
) -> dict[str, Writer]:
    """Rows of several node types get a `type` beside their `id`, or word2vec keys `type:id`."""
    vectors, keys = embedding_rows(embeddings), embedding_keys(dataset, embeddings)

    def csv(path: Path) -> None:
        header = [*keys, *(f"dim_{index}" for index in range(vectors.shape[1]))]
        with path.open("wb") as file:
            file.write(f"{','.join(header)}\n".encode())
            _write_rows(file, keys, vectors, ",", "necessary")

    def npz(path: Path) -> None:
        np.savez(path, allow_pickle=False, embeddings=vectors, **keys)

    def word2vec(path: Path) -> None:
        # Ids with spaces were refused before training, but an edge type's name may have some.
        joined = (":".join(reversed(key)) for key in zip(*keys.values(), strict=True))
        words = ["_".join(word.split()) for word in joined]
        with path.open("wb") as file:
            file.write(b"%d %d\n" % vectors.shape)
            _write_rows(file, {"word": words}, vectors, " ", "never")

    writers = {"csv": ("csv", csv), "npz": ("npz", npz), "word2vec": ("txt", word2vec)}
    return {f"embeddings.{suffix}": write for suffix, write in map(writers.__getitem__, formats)}


def _write_rows(
    file: BinaryIO,
    keys: Mapping[str, Sequence[str]],
    vectors: np.ndarray,
    separator: str,
    quoting: Literal["necessary", "never"],
) -> None:
    names = pl.DataFrame(keys)
    for start in range(0, len(vectors), _ROWS_PER_BLOCK):
        numbers = pl.from_numpy(vectors[start : start + _ROWS_PER_BLOCK], orient="row")
        block = names.slice(start, _ROWS_PER_BLOCK).hstack(numbers)
        block.write_csv(file, include_header=False, separator=separator, quote_style=quoting)

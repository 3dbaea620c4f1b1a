"""ACM and IMDB as the HAN paper's MATLAB files hold them: one node type, metapaths ready-made."""

import zipfile
from contextlib import ExitStack
from pathlib import Path
from typing import IO

import numpy as np
import scipy.sparse as sp
from scipy.io import loadmat

from runner.datasets.dataset import Dataset, Metapaths, build_graph
from runner.datasets.download import Source
from runner.datasets.targets import Labels, Split
from runner.files import replacing


def load(
    *, source: Source, node_type: str, relations: dict[str, str], metapaths: Metapaths
) -> Dataset:
    """`relations` gives, for each relation's name, the variable that holds its matrix."""
    ((name, path),) = source.fetch().items()

    def read(variable: str) -> sp.csr_array:
        # The matrices are stored dense: inflating IMDB's takes a second and 500 MB.
        cached = path.with_name(f"{source.sha256[name]}.{variable}.npz")
        if not cached.exists():
            with replacing(cached) as scratch:
                sp.save_npz(scratch, sp.csr_array(_read_dense(path, variable)), compressed=False)
        return sp.csr_array(sp.load_npz(cached))

    matrices = {(node_type, name, node_type): read(key) for name, key in relations.items()}
    return Dataset(
        graph=build_graph(matrices),
        target=node_type,
        features={node_type: read("feature").astype(np.float32)},
        labels=Labels.from_one_hot(read("label").toarray()),
        split=Split(*(read(f"{part}_idx").toarray()[0].astype(np.int64) for part in Split._fields)),
        metapaths=metapaths,
    )


def _read_dense(path: Path, variable: str) -> np.ndarray:
    with ExitStack() as opened:
        file: IO[bytes] = opened.enter_context(path.open("rb"))
        if path.suffix == ".zip":
            archive = opened.enter_context(zipfile.ZipFile(file))
            file = opened.enter_context(archive.open(archive.namelist()[0]))
        return np.asarray(loadmat(file, variable_names=[variable], spmatrix=False)[variable])

"""Road sensors' speeds, as T-GCN's code has them (Zhao et al., IEEE T-ITS 2020)."""

import numpy as np
import polars as pl
import scipy.sparse as sp

from runner.datasets.dataset import EDGE, NODE, Dataset, build_graph
from runner.datasets.download import Source
from runner.datasets.targets import Series


def load(*, source: Source) -> Dataset:
    """The speeds have a header of sensor ids, and the matrix of weights has none."""
    paths = {path.stem.rpartition("_")[2]: path for path in source.fetch().values()}
    speeds = pl.read_csv(paths["speed"], infer_schema=False)
    weights = np.loadtxt(paths["adj"], delimiter=",")
    np.fill_diagonal(weights, 0)
    return Dataset(
        build_graph({EDGE: sp.csr_array(weights)}, weighted=True),
        ids={NODE: speeds.columns},
        series=Series(list(map(str, range(len(speeds)))), speeds.cast(pl.Float64).to_numpy()),
    )

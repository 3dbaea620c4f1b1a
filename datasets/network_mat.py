"""Multi-label graphs in MATLAB files, as `network` and `group` matrices."""

import scipy.sparse as sp
from scipy.io import loadmat

from runner.datasets.dataset import EDGE, Dataset, build_graph
from runner.datasets.download import Source
from runner.datasets.targets import Labels


def load(*, source: Source) -> Dataset:
    (path,) = source.fetch().values()
    stored = loadmat(path, variable_names=["network", "group"], spmatrix=False)
    links, groups = sp.csr_array(stored["network"]), sp.csr_array(stored["group"]).toarray() > 0
    return Dataset(
        graph=build_graph({EDGE: links}, weighted=bool((links.data != 1).any())),
        labels=Labels(groups, [str(index) for index in range(groups.shape[1])]),
    )

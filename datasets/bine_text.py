"""The BiNE paper's bipartite graphs: lines of `u<number> i<number> value`."""

import dgl
import numpy as np
import scipy.sparse as sp

from runner.datasets.dataset import Dataset, EdgeSplit, Examples, Metapaths, both_ways, build_graph
from runner.datasets.download import Source


def load(
    *,
    source: Source,
    types: list[str],
    ratings: list[str],
    cases: list[str],
    metapaths: Metapaths,
) -> Dataset:
    """`ratings` names the training and test edges; `cases`, if any, their non-links."""
    text = {name: np.loadtxt(path, str, ndmin=2) for name, path in source.fetch().items()}
    first, second = (np.unique(np.hstack([t[:, side] for t in text.values()])) for side in (0, 1))

    def pairs(rows: np.ndarray) -> np.ndarray:
        return np.stack([np.searchsorted(first, rows[:, 0]), np.searchsorted(second, rows[:, 1])])

    def graph_of(rows: np.ndarray) -> dgl.DGLGraph:
        weights = rows[:, 2].astype(float)
        links = sp.csr_array((weights, tuple(pairs(rows))), (len(first), len(second)))
        return build_graph(both_ways(types[0], types[1], links), weighted=weighted)

    linked = [text[name] for name in ratings]
    unlinked = [text[name][text[name][:, 2] == "0"] for name in cases] or [linked[0][:0]] * 2
    weighted = bool((np.vstack(linked)[:, 2] != "1").any())
    train, test = (
        {"-".join(types): Examples(*map(pairs, part))}
        for part in zip(linked, unlinked, strict=True)
    )
    return Dataset(
        graph=graph_of(np.vstack(linked)),
        target=types[0],
        edge_split=EdgeSplit(graph_of(linked[0]), train if cases else {}, {}, test),
        ids={types[0]: first.tolist(), types[1]: second.tolist()},
        metapaths=metapaths,
    )

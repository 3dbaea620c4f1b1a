"""Signed graphs that are lines of `source, target, rating` and perhaps a time."""

import json

import dgl
import numpy as np
import polars as pl

from runner.datasets.dataset import (
    EDGE,
    NODE,
    SIGN,
    Dataset,
    EdgeSplit,
    Examples,
    Pairs,
    listed_graph,
)
from runner.datasets.download import Source


def load(*, source: Source, separator: str, directed: bool, fold: Source | None) -> Dataset:
    """Undirected, a pair has the sign of its ratings' sum, or no edge if that is 0.

    `fold` has the SiGAT authors' training edges, their test edges, and their numbering.
    """
    (path,) = source.fetch().values()
    table = pl.read_csv(path, has_header=False, separator=separator, comment_prefix="#", glob=False)
    rows = table[:, :3].to_numpy().astype(np.int64)
    ids, edges = np.unique(rows[:, :2], return_inverse=True)
    edges, ratings = edges.T, rows[:, 2].astype(float)
    if not directed:
        edges, pairs = np.unique(np.hstack([edges, edges[::-1]]), axis=1, return_inverse=True)
        ratings = np.bincount(pairs, np.tile(ratings, 2))

    def graph_of(edges: Pairs, ratings: np.ndarray) -> dgl.DGLGraph:
        kept = (ratings != 0) & (edges[0] != edges[1])
        return listed_graph(edges[:, kept], len(ids), {SIGN: np.sign(ratings[kept])})

    published = None
    if fold and directed:
        *parts, numbering = fold.fetch().values()
        theirs = json.loads(numbering.read_bytes())
        ours = np.searchsorted(ids, list(map(int, sorted(theirs, key=theirs.get))))
        train, test = (np.loadtxt(part, np.int64, ndmin=2).T for part in parts)
        tested = Examples(ours[test[:2, test[2] > 0]], ours[test[:2, test[2] < 0]])
        published = EdgeSplit(graph_of(ours[train[:2]], train[2]), {}, {}, {EDGE[1]: tested})
    return Dataset(
        graph_of(edges, ratings), edge_split=published, ids={NODE: ids.astype(str).tolist()}
    )

"""Enron's mail and UCI's messages, cut into snapshots as in the DySAT paper (Sankar et al., 2020).

Nodes are numbered as they first appear, so no address leaves the source file.
"""

import re

import numpy as np

from runner.datasets.dataset import TIME, WEIGHT, Dataset, listed_graph
from runner.datasets.download import Source

_DAY = 86_400


def enron(*, source: Source) -> Dataset:
    """Spans of 60 days. The first and last 200 days join the snapshots beside them."""
    (path,) = source.fetch().values()
    record = r'"name" : "(.+?@[^_]+)_(.+)",\s+"time" : ISODate\("([^.]+)'
    *ends, clocks = np.array(re.findall(record, path.read_text("utf-8"))).T
    times = clocks.astype("datetime64[s]").astype(np.int64)
    first, last = times.min() + 200 * _DAY, times.max() - 200 * _DAY
    return _counted(np.stack(ends, 1), times, (times.clip(first, last) - first) // (60 * _DAY))


def uci(*, source: Source) -> Dataset:
    """Spans of 10 days, without the first 5 days and the last 60."""
    (path,) = source.fetch().values()
    rows = np.loadtxt(path, np.int64, ndmin=2)
    first, last = rows[:, 2].min() + 5 * _DAY, rows[:, 2].max() - 60 * _DAY
    rows = rows[(first <= rows[:, 2]) & (rows[:, 2] <= last)]
    return _counted(rows[:, :2], rows[:, 2], (rows[:, 2] - first) // (10 * _DAY))


def _counted(ends: np.ndarray, times: np.ndarray, snapshots: np.ndarray) -> Dataset:
    """An undirected edge for each pair and snapshot, weighted by its messages."""
    order = np.argsort(times, kind="stable")
    _, firsts, nodes = np.unique(ends[order], return_index=True, return_inverse=True)
    events = np.column_stack([firsts.argsort().argsort()[nodes], snapshots[order]])
    events = np.vstack([events, events[events[:, 0] != events[:, 1]][:, [1, 0, 2]]])
    edges, counts = np.unique(events, axis=0, return_counts=True)
    graph = listed_graph(edges[:, :2].T, len(firsts), {TIME: edges[:, 2], WEIGHT: counts})
    return Dataset(graph, snapshot_starts=range(snapshots.max() + 1))

"""Drawing some of each node's in-edges, without those that a batch is asked to predict."""

from typing import NamedTuple

import dgl
import numpy as np
import torch

from runner.datasets.dataset import Pairs
from runner.models.graphs import in_edges, ranges

type Fanout = int | None  # None: every neighbour


class Barred(NamedTuple):
    """Edges to leave out. Their receivers are among the first `seeds` of each block."""

    keys: np.ndarray  # sorted
    seeds: int

    @classmethod
    def of(cls, edges: Pairs, seeds: int) -> Barred:
        return cls(np.unique(_keys(*edges)), seeds)

    @property
    def edges(self) -> Pairs:
        return np.stack([self.keys >> 32, self.keys % 2**32])


class Drawn(NamedTuple):
    counts: np.ndarray  # for each receiver
    senders: np.ndarray
    places: np.ndarray  # among the edges of the whole graph


class InEdges:
    """Of a graph whose edges are numbered in the order of their receivers."""

    def __init__(self, graph: dgl.DGLGraph, sender_type: str | None = None) -> None:
        """`sender_type` is for senders that are not among the view's own rows."""
        self.graph, self.sender_type = graph, sender_type
        self._bounds, self._senders = in_edges(graph)
        self.degrees = np.diff(self._bounds)

    def draw(self, receivers: np.ndarray, fanout: Fanout, barred: Barred | None) -> Drawn:
        counts = self.degrees[receivers]
        if fanout is None or counts.max(initial=0) <= fanout:
            places = ranges(self._bounds[receivers], counts)
            senders = self._senders[places]
        else:
            seeds = {self.graph.dsttypes[0]: torch.from_numpy(receivers).int()}
            sample = dgl.sampling.sample_neighbors(self.graph, seeds, fanout, copy_ndata=False)
            counts, senders = counts.clip(max=fanout), sample.edges()[0].numpy()
            places = sample.edata[dgl.EID].numpy()
        if barred is None or not len(barred.keys):
            return Drawn(counts, senders, places)
        owners = np.arange(barred.seeds).repeat(counts[: barred.seeds])
        keys = _keys(senders[: len(owners)], receivers[owners])
        found = np.flatnonzero(
            barred.keys.take(barred.keys.searchsorted(keys), mode="clip") == keys
        )
        counts = counts - np.bincount(owners[found], minlength=len(counts))
        return Drawn(counts, np.delete(senders, found), np.delete(places, found))


def _keys(senders: np.ndarray, receivers: np.ndarray) -> np.ndarray:
    return senders.astype(np.int64) << 32 | receivers

"""BiNE. Gao, Chen, He and Zhou, "BiNE: Bipartite Network Embedding", SIGIR 2018.

One vector for each node raises three terms in turn:

    explicit:  gamma * sum over edges of w_ij log sigmoid(u_i . v_j)
    implicit:  alpha * skip-gram over walks among the first side's nodes, and beta * the second's

Those walks are on the projections W W^T and W^T W, which are never built: a step is two steps on
the graph itself. A node starts up to `walks` of them, by its HITS score, and each step is the last
with chance `stop`. A negative is of the node's own side, and is skipped if a MinHash of their
neighbours puts the two in one bucket.

Differences from the paper:
- Edges are drawn by weight, so only the ratios of weights matter.
- The learning rate falls in a line, where the authors' code adapts it to the loss.
"""

from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Annotated

import numpy as np
import scipy.sparse as sp
import torch
from pydantic import Field, NonNegativeFloat, PositiveInt
from torch import Tensor

from runner.models.contracts import KernelFitted, Step
from runner.models.embedding.skipgram import CHUNK_TOKENS, NegativeSampling, SkipGram, input_table
from runner.models.graphs import require_edges
from runner.models.kernels.sampling import Choice, draw_seed, weighted_rows
from runner.models.kernels.targets import Targets
from runner.models.kernels.walks import END, cyclic_walks
from runner.models.kernels.windows import Partition, Windows, edge_windows, walk_windows
from runner.models.views import LinkView

_HASHES = 4
_HITS_ROUNDS = 50
_SHARE_OF_WALKS_CUT = 0.01


class BiNE(KernelFitted):
    vectors: Tensor

    def __init__(
        self,
        view: LinkView,
        *,
        dim: PositiveInt,
        walks: PositiveInt,
        stop: Annotated[float, Field(ge=0.001, lt=1)],
        window: Annotated[int, Field(ge=1, le=100_000)],
        negatives: Annotated[int, Field(ge=1, le=1000)],
        alpha: NonNegativeFloat,
        beta: NonNegativeFloat,
        gamma: NonNegativeFloat,
    ) -> None:
        super().__init__()
        require_edges(view.links.nnz)
        links, sides = view.links.astype(float), list(view.rows.values())
        table = input_table(view.nodes, dim)
        self.register_buffer("vectors", torch.from_numpy(table)[:, :dim])
        self.vectors.copy_(torch.nn.functional.normalize(torch.rand(view.nodes, dim)))

        self._walker = ProjectionWalker(links, stop)
        centrality = hits_scores(links)
        self._starts = [_starts(centrality, side, walks) for side in sides]
        self._edges, self._by_weight = links.tocoo(), Choice(links.data)
        self._window, self._weights = window, (alpha, beta, gamma)
        self._implicit = SkipGram(table, DissimilarNegatives(links, negatives, sides))
        self._explicit = SkipGram(table, NegativeSampling(links.sum(1), negatives=0), tied=True)

    def forward(self, view: LinkView) -> Tensor:
        return self.vectors

    def epoch(self, first_rate: float, last_rate: float) -> Iterator[Step]:
        (alpha, beta, gamma), edges = self._weights, self._edges
        keep = np.ones(len(self.vectors), np.float32)
        shuffled = [starts[torch.randperm(len(starts)).numpy()] for starts in self._starts]
        chunks = 1 + (edges.nnz + sum(map(len, shuffled)) * self._walker.length) // CHUNK_TOKENS
        for chunk in range(chunks):
            rate, losses = first_rate + (last_rate - first_rate) * (chunk + 0.5) / chunks, []
            for starts, weight in zip(shuffled, (alpha, beta), strict=True):
                walks = self._walker(starts[chunk::chunks])
                windows = walk_windows(walks, keep, self._window, draw_seed())
                losses.append(self._implicit.train(windows, weight * rate))
            # The matrix lists each edge in both directions.
            drawn = self._by_weight.draw(-(-edges.nnz // (2 * chunks)), draw_seed())
            windows = edge_windows(edges.row[drawn], edges.col[drawn])
            losses.append(self._explicit.train(windows, gamma * rate))
            yield Step((chunk + 1) / chunks, fmean(losses))

    def working_tables(self) -> list[np.ndarray]:
        return self._implicit.working_tables


class ProjectionWalker:
    """From i to j with chance in proportion to the sum over k of w_ik w_kj."""

    def __init__(self, links: sp.csr_array, stop: float) -> None:
        self._steps = weighted_rows(sp.vstack([links * links.sum(1), links], format="csr"))
        self._stop, self.length = stop, 2 + int(np.log(_SHARE_OF_WALKS_CUT) / np.log1p(-stop))

    def __call__(self, starts: np.ndarray) -> np.ndarray:
        """Padded with END, which also stands where a step came back to the node that it left."""
        seed = draw_seed()
        walks = cyclic_walks(self._steps, np.array([0, 2]), starts, 2 * self.length - 1, seed)
        walks = walks[:, ::2].copy()
        steps = np.random.default_rng(seed).geometric(self._stop, (len(walks), 1))
        walks[:, 1:][(np.arange(1, self.length) > steps) | (walks[:, 1:] == walks[:, :-1])] = END
        return walks


class DissimilarNegatives(NegativeSampling):
    """Two nodes share each bucket with a chance of their neighbourhoods' Jaccard similarity."""

    def __init__(self, links: sp.csr_array, negatives: int, sides: list[slice]) -> None:
        super().__init__(links.sum(1), negatives, sides)
        nodes, linked = links.shape[0], np.diff(links.indptr) > 0
        self.buckets = np.tile(nodes + np.arange(nodes, dtype=np.int32), (_HASHES, 1))
        for buckets in self.buckets:
            hashes = torch.randperm(nodes).numpy()[links.indices]
            buckets[linked] = np.minimum.reduceat(hashes, links.indptr[:-1][linked])

    def targets(self, windows: Windows, partition: Partition) -> Callable[[int], Targets]:
        sampled = super().targets(windows, partition)

        def dissimilar(part: int) -> Targets:
            positions, rows, signs = targets = sampled(part)
            tokens, signs = windows.tokens[positions, None], signs[:, : rows.shape[1]]
            for buckets in self.buckets:
                signs[(signs < 0) & (buckets[rows] == buckets[tokens])] = 0
            return targets

        return dissimilar


def hits_scores(links: sp.csr_array) -> np.ndarray:
    """Hubs on one side and authorities on the other, each up to a factor."""
    scores = np.ones(links.shape[0])
    for _ in range(_HITS_ROUNDS):
        scores = links @ scores
        scores /= scores.max()
    return scores


def _starts(scores: np.ndarray, side: slice, most: int) -> np.ndarray:
    own = scores[side]
    counts = np.ceil(most * (own - own.min()) / (np.ptp(own) or 1)).clip(min=1).astype(int)
    return np.arange(side.start, side.stop, dtype=np.int32).repeat(counts)

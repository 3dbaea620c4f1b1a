"""LINE. Tang, Qu, Wang, Zhang, Yan and Mei, "LINE: Large-scale Information Network Embedding",
WWW 2015.

For an edge i -> j drawn by weight, and negatives n drawn by degree ** 0.75, it raises

    first order:   log sigmoid(u_i . u_j) + sum over n of log sigmoid(-u_i . u_n)
    second order:  log sigmoid(u_i . c_j) + sum over n of log sigmoid(-u_i . c_n)

where c is a second table, of contexts. Each order's vectors are scaled to unit length, and
`order=both` puts them side by side. An epoch draws `samples` times as many edges as there are.

Differences from the paper:
- With both orders, each gets half of `dim`.
- Nodes of low degree are not given their neighbours' neighbours.
- A degree counts edges in and out, so that a node without out-edges can be a negative.
"""

from collections.abc import Iterator
from statistics import fmean
from typing import Annotated, Literal

import numpy as np
import torch
from pydantic import Field, PositiveInt
from torch import Tensor
from torch.nn import functional

from runner.errors import UserError
from runner.models.contracts import KernelFitted, Step
from runner.models.embedding.skipgram import CHUNK_TOKENS, NegativeSampling, SkipGram, input_table
from runner.models.graphs import require_edges
from runner.models.kernels.sampling import Choice, draw_seed
from runner.models.kernels.windows import edge_windows
from runner.models.views import LinkView

_LEAST_CHUNKS = 16  # so that the rate also falls smoothly on a small graph


class LINE(KernelFitted):
    def __init__(
        self,
        view: LinkView,
        *,
        dim: PositiveInt,
        order: Literal["first", "second", "both"],
        samples: PositiveInt,
        negatives: Annotated[int, Field(ge=1, le=1000)],
    ) -> None:
        super().__init__()
        orders = ["first", "second"] if order == "both" else [order]
        if dim % len(orders):
            raise UserError(f"model.dim={dim} must be even, as each order gets half.")
        require_edges(view.links.nnz)
        self._edges = view.links.tocoo()
        self._by_weight, self._draws = Choice(self._edges.data), samples * self._edges.nnz
        noise = NegativeSampling(view.links.sum(0) + view.links.sum(1), negatives)
        self._engines, width = [], dim // len(orders)
        for name in orders:
            table = input_table(view.links.shape[0], width)
            self.register_buffer(name, torch.from_numpy(table)[:, :width])
            self._engines.append(SkipGram(table, noise, tied=name == "first"))

    def forward(self, view: LinkView) -> Tensor:
        return torch.cat([functional.normalize(vectors) for vectors in self.buffers()], dim=1)

    def epoch(self, first_rate: float, last_rate: float) -> Iterator[Step]:
        chunks = max(_LEAST_CHUNKS, 2 * self._draws // CHUNK_TOKENS)
        for chunk in range(chunks):
            drawn = self._by_weight.draw(-(-self._draws // chunks), draw_seed())
            windows = edge_windows(np.take(self._edges.row, drawn), np.take(self._edges.col, drawn))
            rate = first_rate + (last_rate - first_rate) * (chunk + 0.5) / chunks
            losses = [engine.train(windows, rate) for engine in self._engines]
            yield Step((chunk + 1) / chunks, fmean(losses))

    def working_tables(self) -> list[np.ndarray]:
        return [table for engine in self._engines for table in engine.working_tables]

"""What the methods share that run skip-gram over random walks."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import cached_property, partial
from typing import Annotated, Literal, TypedDict

import numpy as np
import torch
from pydantic import Field, PositiveInt
from torch import Tensor

from runner.models.contracts import KernelFitted, Step
from runner.models.embedding.skipgram import (
    CHUNK_TOKENS,
    HierarchicalSoftmax,
    NegativeSampling,
    SkipGram,
    input_table,
)
from runner.models.graphs import require_edges
from runner.models.kernels.sampling import draw_seed
from runner.models.kernels.threads import shared_out
from runner.models.kernels.walks import END
from runner.models.kernels.windows import walk_windows
from runner.models.views import LinkView, MetapathLinkView

_COUNTED_TOKENS_PER_NODE = 10
_COUNTED_TOKENS = 2**20


class WalkOptions(TypedDict):
    dim: PositiveInt
    walks: PositiveInt
    walk_length: Annotated[int, Field(ge=2, le=100_000)]
    window: Annotated[int, Field(ge=1, le=100_000)]
    objective: Literal["hierarchical", "negative"]
    negatives: Annotated[int, Field(ge=1, le=1000)]
    subsample: Annotated[float, Field(ge=0, le=1)]


class WalkModel(KernelFitted):
    """An epoch draws `walks` new walks from each start, and trains on them a chunk at a time."""

    vectors: Tensor

    def __init__(
        self,
        view: LinkView | MetapathLinkView,
        options: WalkOptions,
        *,
        starts: int | None = None,
        typed_negatives: bool = False,
    ) -> None:
        """Walks begin at the first `starts` nodes, or at all."""
        super().__init__()
        require_edges(view.edges)
        self._options, self._nodes, self._starts = options, view.nodes, starts or view.nodes
        self._kinds = list(view.rows.values()) if typed_negatives else []
        self._table = input_table(self._nodes, options["dim"])
        self.register_buffer("vectors", torch.from_numpy(self._table)[:, : options["dim"]])

    @abstractmethod
    def walk(self, starts: np.ndarray, length: int, seed: int) -> np.ndarray:
        """A row of nodes from each start, padded with END. Called from several threads at once."""

    def forward(self, view: LinkView | MetapathLinkView) -> Tensor:
        return self.vectors

    def epoch(self, first_rate: float, last_rate: float) -> Iterator[Step]:
        engine, keep = self._trainer
        done, total = 0, self._options["walks"] * self._starts
        for walks in self.corpus(self._options["walks"], self._options["walk_length"]):
            rate = first_rate + (last_rate - first_rate) * (done + len(walks) / 2) / total
            windows = walk_windows(walks, keep, self._options["window"], draw_seed())
            done += len(walks)
            yield Step(done / total, engine.train(windows, rate))
        if not last_rate:
            del self._trainer  # training is over, and its second table is as large as the vectors

    def working_tables(self) -> list[np.ndarray]:
        return self._trainer[0].working_tables

    def corpus(self, passes: int, length: int) -> Iterator[np.ndarray]:
        """Chunks of walks. Each pass has one from every start, in random order."""
        chunks = min(self._starts, -(-self._starts * length // CHUNK_TOKENS))
        for _ in range(passes):
            walk = partial(self.walk, length=length, seed=draw_seed())
            for starts in np.array_split(torch.randperm(self._starts).int().numpy(), chunks):
                yield shared_out(walk, starts)

    @cached_property
    def _trainer(self) -> tuple[SkipGram, np.ndarray]:
        """The engine, and each node's chance to stay in a walk."""
        (counts, first_visits), threshold = self._visits(), self._options["subsample"]
        counts = counts.clip(min=1)  # the sample can miss a node where no walk starts
        rarity = threshold * counts.sum() / counts if threshold else np.ones(self._nodes)
        keep = (np.sqrt(rarity) + rarity).astype(np.float32)
        if self._options["objective"] == "hierarchical":
            return SkipGram(self._table, HierarchicalSoftmax(counts, first_visits)), keep
        noise = NegativeSampling(counts, self._options["negatives"], self._kinds)
        return SkipGram(self._table, noise), keep

    def _visits(self) -> tuple[np.ndarray, np.ndarray]:
        """How often walks visit each node, and when first. A sample, as no corpus is kept whole."""
        length = self._options["walk_length"]
        wanted = max(_COUNTED_TOKENS, _COUNTED_TOKENS_PER_NODE * self._nodes)
        passes = min(self._options["walks"], -(-wanted // (self._starts * length)))
        counts, firsts, seen = np.zeros(self._nodes, np.int64), np.full(self._nodes, 2**62), 0
        for walks in self.corpus(passes, length):
            tokens = walks[walks != END]
            np.add.at(counts, tokens, 1)
            np.minimum.at(firsts, tokens, seen + np.arange(len(tokens)))
            seen += len(tokens)
        return counts, firsts

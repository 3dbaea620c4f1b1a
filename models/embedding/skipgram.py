"""The skip-gram engine that every walk method shares (Mikolov et al., NeurIPS 2013).

Threads never race. The input and output rows are each divided into parts, and a chunk is trained
in rounds in which no two threads have a part in common. Nodes are dealt anew for each chunk, so
every node meets every other as a negative.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Protocol

import numpy as np
import torch

from runner.memory import require_room
from runner.models.kernels import skipgram as kernel
from runner.models.kernels.alignment import LINE, aligned
from runner.models.kernels.sampling import Choice, draw_seed
from runner.models.kernels.targets import Targets, huffman_paths, path_targets, sampled_targets
from runner.models.kernels.threads import in_threads
from runner.models.kernels.windows import Partition, Windows

CHUNK_TOKENS = 2**17
NOISE_POWER = 0.75
_MOST_THREADS = 16  # beyond this, a window has less than one input for each thread
_LEAST_NODES_PER_THREAD = 256

_Round = list[tuple[int, int]]  # each thread's input part and output part


class Outputs(Protocol):
    def targets(self, windows: Windows, partition: Partition) -> Callable[[int], Targets]:
        """Gives a part's targets. No output row is in the targets of two parts."""


class NegativeSampling:
    """Tell each token from nodes drawn by count ** 0.75. A window shares its negatives.

    `kinds` divides the nodes into consecutive ranges, and keeps a token's negatives to its own.
    """

    def __init__(self, counts: np.ndarray, negatives: int, kinds: Sequence[slice] = ()) -> None:
        self._kinds, self._negatives = kinds or [slice(0, len(counts))], negatives
        self._noises = [Choice(counts[kind] ** NOISE_POWER) for kind in self._kinds]

    def targets(self, windows: Windows, partition: Partition) -> Callable[[int], Targets]:
        predicted = windows.tokens[windows.stops - windows.starts > 1]
        stops = np.array([kind.stop for kind in self._kinds])
        counts = np.diff([0, *(np.count_nonzero(predicted < stop) for stop in stops)])
        noise = [
            noise.draw(self._negatives * count, draw_seed()) + kind.start
            for kind, noise, count in zip(self._kinds, self._noises, counts, strict=True)
        ]
        drawn = np.concatenate(noise, dtype=np.int32)
        return partial(sampled_targets, windows, drawn, stops, self._negatives, partition)


class HierarchicalSoftmax:
    """Predict each turn on the token's path through a Huffman tree of the counts.

    Counts are rounded to powers of two and ties go by first visit, so that nodes which are close in
    the graph tend to be close in the tree. Its turns are then easier to learn.
    """

    def __init__(self, counts: np.ndarray, first_visits: np.ndarray) -> None:
        rounded = np.exp2(np.log2(counts).round())
        self._paths = huffman_paths(rounded, np.lexsort([first_visits, rounded]))
        # Groups share rows only if they start at the same inner node. Line those up, root first.
        tops = self._paths.rows[:, 0]
        work = np.bincount(tops, np.repeat(counts, np.diff(self._paths.offsets)))
        self._work_before = (1 - np.cumsum(work) / work.sum())[tops] if len(tops) else work
        self._owners: dict[int, np.ndarray] = {}

    def targets(self, windows: Windows, partition: Partition) -> Callable[[int], Targets]:
        parts = partition.parts
        if parts not in self._owners:
            self._owners[parts] = (self._work_before * parts).clip(0, parts - 1).astype(np.uint8)
        return partial(path_targets, windows, self._paths, self._owners[parts])


def input_table(nodes: int, dim: int) -> np.ndarray:
    """Small random rows. The zero columns that fill the last block stay zero in training."""
    require_room(8 * nodes * dim, f"Two tables of {nodes:,} by {dim:,}", "Lower model.dim.")
    table = _zeros(nodes, dim + -dim % kernel.BLOCK)
    np.random.default_rng(draw_seed()).random(out=table, dtype=np.float32)
    table -= 0.5
    table *= 2 / dim
    table[:, dim:] = 0
    return table


def _zeros(rows: int, width: int) -> np.ndarray:
    return aligned(np.zeros(rows * width + LINE, np.float32), rows, width)


class SkipGram:
    """Trains an `input_table` in place. With `tied`, that is also the table of outputs."""

    def __init__(self, inputs: np.ndarray, outputs: Outputs, *, tied: bool = False) -> None:
        self._tables = inputs, inputs if tied else _zeros(*inputs.shape)
        self._outputs = outputs
        useful = min(_MOST_THREADS, len(inputs) // _LEAST_NODES_PER_THREAD)
        threads = max(1, min(torch.get_num_threads(), useful))
        self._rounds = (tied_rounds if tied and threads > 1 else rounds)(threads)

    @property
    def working_tables(self) -> list[np.ndarray]:
        inputs, outputs = self._tables
        return [] if outputs is inputs else [outputs]

    def train(self, windows: Windows, rate: float) -> float:
        """One pass over a chunk. Returns the mean loss of a prediction."""
        partition = Partition(1 + int(np.max(self._rounds)), draw_seed())
        targets = in_threads(self._outputs.targets(windows, partition), range(partition.parts))

        def train_block(block: tuple[int, int]) -> tuple[float, int]:
            part, output_part = block
            return kernel.train(*self._tables, windows, targets[output_part], partition, part, rate)

        loss, terms = np.sum([in_threads(train_block, blocks) for blocks in self._rounds], (0, 1))
        return float(loss / max(terms, 1))


def rounds(threads: int) -> list[_Round]:
    """A Latin square."""
    return [[(t, (t + shift) % threads) for t in range(threads)] for shift in range(threads)]


def tied_rounds(threads: int) -> list[_Round]:
    """With one table a thread needs two parts to itself: a round-robin of twice as many."""
    last = 2 * threads - 1
    matches = [
        [(r, last), *(((r + t) % last, (r - t) % last) for t in range(1, threads))]
        for r in range(last)
    ]
    returns = [[(second, first) for first, second in blocks] for blocks in matches]
    alone = [[(2 * t + odd, 2 * t + odd) for t in range(threads)] for odd in (0, 1)]
    return matches + returns + alone

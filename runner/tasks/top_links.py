"""Each node's likeliest new links, found a block of nodes at a time."""

import numpy as np
import scipy.sparse as sp
import torch
from torch import Tensor

from runner.datasets.dataset import Pairs
from runner.errors import UserError
from runner.tasks.pair_scores import PairScores

_SCORES_PER_BLOCK = 8 * 10**6  # a larger block is mapped anew each time
_GROUP = 64
_MOST_PAIRS = 10**11
_MOST_ROWS = 10**8


def require_few_enough(sources: int, targets: int, count: int, advice: str) -> None:
    count = min(count, targets)
    if sources * targets > _MOST_PAIRS or sources * count > _MOST_ROWS:
        raise UserError(
            f"The top {count:,} of {targets:,} for {sources:,} nodes is past the limit of "
            f"{_MOST_PAIRS:.0e} pairs and {_MOST_ROWS:.0e} rows.\n{advice}"
        )


def top_links(
    scores: PairScores,
    sources: np.ndarray,
    known: sp.csr_array,
    count: int,
    barred: np.ndarray | None = None,
) -> tuple[Pairs, np.ndarray, np.ndarray]:
    """For each source in turn, its best pairs that are not `known`, with their ranks and scores.

    The `barred` second nodes are no source's partner.
    """
    targets = known.shape[1]
    count = min(count, targets)
    found, step = [], max(1, _SCORES_PER_BLOCK // targets)
    for start in range(0, len(sources), step):
        block = scores.against_all(sources[start : start + step])
        block.numpy()[known[sources[start : start + step]].nonzero()] = -np.inf
        if barred is not None:
            block[:, barred] = -np.inf
        best = largest(block, count)
        places, ranks = np.nonzero((block.gather(1, best) > -torch.inf).numpy())
        found.append(np.stack([start + places, best.numpy()[places, ranks], ranks + 1]))
    places, partners, ranks = np.hstack(found)
    pairs = np.stack([sources[places], partners])
    # Scored again as a list of pairs, so that each has the very score that it gets elsewhere.
    values = scores(pairs).numpy()
    order = np.lexsort([partners, -values, places])
    return pairs[:, order], ranks, values[order]


def largest(rows: Tensor, count: int) -> Tensor:
    """`topk`'s indices. They lie in the groups with the highest peaks, which are quick to find."""
    groups = rows.shape[1] // _GROUP
    if groups < 4 * count:
        return rows.topk(count).indices
    peaks = rows[:, : groups * _GROUP].unflatten(1, (groups, _GROUP)).amax(2)
    inside = peaks.topk(count).indices[..., None] * _GROUP + torch.arange(_GROUP)
    ungrouped = torch.arange(groups * _GROUP, rows.shape[1]).expand(len(rows), -1)
    candidates = torch.cat([inside.flatten(1), ungrouped], dim=1)
    return candidates.gather(1, rows.gather(1, candidates).topk(count).indices)

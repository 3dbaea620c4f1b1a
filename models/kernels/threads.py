"""Running kernels that release the GIL side by side."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

import numpy as np
import torch


def in_threads[Result](work: Callable[..., Result], *arguments: Iterable[Any]) -> list[Result]:
    """`map`, on as many threads as the run may use. `work` may not call this in turn."""
    return list(_pool(torch.get_num_threads(), os.getpid()).map(work, *arguments))


@cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Starting threads takes longer than a small chunk. A forked process must start its own."""
    return ThreadPoolExecutor(threads)


def shared_out(work: Callable[[np.ndarray], np.ndarray], items: np.ndarray) -> np.ndarray:
    """`work(items)`, with a share of the items in each thread."""
    return np.concatenate(in_threads(work, np.array_split(items, torch.get_num_threads())))

"""Running kernels that release the GIL side by side."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
import torch

_Result = TypeVar("_Result")


def in_threads(work: Callable[..., _Result], *arguments: Iterable[Any]) -> list[_Result]:
    """`map`, on as many threads as the run may use."""
    with ThreadPoolExecutor(torch.get_num_threads()) as pool:
        return list(pool.map(work, *arguments))


def shared_out(work: Callable[[np.ndarray], np.ndarray], items: np.ndarray) -> np.ndarray:
    """`work(items)`, with a share of the items in each thread."""
    return np.concatenate(in_threads(work, np.array_split(items, torch.get_num_threads())))

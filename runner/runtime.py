"""Process-wide state that a job must set for itself, as a sweep's jobs share one process."""

import random
import sys
import threading
from functools import lru_cache
from types import TracebackType
from typing import Self

import dgl
import numba
import numpy as np
import psutil
import torch
from threadpoolctl import ThreadpoolController

from runner.errors import UserError

# torch's own choice honours OMP_NUM_THREADS and the cores that the process may use.
_DEFAULT_THREADS = torch.get_num_threads()
_SAMPLE_SECONDS = 0.02


def seed_everything(seed: int) -> None:
    torch.default_generator.manual_seed(seed)  # manual_seed saves a traceback for each absent GPU
    if torch.cuda.is_available():
        torch.cuda.manual_seed_all(seed)  # waits for CUDA to start
    _seed_others(seed)


def seed_epoch(number: int) -> None:
    """A checkpoint holds torch's generator. DGL's cannot be read, so the others start afresh."""
    _seed_others(hash((torch.initial_seed(), number)) % 2**31)


def _seed_others(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002 (for users' models that draw from the global generator)
    dgl.seed(seed)
    if torch.cuda.is_initialized():
        torch.cuda.manual_seed_all(seed)


def choose_device(name: str) -> torch.device:
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        return torch.device("cpu")
    if not torch.cuda.is_available():
        cause = "PyTorch finds no GPU" if torch.version.cuda else "this PyTorch has no CUDA"
        raise UserError(f"device={name}: {cause}. Use device=cpu.")
    if (index := int(name.partition(":")[2] or 0)) >= (count := torch.cuda.device_count()):
        raise UserError(f"device={name}: the last GPU here is cuda:{count - 1}.")
    return torch.device("cuda", index)


def use_threads(threads: int | None) -> int:
    """Set every library's thread count, to at most the number of cores, and return it."""
    count = min(threads or _DEFAULT_THREADS, int(numba.config.NUMBA_NUM_THREADS))
    numba.set_num_threads(count)
    torch.set_num_threads(count)
    thread_pools().limit(limits=count)
    return count


def thread_pools() -> ThreadpoolController:
    """Finding them takes longer than a small probe, and only an import can bring more."""
    return _thread_pools(len(sys.modules))


@lru_cache(maxsize=1)
def _thread_pools(modules: int) -> ThreadpoolController:
    return ThreadpoolController()


class PeakMemory:
    """The most resident memory seen inside the block. The system's own peak spans a whole sweep."""

    def __init__(self) -> None:
        self.megabytes = 0.0
        self._done = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __enter__(self) -> Self:
        self._watcher.start()
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._done.set()
        self._watcher.join()

    def _watch(self) -> None:
        process, last = psutil.Process(), False
        while not last:
            last = self._done.wait(_SAMPLE_SECONDS)
            self.megabytes = max(self.megabytes, round(process.memory_info().rss / 1e6, 1))

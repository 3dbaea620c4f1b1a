"""Memory-management settings for a process that exists to train."""

import ctypes
import gc
import os
import platform
from pathlib import Path

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_MEBIBYTE = 2**20


def tune_allocation() -> None:
    # At the default of 700, importing torch and W&B sets off several full collections.
    gc.set_threshold(20_000)
    if Path("/sys/kernel/mm/transparent_hugepage").exists():
        # A large tensor is always mapped anew, and huge pages take far fewer faults to fill.
        os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    if platform.libc_ver()[0] == "glibc":
        # glibc hands freed tensors back to the system, and each epoch then faults them in again.
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 32 * _MEBIBYTE)
        mallopt(_M_TRIM_THRESHOLD, 128 * _MEBIBYTE)

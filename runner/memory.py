"""How much memory a run may still take, and refusing what would take more."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import psutil

from runner.errors import IncompatibleError, UserError

if sys.platform == "linux":
    import resource  # not psutil's constants: its infinity is not that of Python 3.15

_GB = 10**9
_NOT_WORTH_ASKING = 10**8
_UNTOUCHED_PER_THREAD = 2**27  # stacks and buffers that are mapped but hardly used
_CGROUP_FILES = {"": "memory.max", "memory": "memory.limit_in_bytes"}  # versions 2 and 1


def free_bytes() -> float:
    """The least that the machine, its container, `ulimit` and RUNNER_MEMORY_GB leave."""
    used = psutil.Process().memory_info()
    room = [psutil.virtual_memory().available, min(_cgroup_limit(), _asked_limit()) - used.rss]
    if sys.platform == "linux":
        for kind, taken in (resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, used.data):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                room.append(limit - taken)
    return max(0, min(room))


def require_room(size: float, what: str, advice: str) -> None:
    if size > _NOT_WORTH_ASKING and size > (free := free_bytes()):
        raise IncompatibleError(
            f"{what} would need about {gigabytes(size)}, and {gigabytes(free)} is free.\n{advice}"
        )


def gigabytes(size: float) -> str:
    return f"{size / _GB:,.{int(size < 10 * _GB)}f} GB"


@contextmanager
def capped(threads: int) -> Iterator[None]:
    """Inside, an allocation past what was free fails, where the system would kill the process."""
    if sys.platform != "linux":
        yield
        return
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    taken = psutil.Process().memory_info().data
    cap = int(taken + free_bytes() + (2 + threads) * _UNTOUCHED_PER_THREAD)
    resource.setrlimit(
        resource.RLIMIT_DATA, (cap if soft == resource.RLIM_INFINITY else soft, hard)
    )
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_DATA, (soft, hard))


def is_out_of_memory(error: BaseException) -> bool:
    """torch and DGL each say so in their own words."""
    signs = "can't allocate memory", "out of memory", "bad_alloc"
    return isinstance(error, MemoryError) or any(sign in str(error) for sign in signs)


def _asked_limit() -> float:
    asked = os.environ.get("RUNNER_MEMORY_GB") or "inf"
    with suppress(ValueError):
        if float(asked) > 0:
            return float(asked) * _GB
    raise UserError(f"RUNNER_MEMORY_GB={asked} must be a positive number, such as 8.")


@cache
def _cgroup_limit() -> float:
    limits = [float("inf")]
    with suppress(OSError):
        for line in Path("/proc/self/cgroup").read_text().splitlines():
            _, controller, group = line.split(":", 2)
            for folder in [Path(group), *Path(group).parents] * (controller in _CGROUP_FILES):
                with suppress(OSError, ValueError):  # no such file, or "max"
                    path = Path(f"/sys/fs/cgroup/{controller}{folder}", _CGROUP_FILES[controller])
                    limits.append(int(path.read_text()))
    return min(limits)

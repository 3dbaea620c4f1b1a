"""What the jobs of one sweep build once and share: datasets, metapath graphs and views."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from operator import is_
from typing import Any

import psutil

_MOST_SLOTS = 32
_ROOMY_BYTES = 2 * 10**9  # a larger process keeps only what its current job uses


@dataclass
class _Slot:
    value: Any
    sources: Sequence[object]
    last_job: int


class _Shelf:
    def __init__(self) -> None:
        self._slots: dict[Hashable, _Slot] = {}
        self._sweep, self._job, self._is_open = "", 0, False

    @contextmanager
    def serving(self, sweep: str) -> Iterator[None]:
        """For the length of a job. Outside a sweep, whose name is then empty, nothing is kept."""
        if sweep != self._sweep:
            self._slots.clear()
        self._sweep, self._job, self._is_open = sweep, self._job + 1, bool(sweep)
        try:
            yield
        finally:
            self._is_open = False

    @contextmanager
    def closed(self) -> Iterator[None]:
        """What is built inside does not replace what is kept."""
        was_open, self._is_open = self._is_open, False
        try:
            yield
        finally:
            self._is_open = was_open

    def get[Built](
        self, name: Hashable, build: Callable[[], Built], sources: Sequence[object] = ()
    ) -> Built:
        """The value kept under this name if it came from these very objects, or else a new one."""
        if not self._is_open:
            return build()
        slot = self._slots.pop(name, None)
        if not (
            slot
            and len(slot.sources) == len(sources)
            and all(map(is_, slot.sources, sources, strict=True))
        ):
            del slot
            self._make_room()
            slot = _Slot(build(), sources, self._job)
        slot.last_job, self._slots[name] = self._job, slot
        return slot.value

    def _make_room(self) -> None:
        if len(self._slots) >= _MOST_SLOTS:
            del self._slots[next(iter(self._slots))]
        if psutil.Process().memory_info().rss > _ROOMY_BYTES:
            self._slots = {n: slot for n, slot in self._slots.items() if slot.last_job == self._job}


shelf = _Shelf()

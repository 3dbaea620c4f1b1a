"""Writing files so that no reader ever sees half of one."""

import csv
import hashlib
import secrets
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from runner.errors import UserError

SCRATCH_PREFIX = ".part-"
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def new_name() -> str:
    """Unique among processes, and in order of time."""
    return f"{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3] + f"-{secrets.token_hex(3)}"


def scratch_path(path: Path) -> Path:
    return path.with_name(f"{SCRATCH_PREFIX}{secrets.token_hex(6)}-{path.name}")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path, which becomes `path` only if the block succeeds."""
    scratch = scratch_path(path)
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as scratch:
        scratch.write_text(text, "utf-8")


def fingerprint(path: Path) -> str:
    if not path.is_file():
        raise UserError(f"There is no file {path.absolute()}.")
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_sheet(path: Path, header: Sequence[str], rows: Iterable[Mapping[str, object]]) -> None:
    """Write a CSV that is meant for spreadsheets, where text must not run as a formula."""
    with replacing(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(map(_inert, header))
        writer.writerows([_inert(row.get(column)) for column in header] for row in rows)


def _inert(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


class Paced:
    """Lets a repeated write happen no more often than keeps it to a small share of the time."""

    least_seconds = 2.0
    time_share = 0.01

    def __init__(self) -> None:
        self._due = time.monotonic() + self.least_seconds

    def __call__(self, write: Callable[[], None]) -> None:
        if (started := time.monotonic()) >= self._due:
            write()
            ended = time.monotonic()
            self._due = ended + max(self.least_seconds, (ended - started) / self.time_share)

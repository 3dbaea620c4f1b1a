"""An output folder, which any number of processes may use at once.

A run is stored as `interrupted` from its start, so that this is what a killed one reads. While it
lasts, its process holds a lock in its folder.
"""

import logging
import os
import platform
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import yaml
from filelock import FileLock, Timeout

from runner import __version__
from runner.errors import UserError
from runner.files import SCRATCH_PREFIX, fingerprint, new_name, replacing, scratch_path
from runner.job import Job
from runner.records import (
    CHECKPOINT_FILE,
    CONFIG_FILE,
    RECORD_FILE,
    Record,
    read_record,
    write_record,
)
from runner.results import Row, refuse_foreign_results, result_row, write_results

_LIBRARIES = ("torch", "dgl", "numba", "numpy", "scipy", "scikit-learn", "hydra-core", "wandb")
_VERSIONS_FILE = "versions.yaml"
_LOCK_FILE = ".running"
_log = logging.getLogger(__name__)


class _Stored(NamedTuple):
    record: Record
    row: Row


class Store:
    def __init__(self, root: Path) -> None:
        self.root, self.results = root, root / "results.csv"

    def folder(self, record: Record) -> Path:
        return self.root / "runs" / record.run_id

    def records(self) -> dict[Path, Record]:
        """By folder, oldest first. A run that is still going is left out."""
        return {Path(folder): stored.record for folder, stored in self._ended().items()}

    def finished(self, job: Job) -> Record | None:
        with self._locked():
            return next((run for run in self._alike(job) if run.status == "finished"), None)

    @contextmanager
    def running(self, job: Job) -> Iterator[Record]:
        """The record of a new run or, with `resume`, of this job's latest unfinished one."""
        refuse_foreign_results(self.results)
        record = Record.model_validate(
            {
                "run_id": new_name(),
                "seed": job.recording.seed,
                "overrides": job.overrides,
                "setting_key": job.setting_key,
                "purpose": job.origin.purpose,
                "sweep": job.origin.sweep,
                **job.names,
            }
        )
        with self._locked():
            if not (job.recording.resume and self._take_over(job, record)):
                self._make_folder(job, record)
            lock = FileLock(self.folder(record) / _LOCK_FILE)
            lock.acquire()
        try:
            yield record
        finally:
            lock.release()
            Path(lock.lock_file).unlink(missing_ok=True)
            self.rebuild_results()

    def save(self, record: Record) -> None:
        write_record(self.folder(record), record)
        if record.status in ("finished", "skipped"):
            for checkpoint in list(self.folder(record).rglob(CHECKPOINT_FILE)):
                checkpoint.unlink()

    def keep(self, files: Mapping[str, str]) -> None:
        """Copy a user's files, once for all runs, so that `predict` works after they change."""
        for path, copy in self._copies(files).items():
            if not copy.exists():
                copy.parent.mkdir(parents=True, exist_ok=True)
                with replacing(copy) as scratch:
                    shutil.copyfile(Path(path).expanduser(), scratch)
                    if fingerprint(scratch) != files[path]:
                        raise UserError(f"{path} changed while it was being read. Try again.")

    def kept(self, files: Mapping[str, str]) -> dict[str, Path]:
        """The copy of each of these files."""
        copies = self._copies(files)
        for path, copy in copies.items():
            if not _unchanged({str(copy): files[path]}):
                raise UserError(
                    f"The run's copy of {path} is missing or changed. It belongs at {copy}."
                )
        return copies

    def rebuild_results(self) -> None:
        try:
            with self._locked():
                _delete(self.root.glob(f"{SCRATCH_PREFIX}*-{self.results.name}"))
                write_results(self.results, [stored.row for stored in self._ended().values()])
        except OSError as error:
            _log.warning("%s is out of date, though no run is lost: %s", self.results, error)

    def _locked(self) -> FileLock:
        (self.root / "runs").mkdir(parents=True, exist_ok=True)
        return FileLock(self.root / ".results.lock")

    def _copies(self, files: Mapping[str, str]) -> dict[str, Path]:
        return {
            path: self.root / "data" / sha[:16] / Path(path).name for path, sha in files.items()
        }

    def _ended(self) -> dict[str, _Stored]:
        found = {}
        # Strings, as pathlib would take most of the time of a short job in a large folder.
        for folder in sorted(e.path for e in os.scandir(self.root / "runs") if e.name[0] != "."):
            try:
                status = os.stat(f"{folder}/{RECORD_FILE}")  # noqa: PTH116
            except FileNotFoundError, NotADirectoryError:
                continue
            stored = _read(folder, (status.st_ino, status.st_mtime_ns, status.st_size))
            if stored and not (stored.record.status == "interrupted" and _is_live(Path(folder))):
                found[folder] = stored
        return found

    def _alike(self, job: Job) -> Iterator[Record]:
        """Newest first, the runs with this job's settings and seed, whose files are unchanged."""
        wanted = job.setting_key, job.recording.seed
        records = (stored.record for stored in reversed(self._ended().values()))
        return (r for r in records if (r.setting_key, r.seed) == wanted and _unchanged(r.files))

    def _make_folder(self, job: Job, record: Record) -> None:
        draft = scratch_path(self.folder(record))
        try:
            draft.mkdir()
            (draft / CONFIG_FILE).write_text(_as_yaml(job.config), "utf-8")
            (draft / _VERSIONS_FILE).write_text(_versions(), "utf-8")
            write_record(draft, record)
            draft.rename(self.folder(record))
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _take_over(self, job: Job, record: Record) -> bool:
        for earlier in self._alike(job):
            versions = self.folder(earlier) / _VERSIONS_FILE
            # With other libraries, its checkpoint would not lead to the same result.
            fits = versions.is_file() and versions.read_text("utf-8") == _versions()
            if fits and earlier.status != "finished" and not _is_live(self.folder(earlier)):
                record.run_id, record.attempts = earlier.run_id, earlier.attempts + 1
                record.files, record.threads = earlier.files, earlier.threads
                _delete(self.folder(record).rglob(f"{SCRATCH_PREFIX}*"))
                self.save(record)
                return True
        return False


@lru_cache(maxsize=100_000)
def _read(folder: str, stamp: object) -> _Stored | None:
    try:
        record = read_record(Path(folder))
    except UserError as error:
        _log.warning("Left out: %s", error)
        return None
    return _Stored(record, result_row(folder, record))


def _is_live(folder: Path) -> bool:
    if not (folder / _LOCK_FILE).exists():
        return False
    try:
        with FileLock(folder / _LOCK_FILE, timeout=0):
            return False
    except Timeout, PermissionError:
        return True


@cache
def _versions() -> str:
    ours = {"graph-runner": __version__, "python": platform.python_version()}
    return _as_yaml(ours | {library: version(library) for library in _LIBRARIES})


def _as_yaml(content: object) -> str:
    return yaml.safe_dump(content, sort_keys=False, allow_unicode=True)


def _delete(paths: Iterator[Path]) -> None:
    for path in list(paths):
        path.unlink(missing_ok=True)


def _unchanged(files: Mapping[str, str]) -> bool:
    paths = {Path(path).expanduser(): digest for path, digest in files.items()}
    return all(path.is_file() and fingerprint(path) == digest for path, digest in paths.items())

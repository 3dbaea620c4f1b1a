"""Run folders, which are the source of truth, and the results.csv that is rebuilt from them."""

from __future__ import annotations

import logging
import platform
import secrets
import shlex
import shutil
from collections.abc import Mapping
from datetime import datetime
from importlib.metadata import version
from pathlib import Path
from typing import Literal

import yaml
from filelock import FileLock
from pydantic import BaseModel, ValidationError

from runner import __version__
from runner.errors import UserError
from runner.files import fingerprint, replacing, write_sheet
from runner.job import Job

Scores = dict[str, float]

CONFIG_FILE = "config.yaml"
_RECORD_FILE = "metrics.json"
_LIBRARIES = ("torch", "dgl", "numba", "numpy", "scipy", "scikit-learn", "hydra-core", "wandb")
_FIRST_COLUMNS = ("run_id", "status", "model", "dataset", "task", "seed", "overrides")
_LAST_COLUMNS = (
    "epochs",
    "train_seconds",
    "peak_memory_mb",
    "protocol",
    "training",
    "run_dir",
    "error",
)
_log = logging.getLogger(__name__)


class Record(BaseModel):
    """The outcome of one run, as its metrics.json stores it."""

    format_version: Literal[1] = 1
    run_id: str
    status: Literal["finished", "failed", "skipped", "interrupted"] = "interrupted"
    model: str
    dataset: str
    task: str
    seed: int
    overrides: list[str]
    setting_key: str
    protocol: str = ""
    training: str = ""
    notes: list[str] = []
    files: dict[str, str] = {}  # the SHA-256 of each of the user's files, by its path
    val: Scores = {}
    test: Scores = {}
    findings: dict[str, dict[str, float]] = {}
    epochs: int | None = None
    best_epoch: int | None = None
    train_seconds: float | None = None
    threads: int | None = None
    peak_memory_mb: float | None = None
    error: str = ""

    @property
    def scores(self) -> Scores:
        parts = {"val": self.val, "test": self.test}
        return {f"{part}_{name}": x for part in parts for name, x in parts[part].items()}


def read_record(folder: Path) -> Record:
    path = folder / _RECORD_FILE
    if not path.is_file():
        raise UserError(
            f"{folder} is not the folder of a run that has ended: it has no {path.name}."
        )
    try:
        return Record.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise UserError(f"{path} is damaged, or from a newer release.") from error


class Store:
    """An output folder. Any number of processes may use it at once."""

    def __init__(self, root: Path) -> None:
        self.root, self.results = root, root / "results.csv"

    def folder(self, record: Record) -> Path:
        return self.root / "runs" / record.run_id

    def begin(self, job: Job) -> Record:
        """Make the run's folder, holding its resolved config and the library versions."""
        self._refuse_foreign_results()
        record = Record.model_validate(
            {
                "run_id": f"{datetime.now():%Y%m%d-%H%M%S-%f}"[:-3] + f"-{secrets.token_hex(3)}",
                "seed": job.recording.seed,
                "overrides": job.overrides,
                "setting_key": job.setting_key,
                **job.names,
            }
        )
        self.folder(record).mkdir(parents=True)
        versions = {"graph-runner": __version__, "python": platform.python_version()}
        versions |= {library: version(library) for library in _LIBRARIES}
        for name, content in (CONFIG_FILE, job.config), ("versions.yaml", versions):
            text = yaml.safe_dump(content, sort_keys=False, allow_unicode=True)
            (self.folder(record) / name).write_text(text, "utf-8")
        return record

    def finish(self, record: Record) -> None:
        with replacing(self.folder(record) / _RECORD_FILE) as scratch:
            scratch.write_text(record.model_dump_json(indent=2) + "\n", "utf-8")
        self.rebuild_results()

    def records(self) -> dict[Path, Record]:
        """By folder, oldest first."""
        found = {}
        for path in sorted(self.root.glob(f"runs/*/{_RECORD_FILE}")):
            try:
                found[path.parent] = read_record(path.parent)
            except UserError as error:
                _log.warning("Left out: %s", error)
        return found

    def finished(self, job: Job) -> Record | None:
        """The latest finished run with this job's settings and seed, whose files are unchanged."""
        wanted = "finished", job.setting_key, job.recording.seed
        newest_first = reversed(self.records().values())
        alike = (r for r in newest_first if (r.status, r.setting_key, r.seed) == wanted)
        return next((record for record in alike if _unchanged(record.files)), None)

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

    def _copies(self, files: Mapping[str, str]) -> dict[str, Path]:
        return {
            path: self.root / "data" / sha[:16] / Path(path).name for path, sha in files.items()
        }

    def rebuild_results(self) -> None:
        with FileLock(self.root / ".results.lock"):
            records = self.records()
            scores = sorted({name for record in records.values() for name in record.scores})
            scores.sort(key=lambda name: name.startswith("test_"))
            rows = (
                dict(record)
                | record.scores
                | {"overrides": shlex.join(record.overrides), "run_dir": str(folder)}
                for folder, record in records.items()
            )
            write_sheet(self.results, [*_FIRST_COLUMNS, *scores, *_LAST_COLUMNS], rows)

    def _refuse_foreign_results(self) -> None:
        if self.results.exists():
            with self.results.open(encoding="utf-8-sig", errors="replace") as file:
                header = file.readline()
            if header and not all(column in header for column in _FIRST_COLUMNS):
                raise UserError(
                    f"{self.results} was not written by the runner, and would be overwritten.\n"
                    "Move it, or choose another output_dir."
                )


def _unchanged(files: Mapping[str, str]) -> bool:
    paths = {Path(path).expanduser(): digest for path, digest in files.items()}
    return all(path.is_file() and fingerprint(path) == digest for path, digest in paths.items())

"""What a run's folder holds."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from runner.errors import UserError
from runner.files import write_text

type Scores = dict[str, float]
type Purpose = Literal["train", "tune", "reproduce"]  # a trial of `tune` has no test scores

CHECKPOINT_FILE = "checkpoint.pt"
CONFIG_FILE = "config.yaml"
HISTORY_FILE = "history.csv"
RECORD_FILE = "metrics.json"
WEIGHTS_FILE = "weights.pt"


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
    purpose: Purpose = "train"
    sweep: str = ""
    attempts: int = 1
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
    seconds: dict[str, float] = {}  # of this attempt: loading, scoring and writing
    device: str = "cpu"
    threads: int | None = None
    peak_memory_mb: float | None = None
    error: str = ""

    @contextmanager
    def timing(self, phase: str) -> Iterator[None]:
        started = time.perf_counter()
        yield
        spent = self.seconds.get(phase, 0) + time.perf_counter() - started
        self.seconds = self.seconds | {phase: round(spent, 3)}

    @property
    def label(self) -> str:
        return f"model={self.model} dataset={self.dataset} task={self.task} seed={self.seed}"

    @property
    def scores(self) -> Scores:
        parts = {"val": self.val, "test": self.test}
        return {f"{part}_{name}": x for part in parts for name, x in parts[part].items()}


def read_record(folder: Path) -> Record:
    path = folder / RECORD_FILE
    if not path.is_file():
        raise UserError(
            f"{folder} is not the folder of a run that has ended: it has no {path.name}."
        )
    try:
        return Record.model_validate_json(path.read_bytes())
    except ValidationError as error:
        raise UserError(f"{path} is damaged, or from a newer release.") from error


def write_record(folder: Path, record: Record) -> None:
    write_text(folder / RECORD_FILE, record.model_dump_json(indent=2) + "\n")

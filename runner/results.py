"""results.csv, which is rebuilt from the run folders."""

import shlex
from collections.abc import Mapping
from pathlib import Path

from runner.errors import UserError
from runner.files import write_sheet
from runner.records import Record

_FIRST_COLUMNS = ("run_id", "status", "model", "dataset", "task", "seed", "overrides")
_LAST_COLUMNS = (
    "epochs", "train_seconds", "peak_memory_mb", "protocol", "training", "run_dir", "error",
    "purpose", "sweep",
)  # fmt: skip

Row = Mapping[str, object]


def result_row(folder: str, record: Record) -> Row:
    facts = vars(record) | {"overrides": shlex.join(record.overrides), "run_dir": folder}
    return {name: facts[name] for name in (*_FIRST_COLUMNS, *_LAST_COLUMNS)} | record.scores


def write_results(path: Path, rows: list[Row]) -> None:
    scores = sorted(set[str]().union(*rows) - {*_FIRST_COLUMNS, *_LAST_COLUMNS})
    scores.sort(key=lambda name: name.startswith("test_"))
    write_sheet(path, [*_FIRST_COLUMNS, *scores, *_LAST_COLUMNS], rows)


def refuse_foreign_results(path: Path) -> None:
    if path.exists():
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            header = file.readline()
        if header and not all(column in header for column in _FIRST_COLUMNS):
            raise UserError(
                f"{path} was not written by the runner, and would be overwritten.\n"
                "Move it, or choose another output_dir."
            )

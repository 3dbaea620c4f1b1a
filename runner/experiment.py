"""Running a job so that, however it ends, it leaves a record."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from runner.errors import IncompatibleError, UserError
from runner.job import Job
from runner.pipeline import execute
from runner.records import Record, Store
from runner.runtime import PeakMemory
from runner.tracking import WandbRun

_log = logging.getLogger(__name__)


def run(job: Job) -> Record:
    """A failure is logged and returned in the record. Only an interruption is raised."""
    store = Store(job.recording.output_path)
    label = " ".join(f"{k}={v}" for k, v in (job.names | {"seed": job.recording.seed}).items())
    if job.recording.resume and (earlier := store.finished(job)):
        _log.info("%s: already finished as %s", label, earlier.run_id)
        return earlier

    record = store.begin(job)
    folder, memory = store.folder(record), PeakMemory()
    with _logging_to(folder / "run.log"):
        _log.info("%s", label)
        tracker = None
        try:
            with memory:
                tracker = WandbRun(job, record)
                execute(job, record, store, tracker.log)
            record.status = "finished"
        except Exception as error:
            _note_failure(record, error, folder)
        finally:
            record.peak_memory_mb = memory.megabytes
            store.finish(record)
            if tracker:
                tracker.finish(record)
    return record


def _note_failure(record: Record, error: Exception, folder: Path) -> None:
    record.status = "skipped" if isinstance(error, IncompatibleError) else "failed"
    message = str(error)
    if not isinstance(error, UserError):
        _log.debug("The run failed here:", exc_info=error)
        message = f"{type(error).__name__}: {error}\nThe traceback is in {folder / 'run.log'}"
    record.error = " ".join(message.split())
    _log.error("%s", message)


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    handler = logging.FileHandler(path, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    package = logging.getLogger("runner")
    package.setLevel(logging.DEBUG)
    package.addHandler(handler)
    try:
        yield
    finally:
        package.removeHandler(handler)
        handler.close()

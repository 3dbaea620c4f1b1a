"""Running a job so that, however it ends, it leaves a record."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from runner.errors import IncompatibleError, UserError
from runner.job import Job
from runner.pipeline import Track, execute
from runner.records import Record
from runner.reuse import shelf
from runner.runtime import PeakMemory
from runner.store import Store
from runner.tracking import WandbRun

_log = logging.getLogger(__name__)


def run(
    job: Job, began: Callable[[Path], None] = lambda folder: None, watch: Track = lambda *_: None
) -> Record:
    """A failure is logged and returned in the record, unless not even that can be written.

    `began` is told the run's folder, and `watch` each epoch's numbers.
    """
    store = Store(job.recording.output_path)
    if job.recording.resume and (earlier := store.finished(job)):
        began(store.folder(earlier))
        _log.info("%s: already finished as %s", earlier.label, earlier.run_id)
        return earlier

    with store.running(job) as record, _logging_to(store.folder(record) / "run.log"):
        began(store.folder(record))
        _log.info("%s", record.label)
        memory, tracker = PeakMemory(), WandbRun(job, record)

        def track(epoch: int, values: dict[str, float]) -> None:
            tracker.log(epoch, values)
            watch(epoch, values)

        try:
            with memory, shelf.serving(job.origin.sweep):
                execute(job, record, store, track)
            record.status = "finished"
        except (Exception, SystemExit) as error:
            _note_failure(record, error, store.folder(record))
        finally:
            record.peak_memory_mb = memory.megabytes
            try:
                store.save(record)
            finally:
                tracker.finish(record)
    return record


def _note_failure(record: Record, error: BaseException, folder: Path) -> None:
    record.status = "skipped" if isinstance(error, IncompatibleError) else "failed"
    message = str(error)
    if not isinstance(error, UserError):
        _log.debug("The run failed here:", exc_info=error)
        message = f"{type(error).__name__}: {error}\nThe traceback is in {folder / 'run.log'}"
    record.error = " ".join(message.split())
    _log.error("%s", message)


class _RunLog(logging.FileHandler):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk costs a line of the log, and is reported where it costs more."""


@contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    handler = _RunLog(path, encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    package = logging.getLogger("runner")
    package.setLevel(logging.DEBUG)
    package.addHandler(handler)
    try:
        yield
    finally:
        package.removeHandler(handler)
        with suppress(OSError):
            handler.close()

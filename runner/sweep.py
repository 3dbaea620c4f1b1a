"""A sweep as its jobs and its starter share it, wherever a launcher runs those jobs.

Each job leaves the path of its run in the sweep's folder, and the starter reads those runs.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from hydra.core.utils import JobReturn
from hydra.experimental.callback import Callback
from omegaconf import DictConfig

from runner.errors import UserError
from runner.files import write_text
from runner.records import Record, read_record

_POLL_SECONDS = 0.5
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Sweep:
    folder: Path
    is_serial: bool

    def enlist(self, number: int, run: Path) -> None:
        write_text(self.folder / f"job-{number:06}", str(run))

    def runs(self) -> dict[Path, Record]:
        """By folder, in the order of the jobs."""
        return dict(filter(None, map(_listed_run, self._jobs())))

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Tell of each job that ends in another process."""
        told: set[Path] = set()
        over = threading.Event()

        def watch(last: bool = False) -> None:
            while not last:
                last = over.wait(_POLL_SECONDS)
                for job in self._jobs():
                    run = None if job in told else _listed_run(job)
                    if run and run[1].status != "interrupted":
                        told.add(job)
                        tell(run[1])

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            over.set()
            watcher.join()

    def _jobs(self) -> list[Path]:
        return sorted(self.folder.glob("job-*"))


class Announcer(Callback):
    """Only Hydra knows where a sweep's folder is. config.yaml has it call this."""

    listener: ClassVar[Callable[[Sweep], None]] = lambda sweep: None

    def on_multirun_start(self, config: DictConfig, **_: Any) -> None:
        is_serial = config.hydra.launcher._target_.endswith(".BasicLauncher")
        Announcer.listener(Sweep(Path(config.hydra.sweep.dir).absolute(), is_serial))

    def on_job_end(self, config: DictConfig, job_return: JobReturn, **_: Any) -> None:
        # Hydra would hold these for every job until the sweep ends. The run's folder has them.
        job_return.cfg = job_return.hydra_cfg = None


def tell(record: Record) -> None:
    level = logging.ERROR if record.status == "failed" else logging.INFO
    _log.log(level, "%s: %s", record.label, ": ".join(filter(None, [record.status, record.error])))


def _listed_run(job: Path) -> tuple[Path, Record] | None:
    folder = Path(job.read_text("utf-8"))
    try:
        return folder, read_record(folder)
    except UserError:
        return None  # deleted since

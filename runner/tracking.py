"""A run's copy in Weights & Biases. Nothing that goes wrong here costs a result."""

import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from runner.job import Job
from runner.records import Record

# W&B's own process competes for the cores each time it wakes, so epochs are sent in batches.
_SEND_EVERY_SECONDS = 3
_log = logging.getLogger(__name__)


class WandbRun:
    def __init__(self, job: Job, record: Record) -> None:
        self._run: Any = None
        self._unsent: dict[int, dict[str, float]] = {}
        self._last_sent = time.monotonic()
        if job.recording.wandb.mode != "disabled":
            with self._tolerating_failure():
                self._run = _start(job, record)

    def log(self, epoch: int, values: Mapping[str, float]) -> None:
        self._unsent[epoch] = dict(values)
        if time.monotonic() - self._last_sent > _SEND_EVERY_SECONDS:
            self._send()

    def finish(self, record: Record) -> None:
        self._send()
        if self._run:
            with self._tolerating_failure():
                facts = record.model_dump(
                    exclude={
                        "format_version",
                        "overrides",
                        "val",
                        "test",
                        "findings",
                        "notes",
                        "files",
                    }
                )
                self._run.summary.update(facts | record.scores | record.findings)
                self._run.finish(exit_code=int(record.status != "finished"))

    def _send(self) -> None:
        if self._run:
            with self._tolerating_failure():
                for epoch, values in self._unsent.items():
                    self._run.log(values, step=epoch)
        self._unsent, self._last_sent = {}, time.monotonic()

    @contextmanager
    def _tolerating_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._run = None
            cause = str(error).partition("\n")[0] or type(error).__name__
            _log.warning("W&B failed, so this run is recorded on disk only: %s", cause)


def _start(job: Job, record: Record) -> Any:
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    settings = job.recording.wandb
    run = wandb.init(
        mode=settings.mode,
        project=settings.project,
        entity=settings.entity,
        dir=job.recording.output_path,
        id=record.run_id,
        name=f"{record.model}-{record.dataset}-seed{record.seed}",
        group=f"{record.dataset}/{record.task}/{record.model}/{record.setting_key[:8]}",
        job_type="train",
        config=job.config | {f"{group}_name": name for group, name in job.names.items()},
        reinit="finish_previous",
        settings=wandb.Settings(
            silent=True,
            console="off",
            disable_git=True,
            # The system monitor and the metadata probe ask cloud providers about the machine.
            x_disable_stats=True,
            x_disable_meta=True,
            x_save_requirements=False,
        ),
    )
    if settings.mode == "online":
        _log.info("W&B run: %s", run.url)
    return run

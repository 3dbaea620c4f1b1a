"""A run's copy in Weights & Biases. Nothing that goes wrong here costs a result."""

import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from typing import Any

from runner.job import Job
from runner.records import Record

# W&B's own process competes for the cores each time it wakes, so epochs are sent in batches.
_SEND_EVERY_SECONDS = 3
_ROUTE_SECONDS, _START_SECONDS, _UPLOAD_SECONDS = 3, 15, 60
_LONGEST_TAG = 64
_NOT_IN_SUMMARY = {"format_version", "overrides", "val", "test", "findings", "notes", "files"}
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
                facts = record.model_dump(exclude=_NOT_IN_SUMMARY)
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
    is_online = settings.mode == "online" and _can_go_online()
    run = wandb.init(
        mode="online" if is_online else "offline",
        project=settings.project,
        entity=settings.entity,
        dir=job.recording.output_path,
        id=record.run_id + f"-{record.attempts}" * (record.attempts > 1),
        name=f"{record.model}-{record.dataset}-seed{record.seed}",
        group=f"{record.dataset}/{record.task}/{record.model}/{record.setting_key[:8]}",
        job_type=record.purpose,
        tags=[f"sweep-{record.sweep}"[:_LONGEST_TAG]] * bool(record.sweep),
        config=job.config | {f"{group}_name": name for group, name in job.names.items()},
        reinit="finish_previous",
        settings=wandb.Settings(
            silent=True,
            console="off",
            disable_git=True,
            init_timeout=_START_SECONDS,
            finish_timeout=_UPLOAD_SECONDS,
            # The system monitor and the metadata probe ask cloud providers about the machine.
            x_disable_stats=True,
            x_disable_meta=True,
            x_save_requirements=False,
        ),
    )
    if is_online:
        _log.info("W&B run: %s", run.url)
    return run


@cache
def _can_go_online() -> bool:
    """W&B itself would wait at a prompt, or retry for minutes, in every job."""
    import requests
    import wandb

    known = wandb.setup().settings
    if not (
        known.api_key or known.identity_token_file or requests.utils.get_netrc_auth(known.base_url)
    ):
        obstacle = "there is no API key (run `wandb login`)"
    else:
        try:
            requests.head(known.base_url, timeout=_ROUTE_SECONDS)
            return True
        except requests.RequestException:
            obstacle = f"there is no route to {known.base_url}"
    _log.warning("W&B runs stay offline, as %s. `wandb sync` uploads them later.", obstacle)
    return False

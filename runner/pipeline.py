"""The work of one run: load, split, build, fit, score, and write what the model produced."""

import logging
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from runner.files import replacing
from runner.job import Plan
from runner.learners import join
from runner.models.views import View, build_view
from runner.progress import reporting
from runner.records import Record
from runner.runtime import seed_everything, use_threads
from runner.tasks.task import Task
from runner.trainer import fit

_log = logging.getLogger(__name__)


def execute(
    plan: Plan, record: Record, folder: Path, track: Callable[[int, dict[str, float]], None]
) -> None:
    """Fill in `record` as the run goes, so that a failed run still says how far it got."""
    settings = plan.settings
    record.threads = use_threads(settings.threads)
    task: Task[Any] = plan.make_task(plan.load_dataset(), settings.seed)
    view = view_for(plan, task)
    record.protocol, record.notes = task.protocol, [*task.notes, *view.notes]
    for note in record.notes:
        _log.info("%s", note)

    seed_everything(settings.seed)
    started = time.perf_counter()
    model, objective, score = join(plan.make_model, task, view)
    record.training = objective.summary
    with reporting(folder / "history.csv", settings.train.epochs) as progress:

        def report(epoch: int, values: dict[str, float]) -> None:
            record.epochs = epoch
            progress.report(epoch, values)
            track(epoch, values)

        record.epochs, record.best_epoch = fit(objective, settings.train, report, progress.advance)
    record.train_seconds = round(time.perf_counter() - started, 3)
    with replacing(folder / "weights.pt") as scratch:
        torch.save(objective.state_dict(), scratch)

    with torch.no_grad():
        outcome = score()
    record.val, record.test, record.findings = outcome.val, outcome.test, model.findings()
    for name, write in outcome.files.items():
        with replacing(folder / name) as scratch:
            write(scratch)


def view_for(plan: Plan, task: Task[Any]) -> View:
    about, name = plan.declaration, plan.settings.view
    return build_view(
        task.training_data, about.reads, name, weights=about.weights, direction=about.direction
    )

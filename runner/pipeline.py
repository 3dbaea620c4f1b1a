"""The work of one run: load, split, build, fit, score, and write what the model produced."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

import torch

from runner.files import replacing, write_csv
from runner.job import Plan
from runner.models.views import build_view
from runner.progress import reporting
from runner.records import Record
from runner.runtime import seed_everything, use_threads
from runner.tasks.task import EncoderObjective, Task
from runner.trainer import fit

_log = logging.getLogger(__name__)


def execute(
    plan: Plan, record: Record, folder: Path, track: Callable[[int, dict[str, float]], None]
) -> None:
    """Fill in `record` as the run goes, so that a failed run still says how far it got."""
    settings = plan.settings
    record.threads = use_threads(settings.threads)
    task: Task[EncoderObjective] = plan.make_task(plan.load_dataset(), settings.seed)
    view = build_view(task.training_data, plan.declaration.reads, settings.view)
    record.protocol, record.notes = task.protocol, list(view.notes)
    for note in view.notes:
        _log.info("%s", note)

    seed_everything(settings.seed)
    objective = task.objective(partial(plan.make_model, view), view)
    with reporting(folder / "history.csv", settings.train.epochs) as show:

        def report(epoch: int, values: dict[str, float]) -> None:
            record.epochs = epoch
            show(epoch, values)
            track(epoch, values)

        record.epochs, record.best_epoch, seconds = fit(objective, settings.train, report)
    record.train_seconds = round(seconds, 3)
    with replacing(folder / "weights.pt") as scratch:
        torch.save(objective.state_dict(), scratch)

    with torch.no_grad():
        outcome = task.score(objective)
    record.val, record.test = outcome.val, outcome.test
    record.findings = objective.encoder.findings()
    for name, columns in outcome.tables.items():
        write_csv(folder / f"{name}.csv", list(columns), zip(*columns.values(), strict=True))

"""The work of one run: load, split, build, fit, score, and write what the model produced."""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Any

import torch

from runner.datasets.dataset import Dataset
from runner.files import replacing
from runner.job import Job, Plan
from runner.learners import Learner, join
from runner.models.views import View
from runner.models.views.build import build_view
from runner.progress import reporting
from runner.records import Record, Store
from runner.runtime import seed_everything, use_threads
from runner.tasks.task import Outcome, Task
from runner.trainer import fit

WEIGHTS_FILE = "weights.pt"
_log = logging.getLogger(__name__)


def execute(
    job: Job, record: Record, store: Store, track: Callable[[int, dict[str, float]], None]
) -> None:
    """Fill in `record` as the run goes, so that a failed run still says how far it got."""
    plan, folder = job.plan, store.folder(record)
    settings = plan.settings
    record.threads = use_threads(settings.threads)
    _note(record, job.dataset.notes)
    record.files = dict(job.dataset.files)
    store.keep(record.files)
    task: Task[Any] = plan.make_task(job.dataset, settings.seed)
    record.protocol, view = task.protocol, view_for(plan, task.training_data)

    seed_everything(settings.seed)
    started = time.perf_counter()
    learner = join(plan.make_model, task, view, settings.train.probe_each_epoch)
    _note(record, list(dict.fromkeys([*task.notes, *view.notes])))
    model, objective = learner.model, learner.objective
    record.training = objective.summary
    with reporting(folder / "history.csv", settings.train.epochs) as progress:

        def report(epoch: int, values: dict[str, float]) -> None:
            record.epochs = epoch
            progress.report(epoch, values)
            track(epoch, values)

        record.epochs, record.best_epoch = fit(objective, settings.train, report, progress.advance)
    record.train_seconds = round(time.perf_counter() - started, 3)
    with replacing(folder / WEIGHTS_FILE) as scratch:
        torch.save(objective.state_dict(), scratch)

    outcome = score_once(learner, settings.seed)
    record.val, record.test = outcome.val, outcome.test
    record.findings = {**outcome.findings, **model.findings()}
    for name, write in outcome.files.items():
        with replacing(folder / name) as scratch:
            write(scratch)


@torch.no_grad()
def score_once(learner: Learner, seed: int) -> Outcome:
    """Seeded anew, so that a probe comes out the same when the run is restored."""
    seed_everything(seed)
    return learner.score()


def _note(record: Record, notes: Sequence[str]) -> None:
    record.notes = [*record.notes, *notes]
    for note in notes:
        _log.info("%s", note)


def view_for(plan: Plan, dataset: Dataset) -> View:
    about, name = plan.declaration, plan.settings.view
    return build_view(dataset, about.reads, name, weights=about.weights, direction=about.direction)

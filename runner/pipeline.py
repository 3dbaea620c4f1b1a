"""The work of one run: load, split, build, fit, score, and write what the model produced."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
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
from runner.tasks.metrics import mean_scores
from runner.tasks.task import Outcome, Task
from runner.trainer import fit

Track = Callable[[int, dict[str, float]], None]

WEIGHTS_FILE = "weights.pt"
_log = logging.getLogger(__name__)


def execute(job: Job, record: Record, store: Store, track: Track) -> None:
    """Fill in `record` as the run goes, so that a failed run still says how far it got."""
    plan, folder = job.plan, store.folder(record)
    record.threads = use_threads(plan.settings.threads)
    _note(record, job.dataset.notes)
    record.files = dict(job.dataset.files)
    store.keep(record.files)
    task: Task[Any] = plan.make_task(job.dataset, plan.settings.seed)
    record.protocol, val, test = task.protocol, {}, {}
    for fold in task.folds():
        _log.info("%s", fold.fold)
        (folder / "folds" / fold.fold).mkdir(parents=True)
        outcome = _fit_and_score(plan, fold, record, folder / "folds" / fold.fold, lambda *_: None)
        val[fold.fold], test[fold.fold] = outcome.val, outcome.test
    outcome = _fit_and_score(plan, task, record, folder, track)
    val[task.fold], test[task.fold] = outcome.val, outcome.test

    record.val, record.test = mean_scores(val.values()), mean_scores(test.values())
    record.findings = dict(outcome.findings)
    if len(test) > 1:
        metric = next(iter(record.test))
        record.findings[f"test_{metric}_by_fold"] = {name: test[name][metric] for name in test}


def _fit_and_score(
    plan: Plan, task: Task[Any], record: Record, folder: Path, track: Track
) -> Outcome:
    settings, view = plan.settings, view_for(plan, task.training_data)
    seed_everything(settings.seed)
    started = time.perf_counter()
    learner = join(plan.make_model, task, view, settings.train.probe_each_epoch)
    _note(record, [*task.notes, *view.notes])
    record.training = learner.objective.summary
    with reporting(folder / "history.csv", settings.train.epochs) as progress:

        def report(epoch: int, values: dict[str, float]) -> None:
            record.epochs = epoch
            progress.report(epoch, values)
            track(epoch, values)

        fitted = fit(learner.objective, settings.train, report, progress.advance)
    record.epochs, record.best_epoch = fitted
    record.train_seconds = round((record.train_seconds or 0) + time.perf_counter() - started, 3)
    with replacing(folder / WEIGHTS_FILE) as scratch:
        torch.save(learner.objective.state_dict(), scratch)

    outcome = score_once(learner, settings.seed)
    for name, write in outcome.files.items():
        with replacing(folder / name) as scratch:
            write(scratch)
    return outcome._replace(findings={**outcome.findings, **learner.model.findings()})


@torch.no_grad()
def score_once(learner: Learner, seed: int) -> Outcome:
    """Seeded anew, so that a probe comes out the same when the run is restored."""
    seed_everything(seed)
    return learner.score()


def _note(record: Record, notes: Sequence[str]) -> None:
    for note in notes:
        if note not in record.notes:
            record.notes = [*record.notes, note]
            _log.info("%s", note)


def view_for(plan: Plan, dataset: Dataset) -> View:
    about, name = plan.declaration, plan.settings.view
    return build_view(dataset, about.reads, name, weights=about.weights, direction=about.direction)

"""The work of one run: load, split, build, fit, score, and write what the model produced."""

import json
import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

from runner.checkpoints import Checkpoint, save_tensors
from runner.datasets.dataset import Dataset
from runner.files import replacing, write_text
from runner.job import Job, Plan
from runner.learners import Learner, join
from runner.models.views import View
from runner.models.views.build import build_view
from runner.progress import reporting
from runner.records import CHECKPOINT_FILE, HISTORY_FILE, WEIGHTS_FILE, Record
from runner.reuse import shelf
from runner.runtime import seed_everything, use_threads
from runner.scores import leading
from runner.store import Store
from runner.tasks.metrics import mean_scores
from runner.tasks.task import Fold, Outcome, Task
from runner.trainer import Trainer

Track = Callable[[int, dict[str, float]], None]

_log = logging.getLogger(__name__)


def execute(job: Job, record: Record, store: Store, track: Track) -> None:
    """Fill in `record` as the run goes, so that a failed run still says how far it got."""
    plan, folder = job.plan, store.folder(record)
    record.threads = use_threads(plan.settings.threads or record.threads)
    _note(record, job.dataset.notes)
    record.files = dict(job.dataset.files)
    store.keep(record.files)
    task = task_for(job)
    record.protocol = task.protocol
    store.save(record)

    folds = {}
    for fold in task.folds():
        scores = folder / "folds" / fold.fold / "scores.json"
        if not scores.exists():  # else an earlier attempt finished it
            _log.info("%s", fold.fold)
            scores.parent.mkdir(parents=True, exist_ok=True)
            done = _fit_and_score(plan, fold, record, scores.parent, lambda *_: None)
            write_text(scores, json.dumps(done._asdict()))
        folds[fold.fold] = Fold(**json.loads(scores.read_bytes()))
    folds[task.fold] = _fit_and_score(plan, task, record, folder, track)

    folds = dict(task.rescored(folds))
    record.val = mean_scores(fold.val for fold in folds.values())
    record.test = mean_scores(fold.test for fold in folds.values())
    record.train_seconds = round(sum(fold.train_seconds for fold in folds.values()), 3)
    if len(folds) > 1 and record.test:
        metric = leading(record.test)
        record.findings[f"test_{metric}_by_fold"] = {n: f.test[metric] for n, f in folds.items()}


def task_for(job: Job) -> Task[Any]:
    seed, split_seed = job.plan.settings.seed, job.plan.settings.split_seed
    task: Task[Any] = job.plan.make_task(job.dataset, seed if split_seed is None else split_seed)
    if split_seed is not None and not task.has_fixed_split:
        task.protocol += f"; the split of seed {split_seed}"
    return task


def view_for(plan: Plan, dataset: Dataset) -> View:
    about, name = plan.declaration, plan.settings.view

    def build() -> View:
        options = {"weights": about.weights, "direction": about.direction}
        return build_view(dataset, about.reads, name, **options)

    slot = "view", repr(plan.settings.dataset), about.reads, name, about.weights, about.direction
    return shelf.get(slot, build, [dataset.graph, *dataset.features.values()])


@torch.no_grad()
def score_once(learner: Learner, seed: int) -> Outcome:
    """Seeded anew, so that a probe comes out the same when the run is restored."""
    seed_everything(seed)
    return learner.score()


def _fit_and_score(plan: Plan, task: Task[Any], record: Record, folder: Path, track: Track) -> Fold:
    settings, view = plan.settings, view_for(plan, task.training_data)
    seed_everything(settings.seed)
    started = time.perf_counter()
    learner = join(plan.make_model, task, view, settings.train.probe_each_epoch)
    _note(record, [*task.notes, *view.notes])
    record.training = learner.objective.summary
    trainer = Trainer(learner.objective, settings.train)
    checkpoint = Checkpoint(folder / CHECKPOINT_FILE, trainer, started)
    with reporting(folder / HISTORY_FILE, trainer.history, settings.train.epochs) as progress:
        for epoch, values in enumerate(trainer.history, start=1):
            track(epoch, values)
        for values in trainer.epochs(progress.advance):
            record.epochs = len(trainer.history)
            checkpoint.save_if_due()
            progress.report()
            track(record.epochs, values)
    record.epochs, record.best_epoch = len(trainer.history), trainer.best_epoch
    seconds = checkpoint.seconds
    if record.purpose == "tune":
        # Nothing that bears on the test data leaves a trial.
        return Fold(score_once(learner, settings.seed).val, {}, trainer.history, seconds)

    save_tensors(folder / WEIGHTS_FILE, learner.objective.state_dict())
    outcome = score_once(learner, settings.seed)
    for name, write in outcome.files.items():
        with replacing(folder / name) as scratch:
            write(scratch)
    record.findings = {**outcome.findings, **learner.model.findings()}
    return Fold(outcome.val, outcome.test, trainer.history, seconds)


def _note(record: Record, notes: Sequence[str]) -> None:
    for note in notes:
        if note not in record.notes:
            record.notes = [*record.notes, note]
            _log.info("%s", note)

"""The work of one run: load, split, build, fit, score, and write what the model produced."""

import json
import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

from runner.assembly import learner_for, task_for, view_for
from runner.checkpoints import Checkpoint, save_tensors
from runner.files import replacing, write_text
from runner.footprint import guarded, require_room_for_a_step
from runner.job import Job
from runner.learners import Learner
from runner.progress import reporting
from runner.records import CHECKPOINT_FILE, HISTORY_FILE, WEIGHTS_FILE, Record
from runner.runtime import choose_device, seed_everything, use_threads
from runner.scores import leading
from runner.settings import Settings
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
    record.seconds = {}
    with record.timing("loading"):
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
            done = _fit_and_score(job, fold, record, scores.parent, lambda *_: None)
            write_text(scores, json.dumps(done._asdict()))
        folds[fold.fold] = Fold(**json.loads(scores.read_bytes()))
    folds[task.fold] = _fit_and_score(job, task, record, folder, track)

    folds = dict(task.rescored(folds))
    record.val = mean_scores(fold.val for fold in folds.values())
    record.test = mean_scores(fold.test for fold in folds.values())
    record.train_seconds = round(sum(fold.train_seconds for fold in folds.values()), 3)
    if len(folds) > 1 and record.test:
        metric = leading(record.test)
        record.findings[f"test_{metric}_by_fold"] = {n: f.test[metric] for n, f in folds.items()}


@torch.no_grad()
def score_once(learner: Learner, seed: int) -> Outcome:
    """Seeded anew, so that a probe comes out the same when the run is restored."""
    seed_everything(seed)
    return learner.score()


def _fit_and_score(job: Job, task: Task[Any], record: Record, folder: Path, track: Track) -> Fold:
    plan, device = job.plan, choose_device(job.plan.settings.device)
    with record.timing("loading"):
        view = view_for(plan, task.training_data)
    started = time.perf_counter()
    with guarded(device, "Lower model.dim, or use a smaller graph."):
        learner = learner_for(plan, task, view, device)
    objective = learner.objective
    record.training, record.device = objective.summary, str(objective.device)
    stayed = ["This model runs on the CPU."] * (objective.device != device)
    _note(record, [*task.notes, *view.notes, *stayed])
    with guarded(objective.device, objective.advice_on_memory()):
        require_room_for_a_step(job, objective)
        return _fit(plan.settings, learner, record, folder, track, started)


def _fit(
    settings: Settings, learner: Learner, record: Record, folder: Path, track: Track, started: float
) -> Fold:
    trainer = Trainer(learner.objective, settings.train)
    checkpoint = Checkpoint(folder / CHECKPOINT_FILE, trainer, started)
    with reporting(folder / HISTORY_FILE, trainer.history, settings.train.epochs) as progress:
        for epoch, values in enumerate(trainer.history, start=1):
            track(epoch, values)
        record.epochs = len(trainer.history)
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

    with record.timing("writing"):
        weights = learner.objective.state_dict()
        save_tensors(folder / WEIGHTS_FILE, {name: x.cpu() for name, x in weights.items()})
    with record.timing("scoring"):
        outcome = score_once(learner, settings.seed)
    with record.timing("writing"):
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

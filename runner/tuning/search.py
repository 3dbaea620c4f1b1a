"""The trials of a search. Its processes share an Optuna journal."""

import logging
import math
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import optuna
from filelock import FileLock
from joblib import Parallel, delayed
from optuna.storages import JournalStorage
from optuna.storages.journal import JournalFileBackend
from optuna.trial import FrozenTrial, TrialState

from runner import experiment, terminal
from runner.errors import IncompatibleError, UserError
from runner.job import Job, Origin
from runner.records import Record
from runner.scores import direction, leading
from runner.tuning.space import Space

_REPORTS_PER_TRIAL = 10
_UNPRUNED_TRIALS = 5
_UNPRUNED_SHARE = 0.2  # of a trial's epochs
_MOST_EARLY_FAILURES = 5
_VERDICTS = {"metric", "error"}
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Search:
    folder: Path
    fixed: list[str]  # the overrides that every trial shares
    config_dir: Path | None
    space: Space
    seed: int
    prune: bool
    from_defaults: bool  # whether the first trial is of the settings as they stand

    def run(self, trials: int, jobs: int) -> list[FrozenTrial]:
        """Bring the study to this many trials, and return them. It may be new or unfinished."""
        study = self._study(0)
        for stale in study.get_trials(states=[TrialState.RUNNING]):
            study.tell(stale.number, state=TrialState.FAIL)
        ended = _ended(study)
        done = {trial.user_attrs["place"] for trial in ended}
        workers = Parallel(jobs, return_as="generator_unordered", batch_size=1)
        for trial in workers(delayed(self._try)(n) for n in range(trials) if n not in done):
            ended.append(trial)
            _log.info("Trial %d/%d: %s", len(ended), trials, _outcome(trial))
            failures = [each for each in ended if each.state == TrialState.FAIL]
            if len(failures) == len(ended) >= min(trials, _MOST_EARLY_FAILURES):
                raise UserError(f"Every trial failed: {trial.user_attrs['error']}")
        return sorted(ended, key=lambda trial: trial.user_attrs["place"])

    def _study(self, number: int) -> optuna.Study:
        """Its sampler has a seed for each trial, so that a resumed search asks the same."""
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        # Optuna's own lock outlives a killed process, and holds up the next for half a minute.
        lock: Any = FileLock(self.folder / ".journal.lock")
        journal = JournalFileBackend(str(self.folder / "study.log"), lock)
        with warnings.catch_warnings(action="ignore"):  # Optuna marks some options experimental
            sampler = optuna.samplers.TPESampler(
                seed=hash((self.seed, number)) % 2**32, multivariate=True, constant_liar=True
            )
        return optuna.create_study(
            storage=JournalStorage(journal),
            sampler=sampler,
            pruner=optuna.pruners.MedianPruner(_UNPRUNED_TRIALS),
            study_name="search",
            direction="maximize",
            load_if_exists=True,
        )

    def _try(self, number: int) -> FrozenTrial:
        study = self._study(number)
        trial = study.ask({} if number == 0 and self.from_defaults else self.space)
        trial.set_user_attr("place", number)
        origin = Origin("tune", self.folder.name)
        job = Job.compose([*self.fixed, *overrides_of(trial)], self.config_dir, origin)
        pruning = _Pruning(trial, job)
        with terminal.warnings_only():
            record = experiment.run(job, watch=pruning if self.prune else lambda *_: None)
        trial.set_user_attr("run_id", record.run_id)
        if record.status != "finished":
            trial.set_user_attr("error", record.error)
            return study.tell(trial, state=TrialState.PRUNED if pruning.struck else TrialState.FAIL)
        metric = _metric(record, job)
        trial.set_user_attr("metric", metric)
        return study.tell(trial, direction(metric) * record.val[metric])


def overrides_of(trial: optuna.Trial | FrozenTrial) -> list[str]:
    return [
        f"{key}={value:.3g}" if isinstance(value, float) else f"{key}={value}"
        for key, value in trial.params.items()
    ]


def score_of(trial: FrozenTrial) -> float | None:
    if trial.state != TrialState.COMPLETE or trial.value is None:
        return None
    return direction(trial.user_attrs["metric"]) * trial.value


class _Pruning:
    """Stops a trial whose best validation score so far is under the median of earlier ones'."""

    def __init__(self, trial: optuna.Trial, job: Job) -> None:
        self._trial, self._job, self._best, self.struck = trial, job, -math.inf, False

    def __call__(self, epoch: int, values: dict[str, float]) -> None:
        settings = self._job.plan.settings
        scores = {name[4:]: x for name, x in values.items() if name.startswith("val_")}
        if not scores:
            return
        metric = settings.metric if settings.metric in scores else leading(scores)
        self._best = max(self._best, direction(metric) * scores[metric])
        if epoch % max(1, settings.train.epochs // _REPORTS_PER_TRIAL) == 0:
            self._trial.report(self._best, epoch)
            is_midway = _UNPRUNED_SHARE <= epoch / settings.train.epochs < 1
            if is_midway and self._trial.should_prune():
                self.struck = True
                raise IncompatibleError(f"Pruned at epoch {epoch}.")


def _ended(study: optuna.Study) -> list[FrozenTrial]:
    """An interrupted trial does not count, as it is tried again."""
    return [t for t in study.trials if t.state.is_finished() and t.user_attrs.keys() & _VERDICTS]


def _metric(record: Record, job: Job) -> str:
    if not record.val:
        raise UserError(
            f"task={record.task} has no validation score here, so nothing can be tuned."
        )
    return leading(record.val, job.recording.metric)


def _outcome(trial: FrozenTrial) -> str:
    settings, score = " ".join(overrides_of(trial)) or "the defaults", score_of(trial)
    if score is None:
        return f"{settings}: {trial.user_attrs['error']}"
    return f"{settings}: val_{trial.user_attrs['metric']} {score:.4f}"

"""From the command line to a search, a file of the best settings, and their test scores."""

import hashlib
import shlex
from collections.abc import Sequence
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout
from hydra.core.override_parser.types import Override
from joblib import Parallel, delayed
from optuna.trial import FrozenTrial
from pydantic import NonNegativeInt, PositiveInt

from runner import experiment, terminal
from runner.assembly import task_for
from runner.catalogue import GROUPS, Catalogue, Table
from runner.display import print_sweep, print_table
from runner.errors import UnknownSettingError, UserError, suggest
from runner.files import new_name, write_sheet, write_text
from runner.job import Job, Origin
from runner.overrides import flattened, key_of, parse, value_of
from runner.records import Record
from runner.settings import RecordSettings, Section, check
from runner.store import Store
from runner.sweep import tell
from runner.tuning.search import Search, overrides_of, score_of
from runner.tuning.space import Space, default_space, read_space, to_space

_SHOWN_TRIALS = 5


class Request(Section):
    trials: PositiveInt = 30
    jobs: PositiveInt = 1
    seeds: NonNegativeInt = 5  # new ones, for the test scores
    prune: bool = True
    space: str | None = None


def tune(arguments: Sequence[str], catalogue: Catalogue) -> bool:
    asked = parse(arguments)
    own = [each for each in asked if each.key_or_group in Request.model_fields]
    request = check(Request, {each.key_or_group: value_of(each) for each in own})
    searched = [each for each in asked if each not in own and each.is_sweep_override()]
    fixed = [str(each.input_line) for each in asked if each not in own + searched]
    base = Job.compose(fixed, catalogue.config_dir)
    task = task_for(base)
    fixed += [word for word in task.single_split if key_of(word) not in map(key_of, fixed)]
    space = _space(request, searched, base, catalogue)
    if not task.has_fixed_split and base.plan.settings.split_seed is None:
        # Another seed's test set would hold some of the validation data that chose the settings.
        fixed.append(f"split_seed={base.recording.seed}")

    folder = _folder(base, space)
    is_ours, seed = not (searched or request.space), base.recording.seed
    search = Search(folder, fixed, catalogue.config_dir, space, seed, request.prune, is_ours)
    try:
        with FileLock(folder / ".running", timeout=0):
            trials = search.run(request.trials, request.jobs)
    except Timeout as error:
        raise UserError(f"Another process is searching in {folder}. Use jobs=N.") from error

    best = _publish(trials, folder)
    winning = [*fixed, *overrides_of(best)]
    _write_settings(folder / "best.yaml", Job.compose(winning, catalogue.config_dir))
    records = _score(winning, search, request)
    if records:
        print_sweep(records, [Store(base.recording.output_path)])
    folders = ["--config-dir", str(catalogue.config_dir)] * bool(catalogue.config_dir)
    print(f"Trials:  {folder / 'trials.csv'}")
    again = shlex.join([*folders, "--settings", str(folder / "best.yaml")])
    print(f"Run it:  python -m runner {again}")
    return all(record.status == "finished" for record in records)


def _space(request: Request, searched: list[Override], base: Job, catalogue: Catalogue) -> Space:
    space = read_space(Path(request.space).expanduser()) if request.space else {}
    space = (space | to_space(searched)) or default_space(base, catalogue)
    pinned = set(map(key_of, base.overrides))
    if not (space := {key: values for key, values in space.items() if key not in pinned}):
        raise UserError("Every setting of the space is fixed, so there is nothing to search.")
    known = flattened(base.config)
    if unknown := sorted(space.keys() - known.keys()):
        raise UnknownSettingError(unknown[0], suggest(unknown[0], known))
    return space


def _folder(base: Job, space: Space) -> Path:
    """A new one or, with `resume`, the latest of the same search."""
    identity = (
        base.setting_key,
        base.recording.seed,
        base.recording.metric,
        base.dataset.files,
        space,
    )
    key = hashlib.sha256(repr(identity).encode()).hexdigest()[:8]
    parent = base.recording.output_path / "tuning"
    earlier = sorted(parent.glob(f"*-{key}")) if base.recording.resume else []
    folder = earlier[-1] if earlier else parent / f"{new_name()}-{key}"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _publish(trials: Sequence[FrozenTrial], folder: Path) -> FrozenTrial:
    """Write and show the trials, and return the best: of equals, the first."""
    scored = [trial for trial in trials if score_of(trial) is not None]
    if not scored:
        raise UserError(f"No trial finished: {trials[-1].user_attrs['error']}")
    scored.sort(key=lambda trial: -(trial.value or 0))
    metric = f"val_{scored[0].user_attrs['metric']}"
    rows = [
        {"trial": number, "state": trial.state.name.lower(), metric: score_of(trial)}
        | {"overrides": shlex.join(overrides_of(trial)), **trial.user_attrs}
        for number, trial in enumerate(trials, start=1)
    ]
    write_sheet(
        folder / "trials.csv", ["trial", "state", metric, "overrides", "run_id", "error"], rows
    )
    shown = [
        [f"{score_of(trial):.4f}", " ".join(overrides_of(trial)) or "the defaults"]
        for trial in scored[:_SHOWN_TRIALS]
    ]
    print_table(Table(f"The best of {len(trials)} trials", [metric, "settings"], shown))
    return scored[0]


def _write_settings(path: Path, job: Job) -> None:
    settings: dict[str, Any] = dict(job.names)
    for override in parse(job.overrides):
        key = override.key_or_group
        if override.is_delete():
            settings[str(override.input_line)] = None
        elif key.partition(".")[0] not in RecordSettings.model_fields and key not in GROUPS:
            settings[override.get_key_element()] = reduce(getitem, key.split("."), job.config)
    write_text(path, yaml.safe_dump(settings, sort_keys=False, allow_unicode=True))


def _score(winning: Sequence[str], search: Search, request: Request) -> list[Record]:
    seeds = range(search.seed + 1, search.seed + 1 + request.seeds)
    work = (delayed(_run)([*winning, f"seed={seed}"], search) for seed in seeds)
    records = []
    for record in Parallel(request.jobs, return_as="generator", batch_size=1)(work):
        tell(record)
        records.append(record)
    return records


def _run(overrides: Sequence[str], search: Search) -> Record:
    with terminal.warnings_only():
        origin = Origin("train", search.folder.name)
        return experiment.run(Job.compose(overrides, search.config_dir, origin))

"""Finding runs, and telling which of them may be compared."""

import json
import logging
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from runner.catalogue import read_yaml
from runner.errors import UserError, suggest
from runner.overrides import flattened, for_hydra
from runner.records import CONFIG_FILE, RECORD_FILE, Record, read_record
from runner.settings import RecordSettings, without_unused

# A model's tuned file may set these. They prepare its inputs, and leave what is scored alone.
_PREPARATION = ("dataset.normalize", "dataset.metapaths", "dataset.large_metapaths")
_IMMATERIAL = (*RecordSettings.model_fields, "threads", "device", "split_seed")
_RECORD_FILTERS = ("model", "dataset", "task", "seed", "sweep", "purpose", "status")
_log = logging.getLogger(__name__)


class Problem(NamedTuple):
    """Runs with the same one, and the same seed, were scored on the same split of the same data."""

    task: str
    dataset: str
    data: str
    protocol: str


class Config:
    """A run's settings, by the keys of the command line."""

    def __init__(self, config: Mapping[str, Any]) -> None:
        flat = flattened(without_unused(config))
        self.values = {key: x for key, x in flat.items() if "about" not in key.split(".")[:2]}

    def section(self, name: str) -> dict[str, Any]:
        return {key: x for key, x in self.values.items() if key.startswith(f"{name}.")}

    @cached_property
    def data(self) -> dict[str, Any]:
        return {k: x for k, x in self.section("dataset").items() if not k.startswith(_PREPARATION)}

    @cached_property
    def setting(self) -> dict[str, Any]:
        """What the model's user chose."""
        keys = (key for key in self.values if key.partition(".")[0] not in _IMMATERIAL)
        return {key: self.values[key] for key in keys if key not in self.data}

    @cached_property
    def setting_key(self) -> str:
        return canonical(self.setting)

    @cached_property
    def recipe(self) -> str:
        return canonical([self.data, self.section("task"), self.values.get("split_seed")])


@dataclass(frozen=True, eq=False)
class Run:
    folder: Path
    record: Record
    config: Config

    @cached_property
    def data(self) -> dict[str, Any]:
        """With a user's files named by their contents."""

        def named(value: Any) -> Any:
            if isinstance(value, list):
                return list(map(named, value))
            if isinstance(value, dict):
                return {key: named(item) for key, item in value.items()}
            return self.record.files.get(value, value) if isinstance(value, str) else value

        return named(self.config.data)


def canonical(value: object) -> str:
    return json.dumps(value, sort_keys=True, default=str)


def read_runs(top: Path) -> list[Run]:
    """Oldest first, from any depth under this folder."""
    configs: dict[str, Config] = {}
    runs = []
    for folder in _run_folders(top):
        try:
            record = read_record(folder)
            if record.setting_key not in configs:
                configs[record.setting_key] = Config(read_yaml(folder / CONFIG_FILE))
        except UserError as error:
            _log.warning("Left out: %s", error)
            continue
        runs.append(Run(folder, record, configs[record.setting_key]))
    return sorted(runs, key=lambda run: run.record.run_id)


def _run_folders(top: Path) -> Iterator[Path]:
    for folder, children, files in os.walk(top):
        is_run = RECORD_FILE in files and CONFIG_FILE in files
        children[:] = [
            name for name in children if not is_run and name[0] != "." and name != "wandb"
        ]
        if is_run:
            yield Path(folder)


def filtered(runs: Sequence[Run], filters: Mapping[str, Sequence[Any]]) -> list[Run]:
    """A filter on a setting leaves alone the runs whose model lacks it."""
    known = {*_RECORD_FILTERS}.union(*(config.values for config in {run.config for run in runs}))
    for key, wanted in filters.items():
        if key not in known:
            raise UserError(f"No run has a setting {key}. {suggest(key, known)}")
        having = {
            run: _value(run, key)
            for run in runs
            if key in _RECORD_FILTERS or key in run.config.values
        }
        for value in wanted:
            if not any(_matches(found, value) for found in having.values()):
                hint = suggest(
                    str(value), {for_hydra(found).strip("'") for found in having.values()}
                )
                raise UserError(f"No run has {key}={value}. {hint}")
        runs = [r for r in runs if r not in having or any(_matches(having[r], x) for x in wanted)]
    return list(runs)


def _value(run: Run, key: str) -> Any:
    return getattr(run.record, key) if key in _RECORD_FILTERS else run.config.values[key]


def _matches(found: Any, wanted: Any) -> bool:
    return found in (wanted, str(wanted))


def by_problem(runs: Sequence[Run]) -> dict[Problem, list[Run]]:
    """A run that failed before it had a split goes with the latest that was asked for the same."""

    def own(run: Run) -> Problem:
        data = canonical([run.data, sorted(run.record.files.values())])  # a folder names no file
        return Problem(run.record.task, run.record.dataset, data, run.record.protocol)

    asked = {run.config.recipe: own(run) for run in runs if run.record.protocol}
    groups: dict[Problem, list[Run]] = {}
    for run in runs:
        problem = own(run) if run.record.protocol else asked.get(run.config.recipe, own(run))
        groups.setdefault(problem, []).append(run)
    return dict(sorted(groups.items()))


def differences(each: Sequence[Mapping[str, Any]]) -> list[str]:
    """The keys whose values are not the same in all that have them."""
    keys = dict.fromkeys(key for settings in each for key in settings)
    return [key for key in keys if len({canonical(s[key]) for s in each if key in s}) > 1]

"""`python -m runner key=value ...`: Hydra composes one job or a sweep, and each job is run."""

import argparse
import logging
import math
import os
import re
import sys
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

from runner import terminal
from runner.catalogue import GROUPS, Catalogue
from runner.display import print_run, print_sweep
from runner.errors import UserError
from runner.job import HYDRA_VERSION_BASE, Job, Origin, loosened
from runner.overrides import choices, is_override, parse
from runner.records import Record
from runner.scores import leading
from runner.store import Store
from runner.sweep import Announcer, Sweep

_SWEEP_FLAGS = ("-m", "--multirun")
_OPTION_SETTING = re.compile(r"((?:model|dataset)\.[^=]+)=(.+)", re.DOTALL)
_log = logging.getLogger(__name__)


@dataclass
class _JobRunner:
    """What Hydra calls for each job. A launcher may send a copy to another process."""

    origin: Origin
    catalogue: Catalogue
    sweep: Sweep | None = None
    working_folder: Path = field(default_factory=Path.cwd)
    runs: dict[Path, Record] = field(default_factory=dict)
    errors: list[Exception] = field(default_factory=list)

    def __call__(self, config: DictConfig) -> float:
        """The validation score, for a sweeper to steer by; NaN if there is none."""
        if self.sweep and not self.sweep.is_serial:
            with terminal.warnings_only():
                return self._run(config)
        try:
            return self._run(config)
        except Exception as error:
            if self.sweep:
                _log.error("Job %s: %s", HydraConfig.get().job.num, error)
            self.errors.append(error)  # raised later, or Hydra adds a line of its own
            return math.nan

    def _run(self, config: DictConfig) -> float:
        os.chdir(self.working_folder)  # a cluster's worker starts elsewhere
        about = HydraConfig.get()
        job = Job.from_hydra(config, about, self.catalogue.config_dir, self.origin)
        if not self.sweep:
            _ = job.plan  # a mistyped command should leave no run behind

        from runner.experiment import run

        if self.sweep:
            record = run(job, partial(self.sweep.enlist, about.job.num))
        else:
            record = run(job)
            self.runs[Store(job.recording.output_path).folder(record)] = record
        return record.val[leading(record.val, job.recording.metric)] if record.val else math.nan


def launch(arguments: Sequence[str], catalogue: Catalogue) -> bool:
    """Returns whether all went well. In a sweep, a skipped job is not a failure."""
    runner = _JobRunner(Origin(uneven_keys=_uneven_keys(arguments, catalogue)), catalogue)
    run_jobs = hydra.main("conf", "config", HYDRA_VERSION_BASE)(runner)

    def begin_sweep(sweep: Sweep) -> None:
        runner.sweep, runner.origin = sweep, runner.origin._replace(sweep=sweep.folder.name)
        watching.enter_context(nullcontext() if sweep.is_serial else sweep.watched())

    # Hydra reads sys.argv, and prints its own errors unless it is told to raise them.
    folders = [f"--config-dir={catalogue.config_dir}"] if catalogue.config_dir else []
    sys.argv[1:] = _for_hydra([*folders, *arguments], runner.origin)
    os.environ["HYDRA_FULL_ERROR"] = "1"
    # Hydra 1.3 has a help text that is no string, which argparse would refuse.
    argparse.ArgumentParser._check_help = lambda *_: None  # type: ignore[attr-defined]
    Announcer.listener = begin_sweep
    try:
        with ExitStack() as watching:
            run_jobs()
    except UserError, OSError, HydraException, OmegaConfBaseException:
        raise
    except Exception as error:
        if runner.sweep is None or runner.sweep.is_serial:
            raise
        cause = " ".join(str(error).split())[:300]
        raise UserError(
            f"The launcher stopped with {type(error).__name__}: {cause}\n"
            "Finished runs are kept. Add resume=true to go on from here."
        ) from error
    finally:
        runs = _conclude(runner)
    if runner.errors:
        raise runner.errors[0]
    statuses = {record.status for record in runs.values()}
    return statuses <= {"finished", "skipped"} and statuses != {"skipped"}


def _conclude(runner: _JobRunner) -> dict[Path, Record]:
    runs = runner.sweep.runs() if runner.sweep else runner.runs
    stores = [Store(root) for root in dict.fromkeys(folder.parent.parent for folder in runs)]
    for store in stores:
        store.rebuild_results()  # a killed job could not, and a resumed one had no need
    if runner.sweep and runs:
        print_sweep(list(runs.values()), stores)
    elif runs:
        print_run(next(iter(runs.values())), stores[0])
    return runs


def _uneven_keys(arguments: Sequence[str], catalogue: Catalogue) -> frozenset[str]:
    """Such as `model.heads`, in a sweep over gcn and gat."""
    asked = {each.key_or_group: each for each in parse(list(filter(is_override, arguments)))}
    uneven = set()
    for group in asked.keys() & GROUPS:
        if asked[group].is_sweep_override():
            options = catalogue.options(group)
            keys = [set(options.get(str(name), ())) for name in choices(asked[group])]
            uneven |= {f"{group}.{key}" for key in set.union(*keys) - set.intersection(*keys)}
    return frozenset(uneven & asked.keys())


def _for_hydra(arguments: Sequence[str], origin: Origin) -> list[str]:
    """Hydra's parser wants the flags on one side of the settings."""
    rest = [loosened(word, origin) for word in arguments if word not in _SWEEP_FLAGS]
    rest.sort(key=is_override)
    return rest if len(rest) == len(arguments) else ["-m", *map(_left_to_the_jobs, rest)]


def _left_to_the_jobs(word: str) -> str:
    """Hydra tries a sweep's fixed settings on the default model and dataset, which may not
    have them. It leaves alone a sweep over one value."""
    setting = _OPTION_SETTING.fullmatch(word)
    if setting and not parse([word])[0].is_sweep_override():
        return f"{setting[1]}=choice({setting[2]})"
    return word

"""`python -m runner key=value ...`: Hydra composes one job or a sweep, and each job is run."""

import os
import re
import sys
from collections.abc import Sequence

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.types import RunMode
from omegaconf import DictConfig

from runner.display import print_table, run_tables, sweep_table
from runner.job import HYDRA_VERSION_BASE, Job, for_any_task
from runner.records import Record, Store

_SWEEP_FLAGS = ("-m", "--multirun")
_OPTION_SETTING = re.compile(r"((?:model|dataset)\.[^=]+)=(.+)", re.DOTALL)


def launch(arguments: Sequence[str]) -> bool:
    """Returns whether all went well. In a sweep, a skipped job is not a failure."""
    records: list[Record] = []
    stores: list[Store] = []
    errors: list[Exception] = []
    sweeping = False

    def run_job(config: DictConfig) -> None:
        nonlocal sweeping
        sweeping = HydraConfig.get().mode == RunMode.MULTIRUN
        job = Job.from_hydra(config, HydraConfig.get())
        if not sweeping:
            _ = job.plan  # a mistyped command should leave no run behind

        from runner.experiment import run

        records.append(run(job))
        stores.append(Store(job.recording.output_path))

    @hydra.main(config_path="conf", config_name="config", version_base=HYDRA_VERSION_BASE)
    def run_jobs(config: DictConfig) -> None:
        try:
            run_job(config)
        except Exception as error:
            errors.append(error)  # raised later, or Hydra adds a line of its own

    # Hydra reads sys.argv, and prints its own errors unless it is told to raise them.
    sys.argv[1:] = _for_hydra(arguments)
    os.environ["HYDRA_FULL_ERROR"] = "1"
    try:
        run_jobs()
    finally:
        if sweeping and records:
            print_table(sweep_table(records))
            print(f"\nResults: {stores[-1].results}")
        elif records and records[0].status == "finished":
            for table in run_tables(records[0]):
                print_table(table)
            folder = stores[0].folder(records[0])
            print(f"\nRun folder: {folder}")
            print(f"            {', '.join(sorted(path.name for path in folder.iterdir()))}")
            print(f"Results:    {stores[0].results}")
    if errors:
        raise errors[0]
    statuses = {record.status for record in records}
    return "failed" not in statuses and statuses != {"skipped"}


def _for_hydra(arguments: Sequence[str]) -> list[str]:
    """Hydra's parser wants the flags on one side of the settings."""
    rest = [for_any_task(word) for word in arguments if word not in _SWEEP_FLAGS]
    rest.sort(key=lambda word: not word.startswith("-") and ("=" in word or word.startswith("~")))
    return rest if len(rest) == len(arguments) else ["-m", *map(_left_to_the_jobs, rest)]


def _left_to_the_jobs(word: str) -> str:
    """Hydra tries a sweep's fixed settings on the default model and dataset, which may not
    have them. It leaves alone a sweep over one value."""
    setting = _OPTION_SETTING.fullmatch(word)
    if setting and not OverridesParser.create().parse_override(word).is_sweep_override():
        return f"{setting[1]}=choice({setting[2]})"
    return word

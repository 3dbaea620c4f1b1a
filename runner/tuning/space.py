"""A search space. It is written in Hydra's syntax for sweeps, in a file or on the command line."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from hydra.core.override_parser.types import IntervalSweep, Override, RangeSweep
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)

from runner.catalogue import Catalogue, read_yaml
from runner.errors import UserError
from runner.job import Job
from runner.models.contracts import KernelFitted
from runner.overrides import choices, flattened, for_hydra, parse

type Space = dict[str, BaseDistribution]

_SHARED = "default"


def default_space(job: Job, catalogue: Catalogue) -> Space:
    files, kind = catalogue.files("search"), job.plan.make_model.func
    if job.names["model"] in files:
        return read_space(files[job.names["model"]])
    if not job.plan.make_model.keywords:
        raise UserError(f"{job.names['model']} has no settings, so there is nothing to tune.")
    keys = set(flattened(job.config))
    if isinstance(kind, type) and issubclass(kind, KernelFitted):
        keys.remove("train.weight_decay")
    return {key: values for key, values in read_space(files[_SHARED]).items() if key in keys}


def read_space(path: Path) -> Space:
    """A YAML list is a choice among its items."""
    words = [
        f"{key}=choice({','.join(map(for_hydra, values))})"
        if isinstance(values, list)
        else f"{key}={values}"
        for key, values in read_yaml(path).items()
    ]
    return to_space(parse(words))


def to_space(overrides: Iterable[Override]) -> Space:
    space = {}
    for override in overrides:
        key = override.key_or_group
        if not (key.startswith(("model.", "train.")) or key == "view"):
            raise UserError(
                f"{key} cannot be searched: every trial must see the same data and split.\n"
                "Search model.*, train.* or view, and run tune once for each model or dataset."
            )
        try:
            space[key] = _distribution(override)
        except ValueError as error:
            raise UserError(f"Cannot search {override.input_line}: {error}") from error
    return space


def _distribution(override: Override) -> BaseDistribution:
    sweep = override.value()
    if isinstance(sweep, IntervalSweep):
        kind: Any = IntDistribution if isinstance(sweep.start, int) else FloatDistribution
        return kind(sweep.start, sweep.end, log="log" in sweep.tags)
    values = choices(override)
    if isinstance(sweep, RangeSweep) and len(values) > 1:
        kind = IntDistribution if isinstance(values[0], int) else FloatDistribution
        return kind(round(min(values), 12), round(max(values), 12), step=abs(sweep.step))
    # Optuna stores only plain values, so each choice is kept as Hydra would read it.
    return CategoricalDistribution(list(map(for_hydra, values)))

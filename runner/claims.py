"""A claim: a paper's number, the command that should give it, and what that command gave us."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveInt, field_validator
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap

from runner.catalogue import read_yaml
from runner.errors import UserError
from runner.files import replacing
from runner.scores import direction
from runner.settings import Section, check

Status = Literal["reproduced", "short", "regressed"]

_TOLERANCE = 0.01
_CLUSTERING_TOLERANCE = 0.02
_STANDARD_ERRORS = 3
_DECIMALS = 4  # of a pinned value
_ROUNDING = 0.5 / 10**_DECIMALS
_NULL = "tag:yaml.org,2002:null"


class Pin(Section):
    """What the claim measured when it was last accepted."""

    mean: float
    sd: NonNegativeFloat
    control: float


class Target(Section):
    published: float | None  # None: the paper's claim is to be ahead of the control
    published_sd: NonNegativeFloat = 0.0
    pinned: Pin | None = None


class Control(Section):
    """A run under the same protocol that shows how much of the score comes for free."""

    name: str
    overrides: list[str]


class Claim(Section):
    source: str
    overrides: list[str]
    seeds: Annotated[list[int], Field(min_length=1)]
    folds: PositiveInt = 1  # in each run; with one seed, their scores give the spread
    quick: bool = False
    control: Control | Annotated[list[Control], Field(min_length=1)]  # of several, the best counts
    metrics: Annotated[dict[str, Target], Field(min_length=1)]

    @field_validator("seeds")
    @classmethod
    def _seeds_differ(cls, seeds: list[int]) -> list[int]:
        if len(set(seeds)) < len(seeds):
            raise ValueError("each seed once")
        return seeds

    @field_validator("metrics")
    @classmethod
    def _scores_are_fractions(cls, metrics: dict[str, Target]) -> dict[str, Target]:
        for name, target in metrics.items():
            pinned = [target.pinned.mean, target.pinned.control] if target.pinned else []
            if direction(name) > 0 and max(map(abs, [target.published or 0, *pinned])) > 1:
                raise ValueError(f"{name} as a fraction, from -1 to 1")
        return metrics

    @classmethod
    def read(cls, path: Path) -> Claim:
        content = read_yaml(path)
        try:
            return check(cls, content)
        except UserError as error:
            raise UserError(f"{path}: {error}") from error

    @property
    def controls(self) -> list[Control]:
        return self.control if isinstance(self.control, list) else [self.control]

    @property
    def control_name(self) -> str:
        return "best of " * (len(self.controls) > 1) + ", ".join(c.name for c in self.controls)

    @property
    def samples(self) -> int:
        """How many scores the standard deviation is of."""
        return len(self.seeds) if len(self.seeds) > 1 else self.folds

    def status(self, metric: str, mean: float, control: float) -> Status:
        target, sign = self.metrics[metric], direction(metric)
        if target.pinned:
            # The noise of a difference between two means over this many seeds.
            noise = _STANDARD_ERRORS * target.pinned.sd * math.sqrt(2 / self.samples)
            if sign * (target.pinned.mean - mean) > noise + _ROUNDING:
                return "regressed"
        if target.published is None:
            return "reproduced" if sign * (mean - control) > 0 else "short"
        tolerance = _CLUSTERING_TOLERANCE if metric in ("nmi", "ari") else _TOLERANCE
        shortfall = round(sign * (target.published - mean), 9)
        return "reproduced" if shortfall <= max(tolerance, target.published_sd) else "short"


def write_pins(path: Path, pins: Mapping[str, Pin]) -> None:
    """Into a claim's file, by metric. Its comments stay."""
    yaml = YAML()
    yaml.width, yaml.preserve_quotes = 1000, True
    yaml.indent(sequence=4, offset=2)
    yaml.representer.add_representer(type(None), lambda to, _: to.represent_scalar(_NULL, "null"))
    claim = yaml.load(path)
    for metric, pin in pins.items():
        pinned = CommentedMap({name: round(value, _DECIMALS) for name, value in pin})
        pinned.fa.set_flow_style()
        claim["metrics"][metric]["pinned"] = pinned
    with replacing(path) as scratch:
        yaml.dump(claim, scratch)

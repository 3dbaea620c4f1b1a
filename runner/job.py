"""One composed configuration: what a command line, a sweep or a claim asks to be run."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast

import hydra
from omegaconf import DictConfig, OmegaConf

from runner.catalogue import GROUPS, ModelDeclaration
from runner.errors import UserError
from runner.settings import RecordSettings, Settings, bind, check

HYDRA_VERSION_BASE = "1.3"


@dataclass(frozen=True)
class Plan:
    """A job's settings after checking, with its three parts ready to be called."""

    settings: Settings
    declaration: ModelDeclaration
    load_dataset: Callable[..., Any]
    make_task: Callable[..., Any]
    make_model: partial[Any]


@dataclass(frozen=True)
class Job:
    config: dict[str, Any]
    names: dict[str, str]  # the chosen model, dataset and task
    overrides: list[str]

    @classmethod
    def from_hydra(cls, config: DictConfig, hydra_config: Any) -> Job:
        resolved = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
        names = {group: str(hydra_config.runtime.choices.get(group)) for group in GROUPS}
        return cls(cast(dict[str, Any], resolved), names, list(hydra_config.overrides.task))

    @classmethod
    def compose(cls, overrides: Sequence[str], config_dir: Path | None = None) -> Job:
        """The job that `python -m runner` would run for these arguments."""
        extra = []
        if config_dir:
            location = json.dumps(f"file://{config_dir.absolute()}", ensure_ascii=False)
            extra = [f"hydra.searchpath=[{location}]"]
        with hydra.initialize_config_module("runner.conf", version_base=HYDRA_VERSION_BASE):
            composed = hydra.compose("config", [*overrides, *extra], return_hydra_config=True)
        own_keys = [str(key) for key in composed if key != "hydra"]
        return cls.from_hydra(OmegaConf.masked_copy(composed, own_keys), composed.hydra)

    @cached_property
    def recording(self) -> RecordSettings:
        keys = RecordSettings.model_fields.keys() & self.config.keys()
        return check(RecordSettings, {key: self.config[key] for key in keys})

    @cached_property
    def plan(self) -> Plan:
        if "tuned" in self.config:
            raise UserError("A file in tuned/ must start with the line `# @package _global_`.")
        settings = check(Settings, self.config)
        if settings.device not in ("auto", "cpu"):
            raise UserError(f"device={settings.device}: training runs on the CPU only. Use cpu.")
        if settings.train.batch_size is not None:
            raise UserError("train.batch_size: every model trains on the whole graph. Use null.")
        return Plan(
            settings,
            ModelDeclaration.of(settings.model),
            load_dataset=bind("dataset", settings.dataset),
            make_task=bind("task", settings.task, "dataset", "seed"),
            make_model=bind("model", settings.model, "view", "out_dim"),
        )

    @property
    def setting_key(self) -> str:
        """The same for jobs that differ only in their seed and in where they are recorded."""
        relevant = {k: v for k, v in self.config.items() if k not in RecordSettings.model_fields}
        text = json.dumps([self.names, relevant], default=str)
        return hashlib.sha256(text.encode()).hexdigest()[:16]

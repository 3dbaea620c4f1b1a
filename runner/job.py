"""One composed configuration: what a command line, a sweep or a claim asks to be run."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import hydra
from hydra.core.global_hydra import GlobalHydra
from omegaconf import DictConfig, OmegaConf

from runner.catalogue import GROUPS, ModelDeclaration
from runner.errors import UserError
from runner.settings import RecordSettings, Settings, bind, check

if TYPE_CHECKING:
    from runner.datasets.dataset import Dataset

HYDRA_VERSION_BASE = "1.3"
_AUTO = "auto"


def for_any_task(override: str) -> str:
    """`task=auto` has no settings until the data is read, so Hydra may not insist on them."""
    return f"++{override}" if override.startswith("task.") else override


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
        overrides = [word.replace("++task.", "task.", 1) for word in hydra_config.overrides.task]
        job = cls(cast(dict[str, Any], resolved), names, overrides)
        return job._with_default_task() if names["task"] == _AUTO else job

    @classmethod
    def _composed(cls, overrides: Sequence[str]) -> Job:
        composed = hydra.compose(
            "config", list(map(for_any_task, overrides)), return_hydra_config=True
        )
        own_keys = [str(key) for key in composed if key != "hydra"]
        return cls.from_hydra(OmegaConf.masked_copy(composed, own_keys), composed.hydra)

    @classmethod
    def compose(cls, overrides: Sequence[str], config_dir: Path | None = None) -> Job:
        """The job that `python -m runner` would run for these arguments."""
        with hydra.initialize_config_module("runner.conf", version_base=HYDRA_VERSION_BASE):
            if config_dir:
                search_path = GlobalHydra.instance().config_loader().get_search_path()
                search_path.append("command-line", f"file://{config_dir.absolute()}")
            return cls._composed(overrides)

    def _with_default_task(self) -> Job:
        try:
            task = self.dataset.default_task
        except (UserError, OSError):
            return self  # its plan raises the error again, where a run can record it
        others = [word for word in self.overrides if word != f"task={_AUTO}"]
        job = replace(self._composed([*others, f"task={task}"]), overrides=self.overrides)
        if job.config["dataset"] == self.config["dataset"]:
            vars(job)["dataset"] = self.dataset  # saves loading it again
        return job

    @cached_property
    def dataset(self) -> Dataset:
        return bind("dataset", self.config["dataset"])()

    @cached_property
    def recording(self) -> RecordSettings:
        keys = RecordSettings.model_fields.keys() & self.config.keys()
        return check(RecordSettings, {key: self.config[key] for key in keys})

    @cached_property
    def plan(self) -> Plan:
        if "tuned" in self.config:
            raise UserError("A file in tuned/ must start with the line `# @package _global_`.")
        if self.names["task"] == _AUTO:
            _ = self.dataset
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

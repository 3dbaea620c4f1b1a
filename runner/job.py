"""One composed configuration: what a command line, a sweep or a claim asks to be run."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import hydra
from hydra.core.config_search_path import SearchPathQuery
from hydra.core.global_hydra import GlobalHydra
from omegaconf import DictConfig, OmegaConf

from runner.catalogue import GROUPS, ModelDeclaration
from runner.errors import IncompatibleError, UnknownSettingError, UserError
from runner.records import Purpose
from runner.reuse import shelf
from runner.settings import RecordSettings, Settings, bind, check, without_unused

if TYPE_CHECKING:
    from runner.datasets.dataset import Dataset

HYDRA_VERSION_BASE = "1.3"
AUTO = "auto"  # the task, until the data has been read


@dataclass(frozen=True)
class Plan:
    """A job's settings after checking, with its three parts ready to be called."""

    settings: Settings
    declaration: ModelDeclaration
    load_dataset: Callable[..., Any]
    make_task: Callable[..., Any]
    make_model: partial[Any]


class Origin(NamedTuple):
    """The command that a job is part of."""

    purpose: Purpose = "train"
    sweep: str = ""
    uneven_keys: frozenset[str] = frozenset()  # settings that only some of its options have


_ALONE = Origin()


def loosened(override: str, origin: Origin) -> str:
    """Hydra may not insist on a key that this job's options could lack, as `task=auto` does."""
    return f"++{override}" if _is_loose(override, origin) else override


def _as_typed(override: str, origin: Origin) -> str:
    plain = override.removeprefix("++")
    return plain if _is_loose(plain, origin) else override


def _is_loose(override: str, origin: Origin) -> bool:
    return override.startswith("task.") or override.partition("=")[0] in origin.uneven_keys


@dataclass(frozen=True)
class Job:
    config: dict[str, Any]
    names: dict[str, str]  # the chosen model, dataset and task
    overrides: list[str]
    origin: Origin = _ALONE

    @classmethod
    def from_hydra(
        cls, config: DictConfig, hydra_config: Any, config_dir: Path | None, origin: Origin
    ) -> Job:
        resolved = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
        names = {group: str(hydra_config.runtime.choices.get(group)) for group in GROUPS}
        overrides = [_as_typed(word, origin) for word in hydra_config.overrides.task]
        job = cls(cast(dict[str, Any], resolved), names, overrides, origin)
        return job._with_default_task(config_dir) if names["task"] == AUTO else job

    @classmethod
    def compose(
        cls, overrides: Sequence[str], config_dir: Path | None = None, origin: Origin = _ALONE
    ) -> Job:
        """The job that `python -m runner` would run for these arguments."""
        with _hydra_ready(config_dir):
            words = [loosened(word, origin) for word in overrides]
            composed = hydra.compose("config", words, return_hydra_config=True)
            own = OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"])
            return cls.from_hydra(own, composed.hydra, config_dir, origin)

    def _with_default_task(self, config_dir: Path | None) -> Job:
        try:
            with shelf.serving(self.origin.sweep):
                task = self.dataset.default_task
        except UserError, OSError:
            return self  # its plan raises the error again, where a run can record it
        others = [word for word in self.overrides if word != f"task={AUTO}"]
        job = self.compose([*others, f"task={task}"], config_dir, self.origin)
        job = replace(job, overrides=self.overrides)
        if job.config["dataset"] == self.config["dataset"]:
            vars(job)["dataset"] = self.dataset  # saves loading it again
        return job

    @cached_property
    def dataset(self) -> Dataset:
        from runner.models.views.build import READINGS

        section = self.config["dataset"]
        dataset: Dataset = shelf.get(("dataset", repr(section)), lambda: bind("dataset", section)())
        reads = ModelDeclaration.of(self.config["model"]).reads
        if dataset.attributes and not READINGS[reads].has_features:
            # They may take more memory than the model does.
            return replace(
                dataset, attributes={}, notes=[*dataset.notes, "Ignored: node features."]
            )
        return dataset

    @cached_property
    def recording(self) -> RecordSettings:
        keys = RecordSettings.model_fields.keys() & self.config.keys()
        return check(RecordSettings, {key: self.config[key] for key in keys})

    @cached_property
    def plan(self) -> Plan:
        if "tuned" in self.config:
            raise UserError("A file in tuned/ must start with the line `# @package _global_`.")
        if self.names["task"] == AUTO:
            _ = self.dataset
        settings = check(Settings, self.config)
        if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", settings.device):
            raise UserError(
                f"Invalid device={settings.device}: expected auto, cpu, cuda or cuda:N."
            )
        try:
            load_dataset = bind("dataset", settings.dataset)
            make_task = bind("task", settings.task, "dataset", "seed")
            make_model = bind(
                "model", settings.model, "view", "out_dim", "past_steps", "future_steps"
            )
        except UnknownSettingError as error:
            if error.key not in self.origin.uneven_keys:
                raise
            option = self.names[error.key.partition(".")[0]]
            raise IncompatibleError(f"{option} has no setting {error.key}.") from error
        declaration = ModelDeclaration.of(settings.model)
        return Plan(settings, declaration, load_dataset, make_task, make_model)

    @property
    def setting_key(self) -> str:
        """The same for jobs that differ only in their seed and in where they are recorded."""
        relevant = {k: v for k, v in self.config.items() if k not in RecordSettings.model_fields}
        trial = ["trial"] * (self.origin.purpose == "tune")
        text = json.dumps([self.names, without_unused(relevant), *trial], default=str)
        return hashlib.sha256(text.encode()).hexdigest()[:16]


@contextmanager
def _hydra_ready(config_dir: Path | None) -> Iterator[None]:
    """As it already is inside a job that Hydra started."""
    if GlobalHydra.instance().is_initialized():
        yield
        return
    with hydra.initialize_config_module("runner.conf", version_base=HYDRA_VERSION_BASE):
        if config_dir:
            loader: Any = GlobalHydra.instance().config_loader()
            search_path, last = loader.get_search_path(), SearchPathQuery(provider="schema")
            search_path.prepend("command-line", f"file://{config_dir.absolute()}", last)
            loader.repository.initialize_sources(search_path)
        yield

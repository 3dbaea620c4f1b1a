"""A finished run, brought back from its folder."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from runner.assembly import learner_for, task_for, view_for
from runner.catalogue import GROUPS, Catalogue, read_yaml
from runner.checkpoints import DAMAGED
from runner.errors import UserError
from runner.job import Job
from runner.learners import Learner
from runner.models.views import View
from runner.pipeline import score_once
from runner.records import CONFIG_FILE, WEIGHTS_FILE, Record, read_record
from runner.runtime import choose_device, use_threads
from runner.store import Store
from runner.tasks.task import Outcome, Task
from runner.tasks.training import Embeddings

_PATH_KEYS = "edges", "nodes", "graphs", "series"


@dataclass(frozen=True)
class Restored:
    record: Record
    job: Job
    task: Task[Any]
    view: View
    learner: Learner

    @classmethod
    def of(cls, folder: Path, catalogue: Catalogue) -> Restored:
        """It reads the copies that the run kept of a user's files, not the files themselves."""
        record = read_record(folder)
        if record.status != "finished":
            raise UserError(f"The run in {folder} did not finish: it is {record.status}.")
        if record.purpose == "tune":
            raise UserError(f"The run in {folder} is a trial of `tune`, which keeps no weights.")
        config = read_yaml(folder / CONFIG_FILE)
        _require_known_code(config, catalogue)
        kept = Store(folder.resolve().parent.parent).kept(record.files)
        config["dataset"] = _with_paths(config["dataset"], kept)
        job = Job(config, {group: getattr(record, group) for group in GROUPS}, record.overrides)

        use_threads(record.threads)
        task = task_for(job)
        view = view_for(job.plan, task.training_data)
        # This machine may lack the GPU that the run asked for.
        device = choose_device("cpu" if record.device == "cpu" else "auto")
        learner = learner_for(job.plan, task, view, device)
        try:
            weights = torch.load(folder / WEIGHTS_FILE, weights_only=True)
            learner.objective.eval().load_state_dict(weights)
        except DAMAGED as error:
            raise UserError(
                f"{folder / WEIGHTS_FILE} is damaged, or holds more than this model's tensors."
            ) from error
        return cls(record, job, task, view, learner)

    @cached_property
    def outcome(self) -> Outcome:
        return score_once(self.learner, self.record.seed)

    @cached_property
    @torch.no_grad()
    def embeddings(self) -> Embeddings:
        return self.learner.embed(self.task.scoring_data)


def _require_known_code(config: Mapping[str, Any], catalogue: Catalogue) -> None:
    """A run's folder may be a stranger's, and `_target_` names code to call."""
    for group in GROUPS:
        target = config.get(group, {}).get("_target_")
        known = [option.get("_target_") for option in catalogue.options(group).values()]
        if target is None or target not in known:
            raise UserError(
                f"This run's {group} is {target}, which no config file here names.\n"
                "If it is yours, add --config-dir with the folder of its YAML file."
            )


def _with_paths(section: Mapping[str, Any], kept: Mapping[str, Path]) -> dict[str, Any]:
    def swapped(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: swapped(item) for key, item in value.items()}
        if isinstance(value, list):
            return [swapped(item) for item in value]
        return str(kept[value]) if isinstance(value, str) and value in kept else value

    paths = {key: swapped(section[key]) for key in section.keys() & _PATH_KEYS}
    folder = {"folder": list(map(str, kept.values()))} if kept and "folder" in section else {}
    # Files that trained a run stay readable, whatever is refused in new ones.
    lenient = {"strict": False} if "strict" in section else {}
    return {**section, **paths, **folder, **lenient}

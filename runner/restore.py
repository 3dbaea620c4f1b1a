"""A finished run, brought back from its folder."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from runner.catalogue import GROUPS, Catalogue, read_yaml
from runner.checkpoints import DAMAGED
from runner.datasets.dataset import Dataset
from runner.datasets.user.collection import with_edge_flags
from runner.errors import IncompatibleError, UserError
from runner.job import Job
from runner.learners import Learner
from runner.models.views import AttributedView, EdgeView, View
from runner.models.views.build import READINGS
from runner.pipeline import learner_for, score_once, task_for, view_for
from runner.records import CONFIG_FILE, WEIGHTS_FILE, Record, read_record
from runner.runtime import choose_device, use_threads
from runner.store import Store
from runner.tasks.edge_classification import EdgeClassification
from runner.tasks.pair_scores import ANY_TYPE
from runner.tasks.task import Outcome, PairReadout, Task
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

    @torch.no_grad()
    def embed_new(self, settings: Mapping[str, Any]) -> tuple[Dataset, Embeddings]:
        """The graph that these dataset settings change the run's into, and its embeddings."""
        old, model = self.task.training_data, self.record.model
        if "edges" not in self.job.config["dataset"]:
            raise IncompatibleError("Only a run on dataset=files can take a new graph.")
        if not READINGS[self.job.plan.declaration.reads].has_features:
            raise IncompatibleError(
                f"{model} knows only the nodes and edges that it was trained on.\n"
                "Run it on the new graph, or train a model that reads features, such as graphsage."
            )
        needed = {*self.embeddings, *getattr(self.view, "starts", {}).values()}
        if (lacking := sorted(needed - old.encodings.keys())) and not self.task.makes_inputs:
            raise IncompatibleError(
                f"This run learned an input for each {' and '.join(lacking)} that it saw, so it "
                "cannot take a new graph.\nTrain it with feature columns in dataset.nodes."
            )
        section = (
            self.job.config["dataset"]
            | {"graphs": None}  # the old graphs' labels say nothing of new ones
            | dict(settings)
            | {
                "target": old.target,
                "metapaths": old.metapaths,
                "categories": [
                    name for encoding in old.encodings.values() for name in encoding.categories
                ],
                "columns": self.job.config["dataset"]["columns"] | settings.get("columns", {}),
                "strict": False,
            }
        )
        new = replace(self.job, config=self.job.config | {"dataset": section})
        new_data = new.dataset
        if new_data.graph.ntypes != old.graph.ntypes:
            raise UserError(
                f"The new graph must have the node types {', '.join(old.graph.ntypes)}."
            )
        new_data = with_edge_flags(new_data, old.edge_columns)
        uses_columns = isinstance(self.view, AttributedView | EdgeView) or isinstance(
            self.task, EdgeClassification
        )
        if uses_columns and (new_data.edge_types, new_data.edge_columns) != (
            old.edge_types,
            old.edge_columns,
        ):
            wanted = (
                f"{name} ({', '.join(old.edge_columns.get(name, []))})" for name in old.edge_types
            )
            raise UserError(
                f"The new graph must have these edges and features: {'; '.join(wanted)}."
            )
        new_data = self.task.with_inputs(new_data.encoded(old.encodings))
        by_edge_type = isinstance(readout := self.outcome.readout, PairReadout) and (
            ANY_TYPE not in readout.scores(self.embeddings)
        )
        if by_edge_type and new_data.edge_types != old.edge_types:
            raise UserError(f"The new graph must have the edge types {', '.join(old.edge_types)}.")
        return new_data, self.learner.embed(new_data)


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
    return {**section, **paths, **folder}

"""Giving a finished run a graph that it was not trained on, if it is enough like the old one."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import torch

from runner.datasets.dataset import Dataset
from runner.datasets.user.collection import with_edge_flags
from runner.errors import IncompatibleError, UserError
from runner.models.views import AttributedView, EdgeView
from runner.models.views.build import READINGS
from runner.restore import Restored
from runner.tasks.edge_classification import EdgeClassification
from runner.tasks.pair_scores import ANY_TYPE
from runner.tasks.task import PairReadout
from runner.tasks.training import Embeddings


@torch.no_grad()
def embed_new(run: Restored, settings: Mapping[str, Any]) -> tuple[Dataset, Embeddings]:
    """The graph that these dataset settings change the run's into, and its embeddings."""
    _require_inductive(run)
    old = run.task.training_data
    new = with_edge_flags(_load(run, settings), old.edge_columns)
    _require_same_edges(run, new)
    new = run.task.with_inputs(new.encoded(old.encodings))
    return new, run.learner.embed(new)


def _require_inductive(run: Restored) -> None:
    if "edges" not in run.job.config["dataset"]:
        raise IncompatibleError("Only a run on dataset=files can take a new graph.")
    if not READINGS[run.job.plan.declaration.reads].has_features:
        raise IncompatibleError(
            f"{run.record.model} knows only the nodes and edges that it was trained on.\n"
            "Run it on the new graph, or train a model that reads features, such as graphsage."
        )
    needed = {*run.embeddings, *getattr(run.view, "starts", {}).values()}
    lacking = sorted(needed - run.task.training_data.encodings.keys())
    if lacking and not run.task.makes_inputs:
        raise IncompatibleError(
            f"This run learned an input for each {' and '.join(lacking)} that it saw, so it "
            "cannot take a new graph.\nTrain it with feature columns in dataset.nodes."
        )


def _load(run: Restored, settings: Mapping[str, Any]) -> Dataset:
    """Read as the old files were. The old graphs' labels say nothing of new ones."""
    old, section = run.task.training_data, run.job.config["dataset"]
    kept = {
        "target": old.target,
        "metapaths": old.metapaths,
        "categories": [name for each in old.encodings.values() for name in each.categories],
        "columns": section["columns"] | settings.get("columns", {}),
        "strict": False,
    }
    section = {**section, "graphs": None, **settings, **kept}
    new = replace(run.job, config=run.job.config | {"dataset": section}).dataset
    if new.graph.ntypes != old.graph.ntypes:
        raise UserError(f"The new graph must have the node types {', '.join(old.graph.ntypes)}.")
    return new


def _require_same_edges(run: Restored, new: Dataset) -> None:
    """Where the model or the task has weights for each edge type or column."""
    old, readout = run.task.training_data, run.outcome.readout
    by_column = isinstance(run.view, AttributedView | EdgeView)
    by_column |= isinstance(run.task, EdgeClassification)
    if by_column and (new.edge_types, new.edge_columns) != (old.edge_types, old.edge_columns):
        wanted = (f"{n} ({', '.join(old.edge_columns.get(n, []))})" for n in old.edge_types)
        raise UserError(f"The new graph must have these edges and features: {'; '.join(wanted)}.")
    by_type = isinstance(readout, PairReadout) and ANY_TYPE not in readout.scores(run.embeddings)
    if by_type and new.edge_types != old.edge_types:
        raise UserError(f"The new graph must have the edge types {', '.join(old.edge_types)}.")

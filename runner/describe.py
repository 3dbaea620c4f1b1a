"""`python -m runner describe dataset=...`: a graph's profile, and what can run on it."""

import json
import logging
from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from runner.catalogue import Catalogue, ModelDeclaration, Table
from runner.datasets.dataset import Dataset
from runner.display import print_table
from runner.errors import UserError
from runner.job import Job
from runner.models.contracts import Encoder, Forecaster, GraphModel, PairScorer
from runner.models.views.build import READINGS
from runner.overrides import key_of
from runner.profile.structure import profile
from runner.settings import bind, locate

_log = logging.getLogger(__name__)


def describe(overrides: Sequence[str], catalogue: Catalogue) -> None:
    # A job's dataset lacks the features that its model would ignore.
    of_data = [word for word in overrides if key_of(word).partition(".")[0] != "model"]
    job = Job.compose(of_data, catalogue.config_dir)
    settings, dataset = job.plan.settings, job.dataset
    for note in dataset.notes:
        _log.info("%s", note)
    tables, nodes = profile(dataset, settings.seed)
    tables += [_fitting_tasks(dataset, job, catalogue), _fitting_models(dataset, catalogue)]
    for table in tables:
        print_table(table)

    folder = settings.output_path / "profiles" / f"{datetime.now():%Y%m%d-%H%M%S-%f}"
    folder.mkdir(parents=True)
    saved = {"notes": dataset.notes, "tables": [asdict(table) for table in tables]}
    (folder / "profile.json").write_text(json.dumps(saved, indent=2, ensure_ascii=False), "utf-8")
    nodes.write_csv(folder / "nodes.csv")
    _plot_degrees(nodes["degree"].to_numpy(), folder / "degrees.png")
    print(f"\nProfile: {folder}\n         degrees.png, nodes.csv, profile.json")


def _fitting_tasks(dataset: Dataset, job: Job, catalogue: Catalogue) -> Table:
    rows = []
    for name, option in catalogue.options("task").items():
        if "_target_" in option:
            try:
                bind("task", option, "dataset", "seed")(dataset, 0)
                verdict = "yes, the default" if name == job.names["task"] else "yes"
            except UserError as error:
                verdict = " ".join(str(error).split())
            rows.append([name, verdict])
    return Table("Tasks", ["task", "fits with its default settings"], rows)


def _fitting_models(dataset: Dataset, catalogue: Catalogue) -> Table:
    has_features = dataset.target in {**dataset.features, **dataset.attributes}
    by_verdict: dict[str, list[str]] = {}
    for name, option in catalogue.options("model").items():
        reads, kind = ModelDeclaration.of(option).reads, locate("model", option.get("_target_"))
        if lacking := READINGS[reads].lacks(dataset):
            verdict = f"no: needs {lacking}"
        elif reads == "features" and not has_features:
            verdict = "no: needs features"
        elif isinstance(kind, type) and issubclass(kind, PairScorer):
            verdict = "yes, for link_prediction"
        elif isinstance(kind, type) and issubclass(kind, Forecaster):
            verdict = "yes, for forecasting" if dataset.series else "no: needs a series"
        elif (
            isinstance(kind, type)
            and issubclass(kind, GraphModel)
            and not issubclass(kind, Encoder)
        ):
            verdict = "yes, for whole graphs" if dataset.collection else "no: needs many graphs"
        else:
            ignored = has_features and not READINGS[reads].has_features
            verdict = "yes, ignoring the features" if ignored else "yes"
        by_verdict.setdefault(verdict, []).append(name)
    ordered = sorted(by_verdict, key=lambda verdict: (verdict.startswith("no"), verdict))
    return Table("Models", ["fits", "models"], [[v, ", ".join(by_verdict[v])] for v in ordered])


def _plot_degrees(degrees: np.ndarray, path: Path) -> None:
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    axes.scatter(*np.unique(degrees, return_counts=True), s=12)
    axes.set_xscale("symlog", linthresh=1, linscale=0.3)  # has room for isolated nodes
    axes.set(yscale="log", xlabel="degree", ylabel="nodes", title="Degree distribution")
    figure.savefig(path, dpi=150)

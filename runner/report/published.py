"""The papers' numbers, for the cells whose model and dataset a claim names."""

from collections.abc import Sequence

from runner.catalogue import Catalogue
from runner.claims import Claim
from runner.job import Job
from runner.report.comparison import Column
from runner.report.runs import Config
from runner.scores import leading


def add_published(columns: Sequence[Column], catalogue: Catalogue) -> None:
    for name, path in catalogue.files("paper").items():
        claim = Claim.read(path)
        published = {k: x.published for k, x in claim.metrics.items() if x.published is not None}
        named = dict(word.split("=", 1) for word in claim.overrides if "=" in word)
        model, dataset = named.get("model", ""), named.get("dataset")
        candidates = [c for c in columns if c.problem.dataset == dataset and model in c.cells]
        if not (candidates and published) or dataset == "files":
            continue
        job = Job.compose(claim.overrides, catalogue.config_dir)
        for column in candidates:
            cell, metric = column.cells[model], column.metric
            if metric in published and cell.picked.config.recipe == Config(job.config).recipe:
                cell.published = published[metric]
            elif column.problem.task == job.names["task"]:
                metric = metric if metric in published else leading(published)
                cell.published_otherwise.append((name, metric, published[metric]))

"""Run folders with chosen scores."""

import copy
import hashlib
import itertools
from pathlib import Path

import yaml

from runner.records import Record
from tests.support import cli, read_rows, write

_CONFIG = {"model": {"dim": 8}, "dataset": {"_target_": "x"}, "task": {}, "train": {"lr": 0.1}}
_numbers = itertools.count()


def store(model, scores, dataset="web", val=None, settings=(), metric="accuracy", **facts):
    """A run for each score, with seeds from 0. A score of None is a run that failed to load."""
    config = copy.deepcopy(_CONFIG)
    for key, value in dict(settings).items():
        section, name = key.split(".")
        config[section][name] = value
    for seed, score in enumerate(scores):
        outcome = {"status": "failed", "error": "It broke."}
        if score is not None:
            outcome = {"status": "finished", "protocol": "a split", "train_seconds": 1.5}
            outcome |= {"test": {metric: score}, "val": {metric: val or 0.5}}
        key = hashlib.sha256(repr([model, dataset, config]).encode()).hexdigest()
        names = {"model": model, "dataset": dataset, "task": "node_classification"}
        run = {"run_id": f"{next(_numbers):08}", "seed": seed, "overrides": [], "setting_key": key}
        record = Record(**names | run | outcome | facts)
        write(Path("outputs/runs", record.run_id, "metrics.json"), record.model_dump_json())
        write(Path("outputs/runs", record.run_id, "config.yaml"), yaml.safe_dump(config))


def reported(arguments=""):
    assert cli(f"report {arguments}") == 0
    return {(row["model"], row["dataset"]): row for row in read_rows("outputs/report/report.csv")}

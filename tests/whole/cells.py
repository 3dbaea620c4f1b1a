"""Running very many small jobs: any model on any task, without composing each or recording it."""

import math
from dataclasses import replace
from pathlib import Path

import torch

from runner.assembly import learner_for, view_for
from runner.catalogue import Catalogue
from runner.trainer import Trainer
from tests.support import MODELS, plan

TASKS = [name for name in Catalogue().options("task") if name != "auto"]
_SMALL = {"dim": 16, "walks": 2, "walk_length": 8, "steps": 2, "bits": 16, "attention_dim": 4}


def small(model):
    """Overrides for a cheap version of the model."""
    return " ".join(f"model.{key}={x}" for key, x in _SMALL.items() if key in MODELS[model])


def joined(model, task_name, task, epochs=1, more=""):
    """Everything that may refuse the job happens here."""
    chosen, own = plan(f"model={model} {more}"), plan(f"task={task_name}").settings.train
    train = chosen.settings.train.model_copy(update={"epochs": epochs, "monitor": own.monitor})
    chosen = replace(chosen, settings=chosen.settings.model_copy(update={"train": train}))
    learner = learner_for(chosen, task, view_for(chosen, task.training_data))
    return learner, Trainer(learner.objective, train)


def scores_of(learner, trainer):
    """The test scores, once they and the task's files are known to be sound."""
    list(trainer.epochs())
    with torch.no_grad():
        outcome = learner.score()
    assert all(map(math.isfinite, [*outcome.val.values(), *outcome.test.values()]))
    for name, write in outcome.files.items():
        write(Path(name))
        text = Path(name).read_text()
        assert text.count("\n") > 1
        assert "NaN" not in text
    return outcome.test

"""From a job's settings to its task, its model's view, and the two joined."""

from functools import partial
from typing import Any

import torch

from runner.datasets.dataset import Dataset
from runner.job import Job, Plan
from runner.learners import Learner, join
from runner.models.devices.moving import CPU
from runner.models.views import View
from runner.models.views.build import build_view
from runner.reuse import shelf
from runner.runtime import seed_everything
from runner.tasks.task import Task


def task_for(job: Job) -> Task[Any]:
    seed, split_seed = job.plan.settings.seed, job.plan.settings.split_seed
    task: Task[Any] = job.plan.make_task(job.dataset, seed if split_seed is None else split_seed)
    if split_seed is not None and not task.has_fixed_split:
        task.protocol += f"; the split of seed {split_seed}"
    return task


def view_for(plan: Plan, dataset: Dataset) -> View:
    about, name = plan.declaration, plan.settings.view

    def build() -> View:
        options = {"weights": about.weights, "direction": about.direction}
        return build_view(dataset, about.reads, name, **options)

    slot = "view", repr(plan.settings.dataset), about.reads, name, about.weights, about.direction
    return shelf.get(slot, build, [dataset.graph, *dataset.features.values()])


def learner_for(plan: Plan, task: Task[Any], view: View, device: torch.device = CPU) -> Learner:
    """On the view of the task's training data."""
    seed_everything(plan.settings.seed)
    return join(plan.make_model, task, view, partial(view_for, plan), plan.settings.train, device)

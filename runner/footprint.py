"""Keeping a run within its memory.

A step's need comes from the same step on two miniatures of the graph. No model declares anything,
so this also holds for a user's own, and for any of its settings.
"""

import ctypes
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import torch
from torch import Tensor

from runner.assembly import learner_for, view_for
from runner.datasets.dataset import Dataset
from runner.datasets.subsets import miniature
from runner.errors import UserError
from runner.job import Job, Plan
from runner.memory import capped, is_out_of_memory, require_room
from runner.models.devices.moving import CPU
from runner.reuse import shelf
from runner.settings import TrainSettings
from runner.trainer import GradientObjective, Objective

# The smaller miniature's. A task's sample of pairs must have stopped growing by then.
_LEAST_NODES, _LEAST_EDGES, _NODES_PER_DEGREE = 1000, 100_000, 8
_LARGEST_SHARE = 0.25
_FIELDS = "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost"


class _Mallinfo(ctypes.Structure):
    _fields_ = [(name, ctypes.c_size_t) for name in _FIELDS.split()]


@contextmanager
def guarded(device: torch.device, advice: str) -> Iterator[None]:
    """Running out of memory inside is an error with this advice."""
    try:
        # A GPU's driver maps far more than it uses.
        with capped(torch.get_num_threads()) if device == CPU else nullcontext():
            yield
    except Exception as error:
        if is_out_of_memory(error):
            where = "" if device == CPU else f" with device={device}"
            raise UserError(f"The run ran out of memory{where}.\n{advice}") from error
        raise


def require_room_for_a_step(job: Job, objective: Objective) -> None:
    is_whole = isinstance(objective, GradientObjective) and not objective.samples_neighbours
    if is_whole and objective.device == CPU and job.plan.settings.train.epochs:
        graph = job.dataset.graph
        what = f"A step on all {graph.num_nodes():,} nodes and {graph.num_edges():,} edges"
        require_room(_step_bytes(job.plan, job.dataset), what, objective.advice_on_memory())


def _step_bytes(plan: Plan, dataset: Dataset) -> float:
    """Zero for a small graph, for one that has no miniature, and without glibc's counters."""
    nodes, edges = dataset.graph.num_nodes(), max(1, dataset.graph.num_edges())
    share = max(_LEAST_NODES / nodes, _NODES_PER_DEGREE * edges / nodes**2)
    if not dataset.series:
        share = max(share, min(_LEAST_EDGES / edges, _LEAST_EDGES / 4 / nodes))
    mallinfo = getattr(ctypes.CDLL(None), "mallinfo2", None)
    if share > _LARGEST_SHARE or dataset.collection or mallinfo is None:
        return 0
    mallinfo.restype = _Mallinfo

    def allocated() -> int:
        counts = mallinfo()
        return int(counts.uordblks + counts.hblkhd)

    def peak(size: float) -> int:
        task = plan.make_task(miniature(dataset, size), 0)
        objective = learner_for(plan, task, view_for(plan, task.training_data)).objective
        assert isinstance(objective, GradientObjective)
        return _peak(objective, plan.settings.train, allocated)

    try:
        with torch.random.fork_rng(devices=[]), shelf.closed():
            peak(share)  # loads kernels and fills caches
            small, large = peak(share), peak(2 * share)
    except UserError:
        return 0
    return large + (large - small) * (1 / share - 2)


def _peak(
    objective: GradientObjective, settings: TrainSettings, allocated: Callable[[], int]
) -> int:
    """Read whenever autograd stores or fetches a tensor."""
    gc.collect()
    readings = [allocated()]

    def read(tensor: Tensor) -> Any:
        readings.append(allocated())
        return tensor.detach()

    if stepper := objective.stepper(settings):
        best_weights = [parameter.clone() for parameter in objective.parameters()]
        with torch.autograd.graph.saved_tensors_hooks(read, read):
            next(objective.train().losses()).backward()
        readings.append(allocated())
        del stepper, best_weights
    return max(readings) - readings[0]

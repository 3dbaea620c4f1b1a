"""How a task makes an encoder and runs it: on a device, and whole or on sampled neighbours."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor

from runner.datasets.dataset import Dataset, Ends, Pairs
from runner.errors import IncompatibleError, UserError
from runner.models.contracts import Encoder, GraphModel
from runner.models.devices.moving import move_model
from runner.models.sampling import passes
from runner.models.sampling.blocks import Hidden
from runner.models.sampling.neighbours import Fanout
from runner.models.views import View
from runner.settings import Fanouts
from runner.trainer import GradientObjective

type Embeddings = dict[str, Tensor]  # by node type, the target type first
_DEFAULT_FANOUT = 10


@dataclass(frozen=True)
class EncoderMaker:
    """Makes a model that the task's loss trains. A task that knows other kinds calls `make`."""

    make: partial[Any]
    view: View
    view_of: Callable[[Dataset], View]  # the same kind of view, of another graph

    @property
    def kind(self) -> type:
        return cast(type, self.make.func)

    def __call__(self, out_dim: int | None, view: View | None = None) -> Encoder:
        if not issubclass(self.kind, Encoder):
            fix = "task=forecasting"
            if issubclass(self.kind, GraphModel):
                fix = "task=graph_classification or graph_regression, with its own readout"
            raise IncompatibleError(f"This model makes no node embeddings. Use {fix}.")
        return self.make(view or self.view, out_dim)


def by_type(output: Tensor, view: View) -> Embeddings:
    return {kind: output[rows] for kind, rows in view.rows.items()}


class EncoderObjective(GradientObjective):
    """An encoder on its view, to which a task adds a head and a loss. Those stay on the CPU."""

    batch_size = 0  # the whole graph

    def __init__(self, encoder: Any, view: View) -> None:
        super().__init__()
        self.encoder, self.view = encoder, view

    def move_to(self, device: torch.device) -> None:
        self.device = device
        move_model(self.encoder, device)

    def use_batches(self, size: int, fanouts: Fanouts) -> None:
        if fanouts is not None:
            raise IncompatibleError(
                "train.fanouts: this task's batches are whole graphs. Use null."
            )
        self.batch_size = size

    def advice_on_memory(self) -> str:
        return "Lower train.batch_size or model.dim."

    def batches(self, count: int) -> Iterator[np.ndarray]:
        """Places in random order. Sizes are about equal, as a last batch of one would be noisy."""
        parts = np.array_split(torch.randperm(count).numpy(), -(-count // self.batch_size))
        for done, places in enumerate(parts):
            self.share_done = done / len(parts)
            yield places

    def embed(self, dataset: Dataset, view: View) -> Embeddings:
        """Of the graph that it was trained on, or of another."""
        return by_type(self.rows(view), view)

    def rows(self, view: View) -> Tensor:
        return passes.whole(self.encoder, view, self.device)


class NodeObjective(EncoderObjective):
    """Its loss is on some rows of one graph, so a batch needs only their neighbourhoods."""

    def use_batches(self, size: int, fanouts: Fanouts) -> None:
        if not passes.can_sample(self.encoder, self.view):
            GradientObjective.use_batches(self, size, fanouts)
        depth = self.encoder.depth
        each = fanouts if isinstance(fanouts, list) else [fanouts or _DEFAULT_FANOUT] * depth
        if len(each) != depth:
            raise UserError(f"train.fanouts must be one number, or one for each of {depth} layers.")
        self._fanouts: list[Fanout] = [None if x in ("all", -1) else int(x) for x in each]
        self.batch_size, self.samples_neighbours = size, True

    def advice_on_memory(self) -> str:
        if self.samples_neighbours:
            return "Lower train.batch_size, train.fanouts or model.dim."
        if passes.can_sample(self.encoder, self.view):
            return "Train on sampled neighbours, with train.batch_size=1024."
        return GradientObjective.advice_on_memory(self)

    def rows(self, view: View) -> Tensor:
        if self.samples_neighbours:
            return passes.layer_by_layer(self.encoder, view, self.device)
        return super().rows(view)

    def embed_all(self) -> Embeddings:
        return by_type(self.rows(self.view), self.view)

    def embed_some(self, nodes: Mapping[str, np.ndarray], hidden: Hidden | None) -> Embeddings:
        """From sampled neighbours. Each type's nodes are distinct."""
        if not nodes:
            return {}
        seeds = np.concatenate([own + self.view.rows[kind].start for kind, own in nodes.items()])
        z = passes.sampled(self.encoder, self.view, self.device, seeds, self._fanouts, hidden)
        return dict(zip(nodes, z.split([len(own) for own in nodes.values()]), strict=True))

    def embed_pairs(self, ends: Ends, pairs: Pairs, *, hide: bool) -> tuple[Embeddings, Pairs]:
        """Rows for a training step, and the pairs as places in them.

        With `hide`, a sampled neighbourhood has no edge between the two nodes of any of the pairs.
        """
        if not self.samples_neighbours:
            return self.embed_all(), pairs
        nodes = {kind: np.unique(pairs[np.array(ends) == kind]) for kind in ends}
        places = [nodes[kind].searchsorted(side) for kind, side in zip(ends, pairs, strict=True)]
        return self.embed_some(nodes, Hidden(ends, pairs) if hide else None), np.stack(places)

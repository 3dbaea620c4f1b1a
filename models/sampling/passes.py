"""The ways to run a model on a view that is on the CPU. Their rows come back to the CPU."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from runner.models.contracts import Layered
from runner.models.devices.moving import CPU, moved, take
from runner.models.graphs import once_per_graph
from runner.models.sampling.blocks import CUTTERS, Hidden, cutter_of
from runner.models.sampling.neighbours import Fanout
from runner.models.views import View

_BLOCK_SIZE = 2**23  # edges and receivers
_kept_on = once_per_graph(moved)


def on_device(view: View, device: torch.device) -> View:
    """Moved once, for as long as the view lives."""
    return view if device == CPU else _kept_on(view, device)


def can_sample(model: nn.Module, view: View) -> bool:
    return isinstance(model, Layered) and model.takes_blocks and type(view) in CUTTERS


def whole(model: nn.Module, view: View, device: torch.device) -> Tensor:
    return model(on_device(view, device)).cpu()


def sampled(
    model: Layered,
    view: View,
    device: torch.device,
    nodes: np.ndarray,
    fanouts: Sequence[Fanout],
    hidden: Hidden | None = None,
) -> Tensor:
    """The rows of these distinct nodes."""
    return model.through(moved(cutter_of(view).blocks(view, nodes, fanouts, hidden), device)).cpu()


def layer_by_layer(model: Layered, view: View, device: torch.device) -> Tensor:
    """Every row, from every neighbour, with one block of one layer on the device at a time."""
    cutter, h = cutter_of(view), None
    block_of = np.cumsum(cutter.degrees + 1) // _BLOCK_SIZE
    if not block_of[-1]:
        return whole(model, view, device)
    for depth in range(model.depth):
        parts = []
        for receivers in np.split(np.arange(view.nodes), 1 + np.flatnonzero(np.diff(block_of))):
            block, senders = cutter.block(view, depth, receivers, None, {})
            inputs = None if h is None else take(h, senders).to(device)
            parts.append(model.layer(depth, moved(block, device), inputs).cpu())
            del block, inputs  # or two blocks would be held while the next is cut
        h = model.across_nodes(depth, torch.cat(parts).to(device)).cpu()
    assert h is not None
    return h

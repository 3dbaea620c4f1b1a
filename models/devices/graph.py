"""A DGL graph that says it is on a device, so that layers written for DGL run there unchanged."""

from collections.abc import Callable
from typing import Any

import dgl
import torch
from torch import Tensor
from torch.utils._pytree import tree_map_only

from runner.models.devices.operators import extend_dgl


def _answered_on_device(name: str) -> Callable[..., Any]:
    def answer(graph: DeviceGraph, *arguments: Any, **options: Any) -> Any:
        if not (arguments or options) and name in graph.answers:
            return graph.answers[name]
        asked, named = tree_map_only(Tensor, Tensor.cpu, (arguments, options))
        found = getattr(graph.host, name)(*asked, **named)
        found = tree_map_only(Tensor, lambda x: x.to(graph.device), found)
        return found if arguments or options else graph.answers.setdefault(name, found)

    return answer


class DeviceGraph(dgl.DGLGraph):
    """Its data and its answers are on the device. Its structure is that of `host`, on the CPU."""

    def __init__(self, host: dgl.DGLGraph, device: torch.device) -> None:
        extend_dgl()
        self.__dict__.update(vars(host))
        self.host, self._device = host, device
        self.answers: dict[str, Any] = {}
        self._node_frames, self._edge_frames = (
            [frame.to(device) for frame in frames]
            for frames in (host._node_frames, host._edge_frames)
        )

    def __getitem__(self, relation: Any) -> DeviceGraph:
        return self  # a view's graph has one relation

    @property
    def device(self) -> torch.device:
        return self._device

    @property
    def is_block(self) -> bool:
        return self.host.is_block

    # DGL's `edges()` is `all_edges`.
    all_edges = _answered_on_device("all_edges")
    find_edges = _answered_on_device("find_edges")
    in_degrees = _answered_on_device("in_degrees")
    in_edges = _answered_on_device("in_edges")
    out_degrees = _answered_on_device("out_degrees")
    out_edges = _answered_on_device("out_edges")


def on_host(graph: dgl.DGLGraph) -> dgl.DGLGraph:
    """For DGL's samplers and transforms, which work on the CPU."""
    return graph.host if isinstance(graph, DeviceGraph) else graph

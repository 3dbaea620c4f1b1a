"""Models and views are made on the CPU, and then moved with all the tensors that they hold."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from operator import is_
from typing import Any

import dgl
import numpy as np
import torch
from torch import Tensor, nn

from runner.models.devices.graph import DeviceGraph, on_host
from runner.models.features import TakenRows

CPU = torch.device("cpu")
_TORCH_ATTRIBUTES = vars(nn.Module()).keys()


def moved[Held](value: Held, device: torch.device) -> Held:
    """With each tensor and graph in it on the device. NumPy's and SciPy's arrays stay."""
    return value if device == CPU else _moved(value, device)


def move_model(model: nn.Module, device: torch.device) -> None:
    """Its parameters and buffers, and also the tensors and graphs in its plain attributes."""
    if device != CPU:
        for module in model.to(device).modules():
            for name in vars(module).keys() - _TORCH_ATTRIBUTES:
                vars(module)[name] = _moved(vars(module)[name], device)


def take(rows: Tensor, places: np.ndarray, dim: int = 0) -> Tensor:
    return rows.index_select(dim, torch.from_numpy(places).to(rows.device))


def _moved(value: Any, device: torch.device) -> Any:
    if isinstance(value, torch.device):
        return device
    if isinstance(value, Tensor):
        return value.to(device)
    if isinstance(value, TakenRows):
        return value.dense.to(device)
    if isinstance(value, dgl.DGLGraph):
        return value if value.device == device else DeviceGraph(on_host(value), device)
    if is_dataclass(value) and not isinstance(value, type):
        old = {field.name: getattr(value, field.name) for field in fields(value) if field.init}
    elif isinstance(value, Mapping | list | tuple):
        old = dict(value if isinstance(value, Mapping) else enumerate(value))  # type: ignore[arg-type]
    else:
        return value
    new = {key: _moved(item, device) for key, item in old.items()}
    if all(map(is_, new.values(), old.values(), strict=True)):
        return value
    if isinstance(value, Mapping):
        return new
    if isinstance(value, list | tuple):
        return getattr(value, "_make", type(value))(new.values())
    return replace(value, **new)

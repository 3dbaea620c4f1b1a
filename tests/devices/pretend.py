"""A device that is not the CPU, but whose sums are done there.

Like a GPU, it refuses to mix its tensors with the CPU's, or to give them to NumPy or DGL's library.
"""

from contextlib import contextmanager
from unittest.mock import patch

import torch
from torch.utils._python_dispatch import TorchDispatchMode, return_and_correct_aliasing
from torch.utils._pytree import tree_leaves, tree_map_only

DEVICE = torch.device("meta")  # only its name is used
_aten = torch.ops.aten
# CUDA also takes the CPU's tensors in these.
_INDEXING = _aten.index.Tensor, _aten.index_put_.default, _aten._index_put_impl_.default


class Elsewhere(torch.Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    def __new__(cls, inner):
        tensor = torch.Tensor._make_wrapper_subclass(
            cls,
            inner.shape,
            inner.stride(),
            inner.storage_offset(),
            dtype=inner.dtype,
            device=DEVICE,
        )
        tensor.inner = inner
        return tensor

    def __repr__(self):
        return f"Elsewhere({self.inner})"

    def tolist(self):
        return self.inner.tolist()

    def numpy(self, *, force=False):
        if not force:
            raise TypeError("can't convert a device's tensor to numpy")
        return self.inner.detach().numpy().copy()

    @classmethod
    def __torch_dispatch__(cls, function, types, arguments=(), options=None):
        return _run(function, arguments, options or {})


def _run(function, arguments, options):
    tensors = [x for x in tree_leaves((arguments, options)) if isinstance(x, torch.Tensor)]
    is_here, wanted = any(isinstance(x, Elsewhere) for x in tensors), options.get("device")
    if not is_here and (wanted is None or wanted.type != DEVICE.type):
        return function(*arguments, **options)
    allowed = function is _aten.copy_.default or (
        function in _INDEXING and isinstance(arguments[0], Elsewhere)
    )
    if is_here and not allowed and any(x.is_cpu and x.ndim for x in tensors):
        raise RuntimeError(f"{function} found tensors on two devices")
    plain, named = tree_map_only(Elsewhere, lambda x: x.inner, (arguments, options))
    if wanted is not None:
        named["device"] = torch.device("cpu")
    result = function(*plain, **named)
    if wanted is not None and wanted.type == "cpu":
        return result
    if function._schema.is_mutable and torch.Tag.inplace_view not in function.tags:
        return None if result is None else options.get("out", arguments[0])
    wrapped = tree_map_only(torch.Tensor, Elsewhere, result)
    return return_and_correct_aliasing(function, arguments, options, wrapped)


class _Creating(TorchDispatchMode):
    def __torch_dispatch__(self, function, types, arguments=(), options=None):
        return _run(function, arguments, options or {})


@contextmanager
def pretending():
    # DGL copies between the CPU and CUDA only.
    with _Creating(), patch("dgl.backend.copy_to", lambda x, device, **_: x.to(device)):
        yield DEVICE

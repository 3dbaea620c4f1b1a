"""Speed and memory beside the peers, measured in one run. See docs/performance.md."""

from contextlib import suppress

with suppress(ImportError):  # gensim's environment has no torch
    import torch

    import runner  # noqa: F401 (DGL imports only after it)

    # torch has dropped this, and PyG 2.8 calls it on a few record classes as it is imported.
    torch.jit.script = lambda unchanged: unchanged

"""What must happen before the first `import dgl`."""

import os
import sys
from types import ModuleType


def prepare_dgl_import() -> None:
    # Otherwise DGL asks its own settings file, and writes one if there is none.
    os.environ["DGLBACKEND"] = "pytorch"
    # DGL 2.1 always imports GraphBolt, whose binary loads only beside torch 2.2 or older.
    sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))

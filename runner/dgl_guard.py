"""Getting DGL to install and import, on a Python and a torch that are newer than it is."""

import os
import subprocess
import sys
import sysconfig
from importlib import metadata
from importlib.abc import MetaPathFinder
from types import ModuleType

from runner.errors import UserError

_RELEASE, _BUILT_FOR_PYTHON = "2.1.0", "3.12"


class _ExplainsMissingDGL(MetaPathFinder):
    """Python's own error would suggest `pip install dgl`, which gives version 0.1."""

    def find_spec(self, fullname: str, *_: object, **__: object) -> None:
        if fullname == "dgl" and not _is_installed():
            raise UserError("DGL 2 is not installed. Run `python -m runner install-dgl`.")


def prepare_dgl_import() -> None:
    # Otherwise DGL asks its own settings file, and writes one if there is none.
    os.environ["DGLBACKEND"] = "pytorch"
    # DGL 2.1 always imports GraphBolt, whose binary loads only beside torch 2.2 or older.
    sys.modules.setdefault("dgl.graphbolt", ModuleType("dgl.graphbolt"))
    sys.meta_path.insert(0, _ExplainsMissingDGL())


def install_dgl() -> bool:
    """pip would not choose this wheel, but its library is plain C, which any Python can call."""
    if _is_installed():
        return True
    pip = [sys.executable, "-m", "pip", "--quiet"]
    wheel = [f"dgl=={_RELEASE}", "--no-deps", f"--python-version={_BUILT_FOR_PYTHON}"]
    steps = [["uninstall", "--yes", "dgl"]] if _versions() else []
    steps += [["install", *wheel, f"--target={sysconfig.get_path('platlib')}"]]
    return all(subprocess.call([*pip, *step]) == 0 for step in steps)


def _versions() -> list[str]:
    return [found.version for found in metadata.distributions(name="dgl")]


def _is_installed() -> bool:
    return any(version.startswith("2.") for version in _versions())

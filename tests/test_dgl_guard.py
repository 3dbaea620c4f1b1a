"""DGL is installed by a command of ours. `make test-install` runs it for real."""

import subprocess
import sys

import pytest

from runner import dgl_guard
from tests.support import cli


@pytest.mark.parametrize("versions", [[], ["0.1.3"]])
def test_a_run_without_a_usable_dgl_names_the_command(versions):
    program = (
        f"import runpy, runner.dgl_guard as guard; guard._versions = lambda: {versions};"
        "runpy.run_module('runner')"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr == "Error: DGL 2 is not installed. Run `python -m runner install-dgl`.\n"


@pytest.mark.parametrize(
    ("versions", "pip_status", "steps"),
    [
        (["2.4.0+cu124"], 0, []),
        ([], 0, ["install"]),
        (["0.1.3"], 0, ["uninstall", "install"]),
        (["0.1.3"], 1, ["uninstall"]),
    ],
)
def test_installing_replaces_only_a_dgl_that_cannot_work(versions, pip_status, steps, monkeypatch):
    asked = []
    monkeypatch.setattr(dgl_guard, "_versions", lambda: versions)
    monkeypatch.setattr(subprocess, "call", lambda words: asked.append(words[4]) or pip_status)
    assert (cli("install-dgl"), asked) == (pip_status, steps)

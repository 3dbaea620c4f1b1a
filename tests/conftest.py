import gc
import logging
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import torch
from hypothesis import settings

from runner import runtime
from runner.allocation import tune_allocation

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

REAL_MIRROR = os.environ.get("RUNNER_DATA_MIRROR", "")
UNUSED_LOOPBACK_PORT = "http://127.0.0.1:9"


def pytest_collection_finish():
    tune_allocation()
    gc.freeze()  # or every full collection walks all of torch


@pytest.fixture(autouse=True)
def _threads(request, monkeypatch):
    """The models' own tests use every core. Elsewhere, waking a second thread only costs time."""
    if request.path.parent.name != "models":
        monkeypatch.setattr(runtime, "_DEFAULT_THREADS", 1)
        monkeypatch.setenv("OMP_NUM_THREADS", "1")
    runtime.use_threads(None)


@pytest.fixture(autouse=True)
def _isolated(request, tmp_path, monkeypatch):
    """Each test has its own working folder and cache, and no route to the real data hosts."""
    mirror = UNUSED_LOOPBACK_PORT
    if request.node.get_closest_marker("real_data"):
        folder = request.config.invocation_params.dir / REAL_MIRROR
        if not (REAL_MIRROR and folder.is_dir()):
            pytest.skip("RUNNER_DATA_MIRROR is not a folder")
        mirror = str(folder)
    for name in [name for name in os.environ if name.startswith("WANDB_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("RUNNER_DATA_MIRROR", mirror)
    monkeypatch.setenv("RUNNER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    # The command line takes over this logger.
    monkeypatch.setattr(logging.getLogger("runner"), "handlers", [])
    monkeypatch.setattr(logging.getLogger("runner"), "propagate", True)
    torch.default_generator.manual_seed(0)


@pytest.fixture(autouse=True)
def _without_gpu(request, monkeypatch):
    """`device=auto` would take one, and its runs do not repeat bit for bit."""
    if not request.node.get_closest_marker("gpu"):
        monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")


@pytest.fixture
def empty_home(monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))


@pytest.fixture
def proxied_requests(monkeypatch):
    """What is asked of a loopback proxy, which stands in for the whole network."""
    requests = []

    class Refuse(BaseHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.requestline)

    with HTTPServer(("127.0.0.1", 0), Refuse) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        for name in "HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy":
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield requests
        proxy.shutdown()

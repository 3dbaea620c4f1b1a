"""Helpers that several test modules share."""

import csv
import hashlib
import os
import subprocess
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import networkx as nx
import numpy as np
import scipy.sparse as sp
import torch

from runner import experiment
from runner.assembly import learner_for, view_for
from runner.catalogue import Catalogue
from runner.cli import main
from runner.datasets.dataset import EDGE, Dataset, build_graph
from runner.datasets.download import Source
from runner.job import Job
from runner.models.devices.moving import CPU
from runner.settings import bind
from runner.trainer import Trainer

ROOT = Path(__file__).parents[1]
COMMIT = "0" * 40
QUIET = "wandb.mode=disabled"
_FILES = {k: v for k, v in Catalogue().options("dataset")["files"].items() if k != "defaults"}
MODELS = Catalogue().options("model")
_HOMES = {
    "bipartite_links": "bipartite",
    "edge_features": "attributed",
    "edges": "necklaces",
    "metapath_links": "academic",
    "metapaths": "academic",
    "relation_links": "multiplex",
    "relations": "academic",
    "series": "ripples",
    "signs": "signed",
    "snapshot_links": "temporal",
    "snapshots": "temporal",
}


def cli(command):
    """Run a command line in this process, without W&B, and return its exit code."""
    return main([*command.split(), QUIET])


def process(*arguments, **options):
    command = [sys.executable, "-m", "runner", *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options
    )


@cache
def plan(overrides=""):
    return Job.compose(overrides.split()).plan


def home_of(model):
    """Overrides for this model on an embedded dataset of its kind."""
    about = MODELS[model]
    dataset = _HOMES.get(about["about"]["reads"], "karate")
    return f"model={model} dataset={'necklaces' if model in ('diffpool', 'dgcnn') else dataset}"


def finished(overrides, config_dir=None):
    """The record of a run that must succeed."""
    record = experiment.run(Job.compose([*overrides.split(), QUIET], config_dir))
    assert (record.status, record.error) == ("finished", "")
    return record


def plain(graph, **more):
    """The dataset of a NetworkX graph whose nodes count from 0."""
    links = nx.to_scipy_sparse_array(graph, range(len(graph)))
    return Dataset(build_graph({EDGE: links}, weighted=nx.is_weighted(graph)), **more)


def train(overrides, dataset, device=CPU):
    """The pipeline's steps on a dataset made by a test, with nothing written."""
    chosen = plan(overrides)
    task = chosen.make_task(dataset, chosen.settings.seed)
    assert task.training_data.labels is None
    view = view_for(chosen, task.training_data)
    model, objective, score, _ = learner_for(chosen, task, view, device)
    list(Trainer(objective, chosen.settings.train).epochs())
    with torch.no_grad():
        outcome = score()
    weights = objective.state_dict()
    return SimpleNamespace(model=model, view=view, weights=weights, outcome=outcome)


def embed(overrides, graph):
    """A frozen model's vectors for a NetworkX graph."""
    trained = train(f"task=embedding {overrides}", plain(graph))
    return trained.model(trained.view).detach().numpy()


def folder_of(record):
    return Path("outputs/runs", record.run_id)


def read_rows(path="outputs/results.csv"):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else text.encode())


def load_files(edges, nodes=None, /, **settings):
    """The dataset of files with these contents, or of the paths in `settings`."""
    for name, content in ("edges", edges), ("nodes", nodes):
        if content is not None:
            write(settings.setdefault(name, f"{name}.csv"), content)
    return bind("dataset", _FILES | settings)()


def named_edges(dataset, data=None, relation=None):
    """A relation's edges as pairs of ids, each with its `data` if that is asked for."""
    source, relation, target = dataset.graph.to_canonical_etype(relation)
    pairs = zip(*(ends.tolist() for ends in dataset.graph.edges(etype=relation)), strict=True)
    named = [(dataset.ids_of(source)[u], dataset.ids_of(target)[v]) for u, v in pairs]
    if data is None:
        return sorted(named)
    return sorted(zip(named, dataset.graph.edges[relation].data[data].tolist(), strict=True))


def write_people(count=120, seed=0, folder="."):
    """Two friendly camps, whose age and town hint at the camp. A tenth have no label."""
    rng = np.random.default_rng(seed)
    graph = nx.planted_partition_graph(2, count // 2, 0.15, 0.01, seed)
    edges = "".join(f"p{seed}-{u},p{seed}-{v}\n" for u, v in graph.edges)
    write(f"{folder}/edges.csv", f"source,target\n{edges}")
    rows = ["id,label,age,town"]
    for node, camp in graph.nodes(data="block"):
        label = ["red", "blue"][camp] if node % 10 else ""
        town = rng.choice(["Rome", "Oslo", ["Rome", "Lima"][camp]])
        rows.append(f"p{seed}-{node},{label},{rng.normal(30 + 15 * camp, 10):.1f},{town}")
    write(f"{folder}/nodes.csv", "\n".join(rows))
    return f"dataset.edges={folder}/edges.csv dataset.nodes={folder}/nodes.csv"


def publish(files):
    """Put these files in a mirror folder, point the runner at it, and return their source."""
    folder = Path("mirror/lab/data", COMMIT)
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    os.environ["RUNNER_DATA_MIRROR"] = str(Path("mirror").absolute())
    return Source(
        repository="lab/data",
        commit=COMMIT,
        sha256={name: hashlib.sha256(content).hexdigest() for name, content in files.items()},
        citation="The test suite",
        terms="For tests only",
    )


def random_links(sources, targets=None, density=0.2, seed=0):
    """Directed links in which the last node has no in-edges and the first has no edges at all."""
    links = np.random.default_rng(seed).random((sources, targets or sources)) < density
    links[0] = links[:, 0] = links[:, -1] = False
    if targets is None:
        np.fill_diagonal(links, False)
    return sp.csr_array(links)


def randomise(module):
    """Biases start at zero, which would hide a misplaced one."""
    with torch.no_grad():
        for parameter in module.parameters():
            parameter.normal_(std=0.4)
    return module


def assert_same_function(ours, theirs, inputs):
    """Equal values, and equal gradients for `inputs`."""
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=2e-5)
    direction = torch.randn_like(ours)
    gradients = (torch.autograd.grad(out, inputs, direction) for out in (ours, theirs))
    torch.testing.assert_close(*gradients, rtol=1e-3, atol=1e-4)

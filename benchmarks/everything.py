"""Every model and every command as a whole process, on generated graphs of two sizes."""

import tempfile
from pathlib import Path

from benchmarks.processes import cold, run_module, run_ours
from runner.catalogue import Catalogue, Table
from runner.job import Job

MODELS = Catalogue().options("model")
SCALE = 20
_PLAIN = "dataset=planted dataset.seed=7 dataset.features=32 dataset.nodes={0}", 1000
# For what a model reads, or for its name: a job, and the size of its small graph.
_GRAPHS = {
    "metapaths metapath_links relations": ("dataset=academic dataset.authors={0}", 1000),
    "relation_links gatne_inductive": ("dataset=multiplex dataset.nodes={0}", 1000),
    "bipartite_links": ("dataset=bipartite dataset.users={0} dataset.items={0}", 500),
    "signs": ("dataset=signed dataset.nodes={0}", 1000),
    "snapshots snapshot_links": ("dataset=temporal dataset.nodes={0}", 200),
    "edge_features": ("dataset=attributed dataset.nodes={0}", 1000),
    "edges gin fingerprints diffpool dgcnn": (
        "dataset=necklaces task.folds=1 dataset.graphs={0}",
        200,
    ),
    "series": ("dataset=ripples dataset.nodes={0}", 20),
    "common_neighbours adamic_adar degree_product popularity": (
        f"task=link_prediction {_PLAIN[0]}",
        1000,
    ),
}
_PHASES = "start-up", "loading", "training", "scoring", "writing"


def model(name: str) -> Table:
    """The large graph gets a tenth of the default training."""
    by_word = {word: job for words, job in _GRAPHS.items() for word in words.split()}
    template, size = by_word.get(name) or by_word.get(MODELS[name]["about"]["reads"], _PLAIN)
    small, large = ([f"model={name}", *template.format(n).split()] for n in (size, SCALE * size))
    epochs = Job.compose(small).config["train"]["epochs"]
    if epochs > 1:
        large.append(f"train.epochs={-(-epochs // 10)}")
    elif key := next((key for key in ("walks", "samples") if key in MODELS[name]), None):
        large.append(f"model.{key}={-(-MODELS[name][key] // 10)}")
    with cold():
        rows = [_phases("small, cold", small), _phases("small", small), _phases("large", large)]
    return Table(name, ["", "process s", *_PHASES, "epochs", "peak MB"], rows)


def _phases(label: str, job: list[str]) -> list[str]:
    process, record = run_ours(*job)
    seconds = record.seconds | {"training": record.train_seconds}
    seconds["start-up"] = process.seconds - sum(seconds.values())
    times = [process.seconds, *map(seconds.get, _PHASES)]
    return [label, *(f"{x:.1f}" for x in times), str(record.epochs), f"{process.peak_mb:.0f}"]


def commands() -> Table:
    rows: dict[str, list[str]] = {}
    with cold():
        for nodes in 1000, 1000, 100_000:
            with tempfile.TemporaryDirectory() as folder:
                for name, command in _commands(nodes, folder):
                    seconds = run_module("runner", *command.split()).seconds
                    rows.setdefault(name, [name]).append(f"{seconds:.1f}")
    header = ["command", "s, 1,000 nodes, cold", "s, 1,000 nodes", "s, 100,000 nodes"]
    return Table("commands", header, list(rows.values()))


def _commands(nodes: int, folder: str):
    graph = f"{_PLAIN[0].format(nodes)} output_dir={folder}"
    yield "list", "list"
    yield "describe", f"describe {graph}"
    yield "a link run of 5 epochs", f"{graph} task=link_prediction train.epochs=5"
    (run,) = Path(folder, "runs").iterdir()
    yield "predict, every node's top 10", f"predict run={run} output_dir={folder}"
    yield "a sweep of 4 runs of 5 epochs", f"-m {graph} train.epochs=5 seed=range(4)"
    yield "tune, 4 such trials and 2 seeds", f"tune {graph} train.epochs=5 trials=4 seeds=2"
    yield "report", f"report {folder}"

"""`python -m runner predict`: put a finished run to use."""

import logging
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import torch
from omegaconf import OmegaConf
from pydantic import Field, PositiveInt

from runner.catalogue import Catalogue
from runner.datasets.dataset import Dataset
from runner.datasets.user.lookup import read_nodes, read_pairs
from runner.datasets.user.options import TableOptions
from runner.errors import UserError
from runner.files import replacing
from runner.new_graph import embed_new
from runner.overrides import parse, value_of
from runner.restore import Restored
from runner.settings import Section, check
from runner.store import Store
from runner.tasks.exports import pair_columns, table, typed_rows
from runner.tasks.link_split import pair_space
from runner.tasks.task import PairReadout, Writer
from runner.tasks.top_links import require_few_enough, top_links
from runner.tasks.training import Embeddings

_DEFAULT_TOP = 10
_log = logging.getLogger(__name__)


class Request(Section):
    run: str | None = None
    pairs: str | None = None
    top: PositiveInt | None = None
    sources: str | None = None
    dataset: dict[str, Any] = Field(default_factory=dict)  # a new graph, or how to read the pairs
    output: str | None = None
    output_dir: str = "outputs"
    wandb: Any = None  # allowed as in every command, though nothing is logged


class _Reading(Section):
    dataset: TableOptions


def predict(arguments: Sequence[str], catalogue: Catalogue) -> None:
    request = _parse(arguments)
    output = _output_path(request)
    restored = Restored.of(_run_folder(request), catalogue)
    readout = restored.outcome.readout
    if not isinstance(readout, PairReadout) and (request.pairs or request.top or request.sources):
        raise UserError(
            f"This run's task is {restored.record.task}. For pairs, train task=link_prediction."
        )
    dataset, embeddings = restored.job.dataset, restored.embeddings
    if request.dataset.keys() - TableOptions.__annotations__:
        dataset, embeddings = embed_new(restored, request.dataset)
        for note in dataset.notes:
            _log.info("%s", note)

    with torch.no_grad():
        if isinstance(readout, PairReadout):
            write = _pair_predictions(
                request, _reading(request, restored), readout, dataset, embeddings
            )
        else:
            write = readout(dataset, embeddings)
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing(output) as scratch:
        write(scratch)
    print(f"Predictions: {output}")


def _parse(arguments: Sequence[str]) -> Request:
    values = OmegaConf.create()
    for override in parse(arguments):
        OmegaConf.update(values, override.key_or_group, value_of(override))
    request = check(Request, OmegaConf.to_container(values))  # type: ignore[arg-type]
    if request.pairs and (request.top or request.sources):
        raise UserError("Ask for pairs=FILE or for the top links, not both.")
    return request


def _run_folder(request: Request) -> Path:
    if request.run:
        return Path(request.run).expanduser()
    root = Path(request.output_dir).expanduser().absolute()
    records = Store(root).records() if (root / "runs").is_dir() else {}
    for folder, record in reversed(records.items()):
        if record.status == "finished" and record.purpose == "train":
            _log.info("The latest finished run is %s: %s", folder, record.label)
            return folder
    raise UserError(f"There is no finished run in {root}. Train one, or give run=DIR.")


def _output_path(request: Request) -> Path:
    if request.output is None:
        name = f"{datetime.now():%Y%m%d-%H%M%S-%f}.csv"
        return Path(request.output_dir).expanduser().absolute() / "predictions" / name
    if (path := Path(request.output).expanduser().absolute()).exists():
        raise UserError(f"{path} exists. Delete it, or choose another output.")
    return path


def _reading(request: Request, restored: Restored) -> TableOptions:
    """The pairs or sources may name their columns as the run's own files did."""
    own, asked = restored.job.config["dataset"], request.dataset
    options = {
        "columns": own.get("columns", {}) | asked.get("columns", {}),
        "encoding": asked.get("encoding", own.get("encoding", "utf-8")),
        **{key: asked.get(key) for key in ("header", "separator", "decimal")},
        **{key: asked.get(key, []) for key in ("ignore", "categories")},
    }
    return check(_Reading, {"dataset": options}).dataset


def _pair_predictions(
    request: Request,
    reading: TableOptions,
    readout: PairReadout,
    dataset: Dataset,
    embeddings: Embeddings,
) -> Writer:
    ends, by_type, rows = readout.ends, readout.scores(embeddings), {}
    if request.pairs:
        pairs = read_pairs(Path(request.pairs).expanduser(), reading, dataset, ends)
        named = pair_columns(dataset, ends, pairs)
        for name, scores in by_type.items():
            rows[name] = pl.DataFrame(named | {"score": scores(pairs).numpy()})
        return table(typed_rows(rows))
    if not readout.ranks_links:
        raise UserError("This run predicts the signs of given pairs. Add pairs=FILE.")
    sources, top = np.arange(dataset.graph.num_nodes(ends[0])), request.top or _DEFAULT_TOP
    if request.sources:
        sources = read_nodes(Path(request.sources).expanduser(), reading, dataset, ends[0])
    targets, advice = dataset.graph.num_nodes(ends[1]), "List fewer nodes in sources=FILE."
    require_few_enough(len(sources) * len(by_type), targets, top, advice)
    for name, scores in by_type.items():
        known = pair_space(dataset, ends, name).as_matrix()
        pairs, ranks, values = top_links(scores, sources, known, top)
        named = pair_columns(dataset, ends, pairs)
        rows[name] = pl.DataFrame(named | {"rank": ranks, "score": values})
    return table(typed_rows(rows))

"""The loss that trains a model to continue a series on every node."""

from collections.abc import Iterator
from dataclasses import replace

import dgl
import numpy as np
import polars as pl
import scipy.sparse as sp
import torch
from torch import Tensor

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError, UserError
from runner.models.contracts import Forecaster
from runner.models.graphs import once_per_graph, to_adjacency, to_graph
from runner.models.sampling.passes import on_device
from runner.models.views import GraphView, View
from runner.tasks.metrics import regression_scores
from runner.tasks.targets import Numbers
from runner.tasks.training import Embeddings, EncoderMaker, EncoderObjective


class Windows:
    """Every run of `history` steps in a part of the series, with the `horizon` steps after it."""

    def __init__(self, values: np.ndarray, history: int, horizon: int, scale: Numbers) -> None:
        # A missing input is the node's last known value, or else the training mean.
        filled = pl.from_numpy(values, orient="row").fill_nan(None).fill_null(strategy="forward")
        inputs = scale.scaled(torch.tensor(filled.to_numpy().T)).nan_to_num()
        self.past = inputs.unfold(1, history, 1)  # [nodes, windows, steps]
        self.future = torch.tensor(values.T).unfold(1, history + horizon, 1)[..., history:]
        self.count = self.future.shape[1]


class ForecastObjective(EncoderObjective):
    """A node encoder is given a node's past as its features."""

    summary = "earlier steps trained the model"
    batch_size = 32

    def __init__(
        self, make_encoder: EncoderMaker, view: View, train: Windows, val: Windows, scale: Numbers
    ) -> None:
        self._history, horizon = train.past.shape[2], train.future.shape[2]
        if issubclass(make_encoder.kind, Forecaster):
            encoder = make_encoder.make(view, self._history, horizon)
        elif type(view) is GraphView:
            encoder = make_encoder(horizon, _side_by_side(view, train.past[:, :1]))
        else:
            raise IncompatibleError(REFUSAL)
        super().__init__(encoder, view)
        self._train, self._val, self._scale = train, val, scale
        if not list(self.parameters()):
            self.summary = "nothing to train"

    def losses(self) -> Iterator[Tensor]:
        for windows in self.batches(self._train.count):
            truth = self._scale.scaled(self._train.future[:, windows])
            errors = self._forecast(self.view, self._train.past[:, windows]) - truth.nan_to_num()
            known = ~truth.isnan()
            yield (errors * known).square().sum() / known.sum().clamp(min=1)

    def validate(self) -> dict[str, float]:
        scores = regression_scores(self._val.future.numpy(), self.forecasts(self._val))
        return {"loss": (scores["rmse"] / self._scale.spread) ** 2} | scores

    def forecasts(self, windows: Windows) -> np.ndarray:
        batches = windows.past[:, : windows.count].split(self.batch_size, dim=1)
        return self._scale.unscaled(
            torch.cat([self._forecast(self.view, b) for b in batches], dim=1)
        )

    def embed(self, dataset: Dataset, view: View) -> Embeddings:
        """The steps after the end of the dataset's series."""
        if dataset.series is None:
            return {}
        if len(dataset.series.times) < self._history:
            raise UserError(f"The series must have {self._history} rows or more.")
        past = Windows(dataset.series.values, self._history, 0, self._scale).past[:, -1:]
        return {
            dataset.target: torch.from_numpy(self._scale.unscaled(self._forecast(view, past)[:, 0]))
        }

    def _forecast(self, view: View, past: Tensor) -> Tensor:
        view, inputs = on_device(view, self.device), past.contiguous().to(self.device)
        if isinstance(view, GraphView):
            changes = self.encoder(_side_by_side(view, inputs)).unflatten(0, past.shape[:2])
        else:
            changes = self.encoder(view, inputs)
        return past[..., -1:] + changes.cpu()


REFUSAL = (
    "This model cannot forecast. Use stgcn, dynamic_gcn, last_value or an encoder such as gcn."
)


def _side_by_side(view: GraphView, past: Tensor) -> GraphView:
    """A copy of the graph for each window."""
    rows = dict.fromkeys(view.rows, slice(0, past.shape[0] * past.shape[1]))
    return replace(
        view, graph=_copies(view.graph, past.shape[1]), features=past.flatten(0, 1), rows=rows
    )


@once_per_graph
def _copies(graph: dgl.DGLGraph, count: int) -> dgl.DGLGraph:
    return to_graph(sp.kron(to_adjacency(graph), sp.eye_array(count, dtype=bool), format="csc"))

"""Predict the next steps of every node's series from its last ones."""

from dataclasses import replace

import numpy as np
import polars as pl
from pydantic import PositiveInt

from runner.datasets.dataset import Dataset
from runner.errors import IncompatibleError, UserError
from runner.models.views import View
from runner.tasks.exports import Columns, table
from runner.tasks.forecast_objective import REFUSAL, ForecastObjective, Windows
from runner.tasks.metrics import regression_scores
from runner.tasks.splits import Shares, share_names
from runner.tasks.targets import Numbers
from runner.tasks.task import Outcome, Task, Writer
from runner.tasks.training import Embeddings, EncoderMaker


class Forecasting(Task[ForecastObjective]):
    """Training, validation and test follow one another in time, and no window spans two."""

    has_fixed_split = makes_inputs = True

    def __init__(
        self,
        dataset: Dataset,
        seed: int,
        *,
        history: PositiveInt,
        horizon: PositiveInt,
        split: Shares,
    ) -> None:
        if dataset.series is None:
            raise IncompatibleError(
                "This dataset has no series. Use one such as ripples, or add dataset.series=PATH."
            )
        self.protocol = f"{share_names(*split)} split in time; {horizon} steps ahead from {history}"
        times, values = dataset.series
        cuts = [int(round(share * len(times), 6)) for share in np.cumsum(split)]
        parts = np.split(values.astype(float), cuts)
        for name, part in zip(("training", "validation", "test"), parts, strict=True):
            if len(part) < history + horizon or np.isnan(part[history:]).all():
                raise UserError(
                    f"The {name} part has {len(part)} of the {len(times)} steps, and no window of "
                    f"{history + horizon} with a value to predict.\n"
                    "Lower task.history or task.horizon, or change task.split."
                )
        self._dataset = dataset
        self._scale = Numbers.fit(parts[0])
        self._test_times = times[cuts[1] :]
        self._train, self._val, self._test = (
            Windows(p, history, horizon, self._scale) for p in parts
        )
        self.training_data = self.with_inputs(dataset.for_training())
        self.notes = ["Ignored: node features."] * bool(dataset.features or dataset.attributes)

    def with_inputs(self, dataset: Dataset) -> Dataset:
        """A placeholder, as a node's inputs are its past."""
        return replace(
            dataset, features={dataset.target: np.ones((dataset.target_count, 1))}, encodings={}
        )

    def objective(self, make_encoder: EncoderMaker, view: View) -> ForecastObjective:
        return ForecastObjective(make_encoder, view, self._train, self._val, self._scale)

    def require_rows(self, view: View) -> None:
        raise IncompatibleError(REFUSAL)

    def probe(self, embeddings: Embeddings) -> Outcome:
        raise IncompatibleError(REFUSAL)

    def score(self, trained: ForecastObjective, embeddings: Embeddings) -> Outcome:
        truth, predicted = self._test.future.numpy(), trained.forecasts(self._test)
        nodes, windows, steps = np.indices(truth.shape).reshape(3, -1)
        rows: Columns = {
            "id": pl.Series(self._dataset.target_ids).gather(nodes),
            "time": pl.Series(self._test_times).gather(self._test.past.shape[2] + windows + steps),
            "steps_ahead": steps + 1,
            "label": pl.Series(truth.ravel(), nan_to_null=True),
            "prediction": predicted.ravel(),
        }
        ahead = _ahead(self._dataset, trained.embed(self._dataset, trained.view))
        by_step = {
            str(step + 1): regression_scores(truth[..., step], predicted[..., step])["rmse"]
            for step in np.flatnonzero(~np.isnan(truth).all((0, 1)))
        }
        return Outcome(
            regression_scores(self._val.future.numpy(), trained.forecasts(self._val)),
            regression_scores(truth, predicted),
            {"predictions.csv": table(rows), "forecast.csv": ahead},
            lambda data, z: ahead if data is self._dataset else _ahead(data, z),
            {"test_rmse_by_steps_ahead": by_step},
        )


def _ahead(dataset: Dataset, forecasts: Embeddings) -> Writer:
    steps = forecasts[dataset.target].numpy().T
    return table(
        {"id": dataset.target_ids} | {f"step_{n}": x for n, x in enumerate(steps, start=1)}
    )

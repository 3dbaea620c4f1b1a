"""Node regression and forecasting."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from sklearn import linear_model, metrics, preprocessing

from runner.datasets.targets import Split
from runner.errors import IncompatibleError, UserError
from runner.tasks.targets import Numbers
from tests.support import finished, folder_of, plan, read_rows, train


@pytest.fixture(scope="module")
def ripples():
    return plan("dataset=ripples").load_dataset()


def with_series(dataset, values):
    return replace(dataset, series=dataset.series._replace(values=values))


def test_regression_scores_are_those_of_its_predictions_and_need_the_edges():
    job = "dataset=influence model.dropout=0 model.layers=1"
    record, blind = (finished(f"{job} model={model}") for model in ("graphsage", "mlp"))
    rows = [
        row for row in read_rows(folder_of(record) / "predictions.csv") if row["split"] == "test"
    ]
    pair = [[float(row[name]) for row in rows] for name in ("label", "prediction")]
    oracles = metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score
    assert list(record.test.values()) == pytest.approx([oracle(*pair) for oracle in oracles])
    assert blind.test["r2"] < 0.2 < 0.7 < record.test["r2"]


@pytest.mark.parametrize("model", ["gcn", "gae"])
def test_the_test_values_sway_no_prediction_and_the_unit_no_score(model):
    dataset = replace(
        plan("dataset=influence").load_dataset(), split=Split(*np.split(np.arange(500), [300, 400]))
    )
    values = [
        dataset.values,
        dataset.values + 99 * (np.arange(500) >= 400),
        1e9 + 1024 * dataset.values,
    ]
    job = f"model={model} task=node_regression train.epochs=5"
    plain, changed, scaled = (train(job, replace(dataset, values=v)).outcome for v in values)
    assert (plain.val == changed.val, plain.test == changed.test) == (True, False)
    assert scaled.test["rmse"] == pytest.approx(1024 * plain.test["rmse"], rel=1e-3)


def test_the_ridge_probe_is_scikit_learns():
    x = torch.randn(60, 20) * torch.arange(1, 21)
    y = (x[:, 0] + torch.randn(60)).double()
    target = Numbers.fit(y[:30].numpy())
    scaled = preprocessing.StandardScaler().fit(x[:30]).transform(x)
    fits = [
        linear_model.Ridge(30 * alpha).fit(scaled[:30], y[:30]).predict(scaled[30:])
        for alpha in np.logspace(-5, 2, 8)
    ]
    best = min(fits, key=lambda predicted: metrics.mean_squared_error(y[30:], predicted))
    ours = target.probe((x[:30], y[:30]), (x[30:], y[30:]))(x[30:])
    np.testing.assert_allclose(target.unscaled(ours[:, 0]), best, atol=1e-3)


def test_the_last_value_is_scored_on_every_test_window(ripples):
    record, test = finished("dataset=ripples model=last_value"), ripples.series.values[320:]
    errors = np.array([test[t : t + 3] - test[t - 1] for t in range(12, 78)])
    assert record.test["rmse"] == pytest.approx(np.mean(errors**2) ** 0.5)
    assert record.test["mae"] == pytest.approx(np.abs(errors).mean())
    for row in read_rows(folder_of(record) / "predictions.csv")[::97]:
        series, time = ripples.series.values[:, int(row["id"])], int(row["time"])
        assert float(row["label"]) == series[time]
        assert float(row["prediction"]) == pytest.approx(series[time - int(row["steps_ahead"])])
    ahead = [float(row["step_3"]) for row in read_rows(folder_of(record) / "forecast.csv")]
    assert ahead == pytest.approx(test[-1])


def test_models_that_read_the_graph_forecast_best(ripples):
    def error(model):
        job = f"task=forecasting model={model} train.epochs=8 train.lr=0.01"
        return train(job, ripples).outcome.test["rmse"]

    with_graph = map(error, ["stgcn", "dynamic_gcn", "chebnet model.dropout=0"])
    assert max(with_graph) < 0.97 * error("mlp model.dropout=0") < error("last_value")


def test_the_future_reaches_neither_the_weights_nor_the_scaling(ripples):
    later = with_series(ripples, ripples.series.values * (1 + 9 * (np.arange(400) >= 320))[:, None])
    first, second = (
        train("task=forecasting model=stgcn train.epochs=1", d) for d in (ripples, later)
    )
    torch.testing.assert_close(first.weights, second.weights, rtol=0, atol=0)
    assert first.outcome.val == second.outcome.val


def test_a_missing_value_is_carried_forward_and_not_scored(ripples):
    values = np.tile(np.arange(20.0), (400, 1))
    values[np.random.default_rng(0).random(values.shape) < 0.1] = np.nan
    values[:, 3] = np.nan
    gappy = with_series(ripples, values)
    assert train("task=forecasting model=last_value", gappy).outcome.test["rmse"] < 1e-5
    assert train("task=forecasting model=stgcn train.epochs=1", gappy).outcome.test["rmse"] < 5


@pytest.mark.parametrize(
    ("job", "error", "message"),
    [
        ("task=forecasting model=deepwalk", IncompatibleError, "cannot forecast"),
        ("task=forecasting task.history=50", UserError, "validation part has 40"),
        ("task=forecasting model=stgcn task.history=4", UserError, "task.history=9 or more"),
        ("task=embedding model=stgcn", IncompatibleError, "Use task=forecasting"),
        ("task=node_regression", IncompatibleError, "no number to predict"),
        ("task=graph_regression", IncompatibleError, "is one graph"),
    ],
)
def test_what_cannot_work_is_refused(job, error, message, ripples):
    with pytest.raises(error, match=message):
        train(job, ripples)

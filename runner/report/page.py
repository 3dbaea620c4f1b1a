"""The report as one HTML page, which holds its own style, script and data."""

import csv
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from jinja2 import Environment, PackageLoader

from runner.overrides import for_hydra
from runner.records import HISTORY_FILE
from runner.report.comparison import Cell, Column, Comparison
from runner.report.layout import cost_sheet, legend, score_sheet, unit
from runner.report.projection import projection
from runner.report.runs import Run
from runner.scores import direction

_CURVES_PER_MODEL = 3
_POINTS_PER_CURVE = 120
_VECTOR_BYTES = 10**8  # read for all the projections together
_MOST_VECTOR_BYTES = 10**7


def page(comparisons: Sequence[Comparison]) -> str:
    cells = sum(len(column.cells) for each in comparisons for column in each.columns)
    budget = min(_MOST_VECTOR_BYTES, _VECTOR_BYTES // cells)
    sections = [
        {
            "scores": score_sheet(comparison),
            "costs": cost_sheet(comparison),
            "columns": [_charted(column, budget) for column in comparison.columns],
        }
        for comparison in comparisons
    ]
    templates = Environment(loader=PackageLoader("runner.report"), autoescape=True)
    key = legend("Bold", "Shaded", "?")
    return templates.get_template("report.html").render(sections=sections, legend=key)


def _charted(column: Column, budget: int) -> dict[str, Any]:
    scale = 100 if direction(column.metric) > 0 else 1
    cells = column.scored or [cell for cell in column.cells.values() if cell.picked.finished]
    return {
        "name": column.name,
        "unit": unit(column.metric),
        "metric": column.metric,
        "models": [
            {
                "name": cell.model,
                "runs": [
                    [
                        run.record.seed,
                        scale * cell.scores[run.record.seed],
                        run.record.train_seconds,
                    ]
                    for run in cell.runs
                ],
                "curves": [_curves(run) for run in cell.picked.finished[:_CURVES_PER_MODEL]],
                "effects": _effects(cell, scale),
                "metapaths": _metapath_weights(cell.picked.finished),
                "projection": projection((cell.runs or cell.picked.finished)[0].folder, budget),
            }
            for cell in cells
        ],
    }


def _curves(run: Run) -> dict[str, list[float]]:
    try:
        with (run.folder / HISTORY_FILE).open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        kept = rows[::-1][:: 1 + len(rows) // _POINTS_PER_CURVE][::-1]
        return {
            name: [float(f"{float(row[i]):.5g}") for row in kept] for i, name in enumerate(header)
        }
    except OSError, ValueError, IndexError:
        return {}  # the scores stand without it


def _effects(cell: Cell, scale: int) -> dict[str, list[tuple[Any, float]]]:
    """For each swept key, every setting's value and mean validation score."""
    effects: dict[str, list[tuple[Any, float]]] = {}
    for setting in cell.settings:
        if scores := setting.scores("val", cell.metric):
            for key in setting.config.setting.keys() & cell.varied:
                value = setting.config.setting[key]
                shown = value if type(value) in (int, float) else for_hydra(value)
                effects.setdefault(key, []).append((shown, scale * fmean(scores.values())))
    return effects


def _metapath_weights(runs: Sequence[Run]) -> list[tuple[str, float]]:
    tables = [run.record.findings.get("metapath_weights", {}) for run in runs]
    names = dict.fromkeys(name for table in tables for name in table)
    means = [(name, fmean(table.get(name, 0.0) for table in tables)) for name in names]
    return sorted(means, key=lambda pair: -pair[1])

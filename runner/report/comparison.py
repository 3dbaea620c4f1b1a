"""Models by datasets, for each task: which runs stand for a model, and how they compare."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean, stdev
from typing import Literal

from runner.errors import UserError, suggest
from runner.overrides import written
from runner.report.runs import Problem, Run, by_problem, differences
from runner.report.significance import LEAST_SEEDS, LEVEL, holm, paired_p
from runner.scores import direction, leading

Standing = Literal["best", "tied", "untested", "worse", "unscored"]

_DECIMALS = 12  # so that equal scores, summed in another order, have equal means


class Setting:
    """The runs of one model with the same settings. Of a seed's, the latest to finish counts."""

    def __init__(self, runs: Sequence[Run]) -> None:
        def preference(run: Run) -> tuple[bool, bool]:
            return bool(run.record.test), run.record.status == "finished"

        latest = {run.record.seed: run for run in sorted(runs, key=preference)}
        self.runs = [latest[seed] for seed in sorted(latest)]
        self.finished = [run for run in self.runs if run.record.status == "finished"]
        self.config = runs[0].config

    def scores(self, part: Literal["val", "test"], metric: str) -> dict[int, float]:
        each = ((run.record.seed, getattr(run.record, part)) for run in self.finished)
        return {seed: scores[metric] for seed, scores in each if metric in scores}

    @property
    def is_trial(self) -> bool:
        return all(run.record.purpose == "tune" for run in self.runs)


@dataclass
class Cell:
    model: str
    metric: str
    settings: list[Setting]
    p_value: float | None = None  # against the best, adjusted
    standing: Standing = "unscored"
    published: float | None = None
    published_otherwise: list[tuple[str, str, float]] = field(default_factory=list)  # by claim

    @cached_property
    def picked(self) -> Setting:
        """The best on validation, among those with enough seeds, over the seeds that they share."""
        settings = [setting for setting in self.settings if not setting.is_trial]
        counts = [len(setting.scores("test", self.metric)) for setting in settings]
        enough = min(max(counts), LEAST_SEEDS)
        rivals = [setting for setting, n in zip(settings, counts, strict=True) if n >= enough]
        val = {rival: scores for rival in rivals if (scores := rival.scores("val", self.metric))}
        if not val:
            return max(reversed(rivals), key=lambda rival: len(rival.finished))
        shared = set.intersection(*map(set, val.values()))

        def merit(setting: Setting) -> float:
            seeds = shared if len(shared) >= enough else val[setting]
            return direction(self.metric) * fmean(val[setting][seed] for seed in seeds)

        return max(val, key=merit)

    @cached_property
    def runs(self) -> list[Run]:
        return [run for run in self.picked.finished if self.metric in run.record.test]

    @cached_property
    def scores(self) -> dict[int, float]:
        return self.picked.scores("test", self.metric)

    @property
    def mean(self) -> float | None:
        return _mean(self.scores.values())

    @property
    def sd(self) -> float | None:
        return stdev(self.scores.values()) if len(self.scores) > 1 else None

    @property
    def val(self) -> float | None:
        return _mean(self.picked.scores("val", self.metric).values())

    @property
    def seconds(self) -> float | None:
        return _mean(run.record.train_seconds for run in self.picked.finished)

    @property
    def megabytes(self) -> float | None:
        return _mean(run.record.peak_memory_mb for run in self.picked.finished)

    @property
    def unfinished(self) -> Counter[str]:
        runs = (run.record for run in self.picked.runs if run.record.purpose != "tune")
        return Counter(record.status for record in runs if record.status != "finished")

    @property
    def error(self) -> str:
        return next((run.record.error for run in self.picked.runs if run.record.error), "")

    @cached_property
    def varied(self) -> list[str]:
        return differences([setting.config.setting for setting in self.settings])

    @property
    def choice(self) -> str:
        """How the picked setting differs from the others."""
        own = self.picked.config.setting
        return " ".join(written({key: own[key] for key in self.varied if key in own}))


@dataclass
class Column:
    problem: Problem
    metric: str
    cells: dict[str, Cell]
    name: str = ""

    @property
    def scored(self) -> list[Cell]:
        """Best first."""
        cells = [cell for cell in self.cells.values() if cell.scores]
        return sorted(cells, key=lambda cell: -direction(self.metric) * (cell.mean or 0))

    @property
    def example(self) -> Run:
        return next(iter(self.scored or self.cells.values())).picked.runs[-1]


@dataclass
class Comparison:
    task: str
    columns: list[Column]

    @cached_property
    def ranks(self) -> dict[str, float]:
        """Mean ranks, among the models that have a score in every column that has any."""
        columns = [column for column in self.columns if column.scored]
        if len(columns) < 2:
            return {}
        complete = set.intersection(*({cell.model for cell in c.scored} for c in columns))

        def rank(model: str, column: Column) -> float:
            means = [cell.mean for cell in column.scored if cell.model in complete]
            own = column.cells[model].mean
            return means.index(own) + (means.count(own) + 1) / 2

        return {model: fmean(rank(model, column) for column in columns) for model in complete}

    @property
    def models(self) -> list[str]:
        return sorted({model for column in self.columns for model in column.cells})


def compare(runs: Sequence[Run], metric: str | None) -> list[Comparison]:
    """A column that lacks the asked `metric` shows its usual one."""
    known = {name for run in runs for name in run.record.test}
    if metric and metric not in known:
        raise UserError(f"No run has a score called {metric}. {suggest(metric, known)}")
    by_task: dict[str, list[Column]] = {}
    for problem, own in by_problem(runs).items():
        if column := _column(problem, own, metric):
            by_task.setdefault(problem.task, []).append(column)
    for columns in by_task.values():
        _name(columns)
    return [Comparison(task, columns) for task, columns in by_task.items()]


def _column(problem: Problem, runs: Sequence[Run], asked: str | None) -> Column | None:
    names = list(dict.fromkeys(name for run in runs for name in run.record.test))
    metric = leading(names, asked if asked in names else None) if names else ""
    by_model: dict[str, dict[str, list[Run]]] = {}
    for run in runs:
        by_model.setdefault(run.record.model, {}).setdefault(run.config.setting_key, []).append(run)
    cells = {}
    for model, by_setting in sorted(by_model.items()):
        settings = list(map(Setting, by_setting.values()))
        if not all(setting.is_trial for setting in settings):
            cells[model] = Cell(model, metric, settings)
    column = Column(problem, metric, cells)
    _test_against_the_best(column.scored)
    return column if cells else None


def _test_against_the_best(cells: Sequence[Cell]) -> None:
    if not cells:
        return
    best, *others = cells
    raw = {cell.model: paired_p(best.scores, cell.scores) for cell in others}
    adjusted = holm({model: p for model, p in raw.items() if p is not None})
    best.standing = "best"
    for cell in others:
        cell.p_value = p = adjusted.get(cell.model)
        cell.standing = "untested" if p is None else "tied" if p >= LEVEL else "worse"
        if cell.mean == best.mean:
            cell.standing = "best"


def _name(columns: Sequence[Column]) -> None:
    """Columns of one dataset are numbered. The notes tell them apart."""
    names = [_dataset_name(column) for column in columns]
    for place, (column, name) in enumerate(zip(columns, names, strict=True)):
        column.name = name + f" ({names[: place + 1].count(name)})" * (names.count(name) > 1)


def _dataset_name(column: Column) -> str:
    edges = column.example.config.values.get("dataset.edges")
    is_own = column.problem.dataset == "files" and isinstance(edges, str)
    return Path(str(edges)).name if is_own else column.problem.dataset


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), _DECIMALS) if known else None

"""A comparison as tables of text, which every format shows in its own way."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from runner.overrides import written
from runner.report.comparison import Cell, Column, Comparison, Standing
from runner.report.runs import differences
from runner.report.significance import LEAST_SEEDS, LEVEL
from runner.scores import direction

_SHOWN_HASH = 12


class Entry(NamedTuple):
    text: str
    detail: str = ""
    standing: Standing = "unscored"
    value: float | None = None  # to sort by


class Sheet(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[Entry]]
    notes: list[str]


def legend(best: str, tied: str, untested: str) -> str:
    return (
        f"Mean ± sample sd of test scores over n seeds. {best}: the best mean. {tied}: a paired "
        f"t-test with Holm's correction cannot tell it from the best (p ≥ {LEVEL}). {untested}: "
        f"too few seeds to test, as it shares fewer than {LEAST_SEEDS} with the best."
    )


def number(value: float, metric: str) -> str:
    """An error as it is, and any other score in percent."""
    if direction(metric) > 0:
        return f"{100 * value:.2f}"
    return f"{value:.3f}" if value >= 0.01 else f"{value:.2e}"


def unit(metric: str) -> str:
    return (
        f"{metric}, {'%' if direction(metric) > 0 else 'lower is better'}" if metric else "no score"
    )


def score_sheet(comparison: Comparison) -> Sheet:
    columns, ranks = comparison.columns, comparison.ranks
    header = ["model", *(f"{column.name} ({unit(column.metric)})" for column in columns)]
    rows = _rows(comparison, _score)
    notes = [note for column in columns for note in _notes(column, columns)]
    if len(ranks) > 1:
        header.append("average rank")
        for row in rows:
            rank = ranks.get(row[0].text)
            row.append(Entry(f"{rank:.2f}" if rank else "", value=rank))
        if len(ranks) < len(rows):
            notes.append("Ranks are among the models with a score in every column.")
    return Sheet(_title(comparison), header, rows, notes)


def cost_sheet(comparison: Comparison) -> Sheet:
    header = ["model", *(column.name for column in comparison.columns)]
    title = f"{_title(comparison)}: training time and peak memory"
    return Sheet(title, header, _rows(comparison, _cost), [])


def sheets(comparisons: Sequence[Comparison]) -> list[Sheet]:
    return [make(each) for each in comparisons for make in (score_sheet, cost_sheet)]


def _title(comparison: Comparison) -> str:
    return comparison.task.replace("_", " ").capitalize()


def _rows(comparison: Comparison, entry: Callable[[Cell], Entry]) -> list[list[Entry]]:
    def row(model: str) -> list[Entry]:
        cells = (column.cells.get(model) for column in comparison.columns)
        return [Entry(model), *(entry(cell) if cell else Entry("") for cell in cells)]

    return list(map(row, comparison.models))


def _score(cell: Cell) -> Entry:
    unfinished = [f"{count} {status}" for status, count in sorted(cell.unfinished.items())]
    if cell.mean is None:
        return Entry(", ".join(sorted(cell.unfinished)) or "no score")
    text = " ± ".join(number(x, cell.metric) for x in (cell.mean, cell.sd) if x is not None)
    paper = [] if cell.published is None else [f"paper {number(cell.published, cell.metric)}"]
    detail = ", ".join([f"n={len(cell.scores)}", *unfinished, *paper])
    return Entry(text, detail, cell.standing, cell.mean)


def _cost(cell: Cell) -> Entry:
    if cell.seconds is None:
        return Entry("")
    return Entry(f"{cell.seconds:,.2f} s, {cell.megabytes or 0:,.0f} MB", value=cell.seconds)


def _notes(column: Column, columns: Sequence[Column]) -> Iterator[str]:
    namesakes = [c.example.data for c in columns if c.problem.dataset == column.problem.dataset]
    own, hashes = column.example.data, set(column.example.record.files.values())
    data = {key: own[key] for key in differences(namesakes) if key in own}
    facts = [
        f"{key} has SHA-256 {x[:_SHOWN_HASH]}" if str(x) in hashes else written({key: x})[0]
        for key, x in data.items()
    ]
    if facts := [*filter(None, [column.problem.protocol]), *facts]:
        yield f"{column.name}: {'; '.join(facts)}."
    if len({frozenset(cell.scores) for cell in column.scored}) > 1:
        yield f"{column.name}: the models' seeds differ. Tests use those that a pair shares."
    for cell in column.cells.values():
        if len(cell.settings) > 1 and cell.scores:
            how = "validation picked" if cell.val is not None else "no validation score; shown is"
            yield (
                f"{cell.model} on {column.name}: of {len(cell.settings)} settings, {how} "
                f"{cell.choice}."
            )
        for claim, metric, value in cell.published_otherwise:
            yield (
                f"{cell.model} on {column.name}: its paper has {metric} {number(value, metric)}, "
                f"by another protocol or score. The claim {claim} follows it."
            )
        if cell.unfinished["failed"]:
            yield f"{cell.model} on {column.name} failed: {cell.error}"

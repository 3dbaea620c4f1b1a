"""The report for the terminal, for spreadsheets and in Markdown."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from runner.catalogue import Table
from runner.display import print_table
from runner.files import write_sheet
from runner.report.comparison import Comparison
from runner.report.layout import Entry, Sheet, legend

_TERMINAL_MARKS = {"best": "{} *", "tied": "{} =", "untested": "{} ?"}
_MARKDOWN_MARKS = {"best": "**{}**", "tied": "*{}*", "untested": "{} ?"}
# Enough to keep a name from becoming a tag, a link, a formula or another cell.
_MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|~&$#!@]|:(?=//)|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.")


def marked(entry: Entry, marks: Mapping[str, str]) -> str:
    text = marks.get(entry.standing, "{}").format(entry.text)
    return f"{text} ({entry.detail})" if entry.detail else text


def print_sheets(sheets: Sequence[Sheet]) -> None:
    for sheet in sheets:
        rows = [[marked(entry, _TERMINAL_MARKS) for entry in row] for row in sheet.rows]
        print_table(Table(sheet.title, sheet.header, rows))
        print("".join(f"  {note}\n" for note in sheet.notes), end="")
    print(f"\n{legend('*', '=', '?')}")


def markdown(sheets: Sequence[Sheet]) -> str:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    parts = [legend("**Bold**", "*Italic*", "?") + "\n"]
    for sheet in sheets:
        rows = (
            [marked(entry._replace(text=_escaped(entry.text)), _MARKDOWN_MARKS) for entry in row]
            for row in sheet.rows
        )
        lines = [list(map(_escaped, sheet.header)), ["---"] * len(sheet.header), *rows]
        parts += [f"## {_escaped(sheet.title)}\n", "".join(map(line, lines))]
        parts += ["".join(f"- {_escaped(note)}\n" for note in sheet.notes)] * bool(sheet.notes)
    return "\n".join(parts)


def _escaped(text: str) -> str:
    return _MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(text.split()))


def write_csv(path: Path, comparisons: Sequence[Comparison]) -> None:
    rows = [
        {
            "task": comparison.task,
            "dataset": column.name,
            "model": cell.model,
            "metric": column.metric,
            "mean": cell.mean,
            "sd": cell.sd,
            "n": len(cell.scores),
            **{status: cell.unfinished[status] for status in ("failed", "skipped", "interrupted")},
            "standing": cell.standing,
            "p_holm": cell.p_value,
            "average_rank": comparison.ranks.get(cell.model),
            "published": cell.published,
            "val_mean": cell.val,
            "train_seconds": cell.seconds,
            "peak_memory_mb": cell.megabytes,
            "settings": cell.choice,
            "protocol": column.problem.protocol,
            "error": cell.error,
        }
        for comparison in comparisons
        for column in comparison.columns
        for cell in column.cells.values()
    ]
    write_sheet(path, list(rows[0]), rows)

"""From the command line to the report's files."""

import logging
from collections.abc import Sequence
from pathlib import Path

from runner.catalogue import Catalogue
from runner.errors import UserError
from runner.files import write_text
from runner.job import AUTO
from runner.overrides import choices, is_override, parse, value_of
from runner.report import text
from runner.report.comparison import compare
from runner.report.latex import latex
from runner.report.layout import sheets
from runner.report.page import page
from runner.report.published import add_published
from runner.report.runs import Run, filtered, read_runs

_OWN_KEYS = ("metric", "output", "output_dir")
_FILES = [f"report.{suffix}" for suffix in ("html", "tex", "md", "csv")]
_MARKER = ".graph-runner"
_log = logging.getLogger(__name__)


def report(arguments: Sequence[str], catalogue: Catalogue) -> None:
    folders = [
        word for word in arguments if not is_override(word) or Path(word).expanduser().is_dir()
    ]
    asked = {o.key_or_group: o for o in parse([word for word in arguments if word not in folders])}
    own = {key: str(value_of(asked.pop(key))) for key in _OWN_KEYS if key in asked}
    filters = {key: choices(o) for key, o in asked.items() if not key.startswith("wandb.")}
    if len(folders) > 1:
        raise UserError(f"report takes one folder, and key=value filters: {', '.join(folders)}.")
    top = Path(folders[0] if folders else own.get("output_dir", "outputs")).expanduser().absolute()
    if not (runs := read_runs(top)):
        raise UserError(
            f"There are no runs in {top}." if top.is_dir() else f"There is no folder {top}."
        )
    comparisons = compare(_with_a_task(filtered(runs, filters)), own.get("metric"))
    if not comparisons:
        raise UserError("These runs are all trials of `tune`, which have no test scores.")
    add_published([column for each in comparisons for column in each.columns], catalogue)

    tables = sheets(comparisons)
    text.print_sheets(tables)
    output = _claimed(
        Path(own["output"]).expanduser().absolute() if "output" in own else top / "report"
    )
    html, tex, md, csv = (output / name for name in _FILES)
    write_text(html, page(comparisons))
    write_text(tex, latex(tables))
    write_text(md, text.markdown(tables))
    text.write_csv(csv, comparisons)
    print(f"\nReport: {html}\n        {', '.join(_FILES[1:])}")


def _with_a_task(runs: list[Run]) -> list[Run]:
    """A run whose files could not be read belongs in no table, unless there is nothing else."""
    kept = [run for run in runs if run.record.task != AUTO] or runs
    if left := len(runs) - len(kept):
        _log.warning("Runs left out, as their data could not be read: %d. See results.csv.", left)
    return kept


def _claimed(folder: Path) -> Path:
    """An earlier report is replaced, and anything else of that name is not."""
    if not (folder / _MARKER).exists():
        for path in filter(Path.exists, (folder / name for name in _FILES)):
            raise UserError(f"{path} is not from the runner. Move it, or choose another output.")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / _MARKER).touch()
    return folder

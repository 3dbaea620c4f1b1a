"""What the terminal shows when work is done."""

import shlex
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table as RichTable

from runner.catalogue import GROUPS, Table
from runner.records import Record
from runner.store import Store

_UNBOUNDED = 10_000


def print_table(table: Table) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _UNBOUNDED
    shown = RichTable(
        box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(table.header)
    )
    for heading in table.header:
        shown.add_column(heading, overflow="fold")
    for row in table.rows:
        shown.add_row(*row)
    console.print()
    console.print(table.title, style="bold")
    if table.rows:
        console.print(shown)


def print_run(record: Record, store: Store) -> None:
    if record.status == "finished":
        for table in _run_tables(record):
            print_table(table)
        folder = store.folder(record)
        print(f"\nRun folder: {folder}")
        print(f"            {', '.join(sorted(path.name for path in folder.iterdir()))}")
        print(f"Results:    {store.results}")


def print_sweep(records: Sequence[Record], stores: Sequence[Store]) -> None:
    print_table(_sweep_table(records))
    reasons = Counter((r.status, r.model, r.dataset, r.error) for r in records if r.error)
    if reasons:
        rows = [[f"{count} {status}", *rest] for (status, *rest), count in reasons.items()]
        print_table(Table("Without a score", ["jobs", "model", "dataset", "reason"], rows))
    for store in stores:
        print(f"\nResults: {store.results}")
        print(f"Compare: python -m runner report {shlex.quote(str(store.root))}")


def _run_tables(record: Record) -> list[Table]:
    def cell(scores: dict[str, float], name: str) -> str:
        return f"{scores[name]:.4f}" if name in scores else ""

    title = (
        f"{record.model} on {record.dataset}, {record.task} ({record.protocol})\n"
        f"{record.training.capitalize()}: epoch {record.best_epoch} of {record.epochs}, "
        f"{record.train_seconds:.1f} s"
    )
    scores = [[name, cell(record.val, name), cell(record.test, name)] for name in record.test]
    return [Table(title, ["metric", "val", "test"], scores)] + [
        Table(topic.replace("_", " ").capitalize(), ["", ""], [[n, cell(found, n)] for n in found])
        for topic, found in record.findings.items()
    ]


def _sweep_table(records: Sequence[Record]) -> Table:
    """A row for each setting, over its seeds."""
    by_setting = defaultdict(list)
    for record in records:
        by_setting[record.setting_key].append(record)
    metrics = list(dict.fromkeys(name for record in records for name in record.test))
    shared = set.intersection(*(set(record.overrides) for record in records))
    rows = []
    for runs in by_setting.values():
        first = runs[0]
        varied = [
            override
            for override in first.overrides
            if override not in shared and override.partition("=")[0] not in (*GROUPS, "seed")
        ]
        finished = {run.seed: run.test for run in runs if run.status == "finished"}
        others = [run.status for run in runs if run.status != "finished"]
        count = ", ".join(
            [str(len(finished)), *(f"{others.count(s)} {s}" for s in sorted(set(others)))]
        )
        spreads = [_spread([s[name] for s in finished.values() if name in s]) for name in metrics]
        rows.append([first.model, first.dataset, first.task, shlex.join(varied), count, *spreads])
    header = [*GROUPS, "settings", "n", *metrics]
    return Table("Test scores: mean ± sample sd over n seeds", header, rows)


def _spread(values: Sequence[float]) -> str:
    if len(values) < 2:
        return "".join(f"{value:.4f}" for value in values)
    return f"{statistics.fmean(values):.4f} ± {statistics.stdev(values):.4f}"

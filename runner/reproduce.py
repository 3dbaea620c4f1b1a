"""`python -m runner reproduce`: run claims through the ordinary runner and judge their means."""

import logging
import statistics
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from runner.catalogue import Catalogue, Table
from runner.claims import Claim, Pin, write_pins
from runner.display import print_table
from runner.errors import UserError, suggest
from runner.files import new_name, write_sheet
from runner.job import Job, Origin
from runner.overrides import is_override, key_of
from runner.records import Record
from runner.scores import direction
from runner.settings import RecordSettings

_log = logging.getLogger(__name__)


class Verdict(NamedTuple):
    """A row of reproduce.csv."""

    claim: str
    metric: str
    published: float | None
    measured: float | None
    sd: float | None
    seeds: int
    control: float | None
    status: str


def reproduce(arguments: Sequence[str], catalogue: Catalogue) -> bool:
    """Returns whether no claim regressed or failed to run. Being short of a paper is neither."""
    overrides = [word for word in arguments if is_override(word)]
    words = [word for word in arguments if word not in (*overrides, "--pin")]
    keys, pinning = {key_of(word).partition(".")[0] for word in overrides}, "--pin" in arguments
    if "seed" in keys:
        raise UserError("A claim names its own seeds. Leave seed= out.")
    if pinning and (changed := keys - {*RecordSettings.model_fields, "threads", "device"}):
        raise UserError(f"--pin takes a claim as it is written. Leave {min(changed)} out.")
    claims, origin = _select(words, catalogue), Origin("reproduce", new_name())

    def jobs(claim: Claim, *control: str) -> list[Job]:
        words = [*claim.overrides, *overrides, *control]
        return [
            Job.compose([*words, f"seed={s}"], catalogue.config_dir, origin) for s in claim.seeds
        ]

    sheet = jobs(next(iter(claims.values())))[0].recording.output_path / "reproduce.csv"
    verdicts: list[Verdict] = []
    for name, claim in claims.items():
        _log.info("Claim %s, then its control (%s)", name, claim.control_name)
        runs = _run(jobs(claim))
        controls = [_run(jobs(claim, *control.overrides)) for control in claim.controls]
        own = [_judge(name, claim, metric, runs, controls) for metric in claim.metrics]
        verdicts += _pinned(catalogue.files("paper")[name], own) if pinning else own
        write_sheet(sheet, Verdict._fields, (verdict._asdict() for verdict in verdicts))

    rows = [[_cell(value) for value in verdict] for verdict in verdicts]
    print_table(Table("Paper claims", list(Verdict._fields), rows))
    print(f"\nResults: {sheet}")
    unpinned = [n for n, c in claims.items() if not all(x.pinned for x in c.metrics.values())]
    if unpinned and not pinning:
        _log.warning("Not pinned, so unable to regress: %s. Add --pin once.", ", ".join(unpinned))
    return all(verdict.status in ("reproduced", "short") for verdict in verdicts)


def _select(words: Sequence[str], catalogue: Catalogue) -> dict[str, Claim]:
    files = catalogue.files("paper")
    names = [word for word in words if word != "--quick"]
    for name in names:
        if name not in files:
            raise UserError(f"Unknown claim {name}. {suggest(name, [*files, '--quick', '--pin'])}")
    claims = {name: Claim.read(files[name]) for name in names or files}
    if "--quick" in words:
        claims = {name: claim for name, claim in claims.items() if claim.quick}
    if not claims:
        raise UserError("None of these claims is in the quick set. Leave --quick out.")
    return claims


def _run(jobs: Sequence[Job]) -> list[Record]:
    """The finished runs. After a failure the other seeds are not tried, as the claim has failed."""
    from runner.experiment import run

    records = []
    for job in jobs:
        _ = job.plan  # a mistyped command should leave no run behind
        record = run(job)
        if record.status != "finished":
            break
        records.append(record)
    return records


def _judge(
    name: str,
    claim: Claim,
    metric: str,
    runs: Sequence[Record],
    controls: Sequence[Sequence[Record]],
) -> Verdict:
    published, seeds = claim.metrics[metric].published, len(claim.seeds)
    if any(len(records) < seeds for records in (runs, *controls)):
        return Verdict(name, metric, published, None, None, len(runs), None, "failed")
    for record, *_ in runs, *controls:
        if metric not in record.test:
            raise UserError(
                f"Claim {name}: no score is called {metric}. {suggest(metric, record.test)}"
            )
    values = [record.test[metric] for record in runs]
    samples = values if seeds > 1 else runs[0].findings.get(f"test_{metric}_by_fold", {}).values()
    mean, sd = statistics.fmean(values), statistics.stdev(samples) if len(samples) > 1 else None
    means = (statistics.fmean(run.test[metric] for run in records) for records in controls)
    control = max(means, key=lambda score: direction(metric) * score)
    status = claim.status(metric, mean, control)
    return Verdict(name, metric, published, mean, sd, seeds, control, status)


def _pinned(path: Path, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Accept these scores, and judge them anew. A claim that failed keeps its pins."""
    pins = {
        row.metric: Pin(mean=row.measured, sd=row.sd or 0.0, control=row.control)
        for row in verdicts
        if row.measured is not None and row.control is not None
    }
    if not pins:
        return list(verdicts)
    write_pins(path, pins)
    _log.info("Pinned in %s", path)
    claim = Claim.read(path)
    return [
        row._replace(status=claim.status(row.metric, pin.mean, pin.control))
        for row, pin in zip(verdicts, pins.values(), strict=True)
    ]


def _cell(value: object) -> str:
    return f"{value:.4f}" if isinstance(value, float) else "" if value is None else str(value)

"""`make docs`: rewrite the tables that come from `conf/`, between `<!-- table: NAME -->` marks."""

import re
from functools import partial
from pathlib import Path

from runner.catalogue import Catalogue, Table
from runner.claims import Claim
from runner.report.layout import number

_MARKED = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
PAGES = sorted(Path(__file__).parent.glob("*.md"))


def claims_table() -> Table:
    rows = []
    for name, path in Catalogue().files("paper").items():
        claim = Claim.read(path)
        for metric, target in claim.metrics.items():
            if pin := target.pinned:
                show = partial(number, metric=metric)
                rows.append(
                    [
                        name + (" (quick)" if claim.quick else ""),
                        metric,
                        show(target.published) if target.published else "ahead",
                        f"{show(pin.mean)} ± {show(pin.sd)}",
                        str(len(claim.seeds)) + f", {claim.folds} folds" * (claim.folds > 1),
                        f"{show(pin.control)} ({claim.control_name})",
                        claim.status(metric, pin.mean, pin.control),
                    ]
                )
    return Table(
        "Claims", ["claim", "metric", "published", "ours", "seeds", "control", "status"], rows
    )


def markdown(table: Table) -> str:
    lines = [table.header, ["---"] * len(table.header), *table.rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def refreshed(page: str) -> str:
    tables = {table.title: table for table in (*Catalogue().tables(), claims_table())}
    return _MARKED.sub(lambda mark: mark[1] + markdown(tables[mark[2]]) + mark[3], page)


if __name__ == "__main__":
    for path in PAGES:
        path.write_text(refreshed(path.read_text("utf-8")), "utf-8")

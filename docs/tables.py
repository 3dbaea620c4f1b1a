"""`make docs`: rewrite the tables that come from `conf/`, between `<!-- table: NAME -->` marks."""

import re
from pathlib import Path

from runner.catalogue import Catalogue, Table
from runner.claims import Claim

_MARKED = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
PAGES = sorted(Path(__file__).parent.glob("*.md"))


def claims_table() -> Table:
    rows = []
    for name, path in Catalogue().files("paper").items():
        claim = Claim.read(path)
        for metric, target in claim.metrics.items():
            if pin := target.pinned:
                rows.append(
                    [
                        name + (" (quick)" if claim.quick else ""),
                        metric,
                        f"{100 * target.published:.2f}" if target.published else "ahead",
                        f"{100 * pin.mean:.2f} ± {100 * pin.sd:.2f}",
                        str(len(claim.seeds)),
                        f"{100 * pin.control:.2f} ({claim.control_name})",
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

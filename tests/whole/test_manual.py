"""Every command in the manual runs, briefly, with a built-in graph in place of each download."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from docs.tables import PAGES
from runner.cli import main
from tests.support import QUIET, ROOT, cli, write, write_people

_STAND_INS = {
    r"dataset=(cora|wiki)(,citeseer)?\b": "dataset=karate",
    "dataset=dblp": "dataset=academic",
    "dataset=(mutag|esol)": "dataset=necklaces dataset.graphs=30 task.folds=1",
    "dataset=los_loop": "dataset=ripples",
    "dataset=bine_dblp": "dataset=bipartite",
    r"range\(5\)": "range(2)",
    r" (trials|jobs)=\d+": "",  # other tests run trials in parallel
}
_BEFORE = {
    "predict.md": "dataset=files dataset.edges=edges.csv dataset.nodes=nodes.csv "
    "task=link_prediction",
    "report.md": "-m model=gcn,gat seed=0,1,2 output_dir=runs,outputs",
}


def write_the_files_that_it_names():
    write_people()
    write_people(seed=1, folder="new")
    Path("new/edges.csv").rename("new.csv")
    Path("new/nodes.csv").rename("new_nodes.csv")
    write("pairs.csv", "source,target\np0-1,p0-2\n")
    write("customers.csv", "id\np0-1\n")
    write("ratings.csv", "source,target\n" + "".join(f"{n // 4},{n % 13}\n" for n in range(120)))
    graphs = range(40)
    write("bonds.csv", "graph,source,target,type\n" + "".join(f"{g},1,2,single\n" for g in graphs))
    write("atoms.csv", "graph,id,type\n" + "".join(f"{g},1,O\n{g},2,H\n" for g in graphs))
    write("molecules.csv", "graph,label\n" + "".join(f"{g},{'ab'[g % 2]}\n" for g in graphs))
    write("roads.csv", "source,target\nnorth,south\n")
    write("speeds.csv", "time,north,south\n" + "".join(f"{t},{np.sin(t)},1\n" for t in range(200)))


def commands_of(page):
    """A claim needs its real data, so CI's quick claims stand for `reproduce`."""
    return re.findall(r"^python -m runner ((?!reproduce).*)", page.read_text("utf-8"), re.MULTILINE)


def briefly(command):
    for pattern, stand_in in _STAND_INS.items():
        command = re.sub(pattern, stand_in, command)
    for mark, folder in ("RUN_ID", "outputs/runs"), ("STUDY", "outputs/tuning"):
        command = (
            command.replace(mark, next(Path(folder).iterdir()).name) if mark in command else command
        )
    words = shlex.split(command, comments=True)
    if words[0] in ("list", "report", "predict"):
        return words
    more = ["trials=2", "seeds=1"] * (words[0] == "tune")
    return [*(word for word in words if "epochs" not in word), *more, "train.epochs=1", QUIET]


@pytest.mark.parametrize(
    "page",
    [page for page in (ROOT / "README.md", *PAGES) if commands_of(page)],
    ids=lambda page: page.name,
)
def test_its_commands_run_in_order(page, capsys):
    write_the_files_that_it_names()
    if page.name in _BEFORE:
        assert cli(f"{_BEFORE[page.name]} train.epochs=1") == 0
    for command in commands_of(page):
        assert main(briefly(command)) == 0, f"{command}\n{capsys.readouterr().err}"

"""The manual's tables are current, its links lead somewhere and its examples run."""

import re
import shlex
from pathlib import Path

import pytest

from docs.tables import PAGES, refreshed
from tests.support import QUIET, ROOT, cli, process, read_rows, write


def save_examples(page):
    """Write each code block whose first line is a comment that names a file."""
    text = (ROOT / "docs" / page).read_text("utf-8")
    for path, content in re.findall(r"```(?:python|yaml)\n# (\S+)\n(.*?)```", text, re.DOTALL):
        write(path, content)
    return shlex.split(re.search(r"`python -m runner ([^`]*--config-dir[^`]*)`", text)[1])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_tables_are_current(page):
    text = page.read_text("utf-8")
    assert text == refreshed(text), "run `make docs`"


@pytest.mark.parametrize("page", [ROOT / "README.md", *PAGES], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = (page.parent / path if path else page).read_text("utf-8", errors="replace")
        headings = re.findall("^#+ (.*)", target, re.MULTILINE)
        assert anchor in ["", *(heading.lower().replace(" ", "-") for heading in headings)]


def test_the_example_model_trains_from_outside_the_package(monkeypatch):
    command = save_examples("extending.md")
    monkeypatch.syspath_prepend(Path.cwd())  # as `python -m` does
    assert cli(shlex.join(command)) == 0
    (row,) = read_rows()
    assert (row["model"], float(row["test_accuracy"]) > 0.7) == ("smooth", True)


def test_the_example_dataset_has_a_name_like_a_built_in_one():
    write("writes.csv", "author,paper\n" + "".join(f"{a},{a % 2}\n" for a in range(10, 40)))
    write("cites.csv", "source,target\n0,1\n")
    write("authors.csv", "id,field\n" + "".join(f"{a},f{a % 2}\n" for a in range(10, 40)))
    assert cli(shlex.join(save_examples("own-data.md"))) == 0
    assert [(row["dataset"], row["test_accuracy"]) for row in read_rows()] == [("library", "1.0")]


def test_the_python_example_runs(monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "disabled")
    names = {}
    exec(re.search("```python(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1], names)
    assert names["result"].test["accuracy"] > 0.7


def test_the_example_claim_guards_the_example_model():
    save_examples("extending.md")
    assert process(*save_examples("reproduction.md"), QUIET).returncode == 0
    assert [row["seeds"] for row in read_rows(Path("outputs/reproduce.csv"))] == ["5"]

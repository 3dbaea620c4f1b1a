import os
import shutil
import subprocess
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from playwright.sync_api import sync_playwright

from tests.report.stored import reported, store
from tests.support import cli, write, write_people

NAMES = [
    "=SUM(A1)",
    "</script><img src=x onerror=document.title='run'>",
    r"[1] a_b & 5% \input{x} $#^~|",
    "*a* _b_ `c` [d](e) {}",
    "données 图 Ħ 😀",
]
QUIET_BROWSER = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def program(name):
    if not (path := shutil.which(name)) and not os.environ.get("RUNNER_TEST_EVERYTHING"):
        pytest.skip(f"{name} is not installed")
    return path or name


@pytest.fixture
def odd_names():
    for name in NAMES:
        store(name, [0.5, 0.6, 0.7], dataset=name)
        store(name, [None], error=name)
    return reported()


@pytest.fixture
def browse():
    """Opens the report, and checks afterwards that it raised nothing and fetched nothing."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program("chromium"), args=QUIET_BROWSER
        )
        page, events = browser.new_page(offline=True), []
        page.on("pageerror", lambda error: events.append(error))
        page.on("request", lambda request: events.append(request.url))
        address = Path("outputs/report/report.html").absolute().as_uri()
        yield lambda: page.goto(address) and page
        assert events == [address]


def test_names_stay_text_in_a_spreadsheet_and_in_markdown(odd_names):
    assert ("'=SUM(A1)", "'=SUM(A1)") in odd_names
    tokens = MarkdownIt().enable("table").parse(Path("outputs/report/report.md").read_text())
    plain = [t.children[0].content for t in tokens if t.children and len(t.children) == 1]
    assert set(NAMES) <= set(plain)


def test_the_latex_compiles_with_any_names(odd_names):
    store("".join(map(chr, range(1, 0x250))), [None], error="".join(map(chr, range(1, 0x250))))
    reported()
    command = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "report.tex"]
    result = subprocess.run(command, cwd="outputs/report", capture_output=True, timeout=120)
    assert result.returncode == 0, result.stdout[-600:]
    source = Path("outputs/report/report.tex").read_text()
    assert r"\textbf{60.00 $\pm$ 10.00}" in source
    assert r"\input" not in source


def test_names_stay_text_in_the_page(odd_names, browse):
    page = browse()
    shown = page.locator("section > .scroll td:first-child span").all_text_contents()
    assert (shown, page.title()) == (sorted(NAMES), "Comparison of models")
    assert page.locator("img").count() == 0


def test_the_page_sorts_and_draws_every_figure(browse):
    cli("-m model=han,mlp,gcn dataset=academic train.lr=0.001,0.05 seed=0,1 train.epochs=8")
    write_people()
    write("nodes.csv", Path("nodes.csv").read_text().replace("red", "<b>red"))
    cli("dataset=files dataset.edges=edges.csv dataset.nodes=nodes.csv train.epochs=2")
    rows = reported()
    page = browse()

    page.get_by_role("button", name="academic").first.click()
    order = page.locator("section > .scroll td:first-child span").all_text_contents()
    assert order == sorted(order, key=lambda model: -float(rows[model, "academic"]["mean"]))
    page.get_by_role("button", name="academic").first.click()
    assert page.locator("section > .scroll td span").first.text_content() == order[-1]

    def marks(title, kind):
        return page.locator("figure", has_text=title).locator(kind).count()

    assert marks("Scores by seed", "circle") == marks("Score against time", "circle") == 6
    assert marks("Learning curves", "polyline") == 6
    assert marks("Effect of a setting", "circle") == 2
    assert marks("Embeddings", "circle") == 300
    assert marks("Metapath weights", "path:not(.grid)") == 3
    assert "NaN" not in page.locator(".figures").inner_html()
    page.get_by_label("Dataset").select_option("edges.csv")
    assert marks("Embeddings", "circle") == 120
    assert "<b>red" in page.locator("figure", has_text="Embeddings").text_content()

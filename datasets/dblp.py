"""The four-area DBLP graph, cut from its raw files as in the HAN paper (Wang et al., WWW 2019)."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from runner.datasets.dataset import Dataset, Metapaths, Relation, adjacency, both_ways, build_graph
from runner.datasets.download import Source
from runner.datasets.targets import Labels, Split

_AREAS = ("database", "data mining", "artificial intelligence", "information retrieval")
_TRAIN_PER_AREA, _VAL_PER_AREA = 200, 100
_RARE_WORD_COUNT = 50

# NLTK's English stop words, as far as they occur in these titles.
_STOP_WORDS = frozenset(
    """a about after again against all am an and any are aren as at be because before being between
    both but by can d did do does doing don down during few for from further has have here how i if
    in into is isn it its itself just ll m me more most my no not now o of off on once only or other
    out over own re s same should so some t than that the their them there these they this through
    to too under up ve very was we were what when where which while who whom why will with won you
    your yourself""".split()  # noqa: SIM905
)

_Pairs = Sequence[tuple[str, str]]


def load(*, source: Source, metapaths: Metapaths) -> Dataset:
    """Keep the labelled authors, their papers, and those papers' venues and terms."""
    tables = {path.stem: read_pairs(path) for path in source.fetch().values()}
    area_of = dict(tables["author_label"])
    written = [(paper, author) for paper, author in tables["paper_author"] if author in area_of]
    papers = {paper for paper, _ in written}
    stop_terms = {term for term, word in tables["term"] if word in _STOP_WORDS}
    paper_pairs = {
        "author": written,
        "venue": [pair for pair in tables["paper_conf"] if pair[0] in papers],
        "term": [(p, t) for p, t in tables["paper_term"] if p in papers and t not in stop_terms],
    }

    ids = {kind: sorted({end for _, end in pairs}, key=int) for kind, pairs in paper_pairs.items()}
    ids["paper"] = sorted(papers, key=int)
    links = {
        kind: link_names(pairs, ids["paper"], ids[kind]) for kind, pairs in paper_pairs.items()
    }
    relations: dict[Relation, sp.sparray] = {}
    for kind, matrix in links.items():
        relations |= both_ways("paper", kind, matrix)

    title_words = _title_words(dict(tables["paper"]), ids["paper"])
    classes = np.array([int(area_of[author]) for author in ids["author"]])
    return Dataset(
        graph=build_graph(relations),
        target="author",
        features={
            "author": sp.csr_array(links["author"].T @ title_words, dtype=np.float32),
            "paper": title_words.astype(np.float32),
        },
        labels=Labels(classes, _AREAS),
        split=_split_in_file_order(_positions(area_of, ids["author"]), classes),
        ids=ids,
        metapaths=metapaths,
        features_from={"author": "paper"},
    )


def read_pairs(path: Path) -> _Pairs:
    """The first two columns. Quotes in titles are plain text, so this is not a job for `csv`."""
    rows = (line.split("\t") for line in path.read_text("latin-1").split("\n") if line)
    return [(row[0], row[1]) for row in rows]


def _positions(names: Iterable[str], order: Sequence[str]) -> np.ndarray:
    position = {name: index for index, name in enumerate(order)}
    return np.array([position[name] for name in names])


def link_names(pairs: _Pairs, rows: Sequence[str], columns: Sequence[str]) -> sp.csr_array:
    firsts, seconds = zip(*pairs, strict=True)
    shape = len(rows), len(columns)
    return adjacency(_positions(firsts, rows), _positions(seconds, columns), shape)


def _title_words(titles: dict[str, str], papers: Sequence[str]) -> sp.csr_array:
    """Which frequent words, in alphabetical order, each paper's title has."""
    uses = [
        (paper, word)
        for paper in papers
        for word in re.findall("[a-z0-9]+", titles[paper].lower())
        if word not in _STOP_WORDS
    ]
    counts = Counter(word for _, word in uses)
    frequent = {word for word, count in counts.items() if count > _RARE_WORD_COUNT}
    return link_names([use for use in uses if use[1] in frequent], papers, sorted(frequent))


def _split_in_file_order(listed: np.ndarray, classes: np.ndarray) -> Split:
    """In each area, the first authors of the label file train and the next ones validate."""
    cuts = [_TRAIN_PER_AREA, _TRAIN_PER_AREA + _VAL_PER_AREA]
    return Split.joining(
        np.split(listed[classes[listed] == area], cuts) for area in range(len(_AREAS))
    )

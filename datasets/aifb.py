"""The AIFB knowledge graph, in N-Triples, with the research groups of its people."""

import gzip
import re

import numpy as np
import scipy.sparse as sp

from runner.datasets.dataset import NODE, REVERSED, Dataset, Relation, adjacency, build_graph
from runner.datasets.download import Source
from runner.datasets.targets import UNLABELLED, Labels, Split

_VALIDATE_EVERY = 5


def load(*, source: Source) -> Dataset:
    """Literals are nodes too. The source has no validation set, so every fifth trainee is one."""
    triples, *listed = source.fetch().values()
    lines = gzip.decompress(triples.read_bytes()).decode().split("\n")
    cells = [line.rstrip().removesuffix(" .").split(" ", 2) for line in lines if line.strip()]
    ids = sorted({_bare(end) for subject, _, other in cells for end in (subject, other)})
    number = {name: index for index, name in enumerate(ids)}
    ends = np.array([(number[_bare(subject)], number[_bare(other)]) for subject, _, other in cells])
    predicates = np.array([predicate for _, predicate, _ in cells])
    relations: dict[Relation, sp.sparray] = {}
    for predicate in np.unique(predicates):
        sources, destinations = ends[predicates == predicate].T
        name = re.split("[#/]", _bare(predicate))[-1]
        while (NODE, name, NODE) in relations:  # vocabularies can share a word
            name += "'"
        links = adjacency(sources, destinations, (len(ids), len(ids)))
        relations |= {(NODE, name, NODE): links, (NODE, name + REVERSED, NODE): links.T}

    known, tested = (np.loadtxt(path, str, skiprows=1, ndmin=2) for path in listed)
    people, _, groups = np.vstack([known, tested]).T
    names, labels = np.unique([group.rpartition("/")[2] for group in groups], return_inverse=True)
    nodes, classes = np.array([number[person] for person in people]), np.full(len(ids), UNLABELLED)
    classes[nodes] = labels
    by_class = nodes[np.argsort(labels[: len(known)], kind="stable")]
    val = np.sort(by_class[_VALIDATE_EVERY // 2 :: _VALIDATE_EVERY])
    return Dataset(
        graph=build_graph(relations),
        labels=Labels(classes, names.tolist()),
        split=Split(np.setdiff1d(by_class, val), val, np.sort(nodes[len(known) :])),
        ids={NODE: ids},
    )


def _bare(term: str) -> str:
    return term[1:-1] if term.startswith("<") else term

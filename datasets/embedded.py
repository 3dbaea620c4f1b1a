"""Small graphs that need no download."""

from typing import Annotated

import networkx as nx
import numpy as np
import scipy.sparse as sp
from pydantic import Field, NonNegativeInt, PositiveInt

from runner.datasets.dataset import (
    EDGE,
    NODE,
    Dataset,
    Metapaths,
    adjacency,
    both_ways,
    build_graph,
)
from runner.datasets.targets import Labels
from runner.memory import require_room

_FIELDS = 3
_WORDS_PER_FIELD = 20


def karate() -> Dataset:
    """Zachary's karate club, unweighted. A member's label is the club they joined at the split."""
    club = nx.karate_club_graph()
    names, classes = np.unique([side for _, side in club.nodes(data="club")], return_inverse=True)
    return Dataset(
        graph=build_graph({EDGE: nx.to_scipy_sparse_array(club, weight=None)}),
        labels=Labels(classes, names.tolist()),
    )


def planted(
    *,
    nodes: Annotated[int, Field(ge=2, le=10**8)],
    degree: PositiveInt,
    classes: PositiveInt,
    mixing: Annotated[float, Field(ge=0, le=1)],
    features: NonNegativeInt,
    seed: NonNegativeInt,
) -> Dataset:
    """A generated graph with power-law degrees, whose classes are communities.

    An edge ignores the classes with chance `mixing`. Features are noise around a class's centre.
    """
    rng = np.random.default_rng(seed)
    edges = nodes * degree // 2
    require_room(60 * edges + 12 * nodes * features, "This graph", "Lower dataset.nodes.")
    # Node i is drawn in proportion to i ** -0.5, and its class is i % classes.
    first, second = ((nodes * rng.random(edges) ** 2).astype(np.int32) for _ in range(2))
    classmates = second - second % classes + first % classes
    second = np.where((rng.random(edges) >= mixing) & (classmates < nodes), classmates, second)
    links = adjacency(first[first != second], second[first != second], (nodes, nodes))
    labels = np.arange(nodes) % classes
    centres = rng.standard_normal((classes, features), np.float32) / max(features, 1) ** 0.5
    rows = centres[labels] + rng.standard_normal((nodes, features), np.float32)
    return Dataset(
        graph=build_graph({EDGE: links + links.T}),
        features={NODE: rows} if features else {},
        labels=Labels(labels, [str(label) for label in range(classes)]),
    )


def academic(*, authors: PositiveInt, seed: NonNegativeInt, metapaths: Metapaths) -> Dataset:
    """A generated bibliography in which every author belongs to one of three fields.

    Co-authors and venues mostly share an author's field, their words hint at it, and institutes
    say nothing of it. So features alone do poorly, and a model should learn to ignore institutes.
    """
    rng = np.random.default_rng(seed)

    def pick(fields: np.ndarray, choices: int, loyalty: float) -> sp.csr_array:
        """Link each row to one choice: with chance `loyalty` one of its field, else any."""
        own = rng.integers(max(choices // _FIELDS, 1), size=len(fields)) * _FIELDS + fields
        anywhere = rng.integers(choices, size=len(fields))
        picked = np.where(rng.random(len(fields)) < loyalty, own % choices, anywhere)
        return adjacency(np.arange(len(fields)), picked, (len(fields), choices))

    author_fields = np.arange(authors) % _FIELDS
    first_authors = np.tile(np.arange(authors), 2)
    papers = len(first_authors)
    paper_fields = author_fields[first_authors]
    written = adjacency(np.arange(papers), first_authors, (papers, authors))
    written += pick(paper_fields, authors, loyalty=0.8)
    published = pick(paper_fields, _FIELDS * (authors // 75 + 1), loyalty=0.9)
    employed = pick(author_fields, authors // 15 + 1, loyalty=0)
    words = sum(pick(author_fields, _FIELDS * _WORDS_PER_FIELD, loyalty=0.25) for _ in range(6))
    return Dataset(
        graph=build_graph(
            both_ways("paper", "author", written)
            | both_ways("paper", "venue", published)
            | both_ways("author", "institute", employed)
        ),
        target="author",
        features={"author": sp.csr_array(words, dtype=np.float32)},
        labels=Labels(author_fields, [f"field {field}" for field in range(_FIELDS)]),
        metapaths=metapaths,
    )

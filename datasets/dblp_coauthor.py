"""Papers joined by their shared authors, as in the LASE paper (Li et al., IJCAI 2019)."""

import numpy as np
import scipy.sparse as sp

from runner.datasets.dataset import EDGE_FEATURES, NODE, Dataset, listed_graph
from runner.datasets.dblp import link_names, read_pairs
from runner.datasets.download import Source
from runner.datasets.targets import Labels, Split

_WIDTH = 200
_SHARES = 0.65, 0.8


def load(*, source: Source) -> Dataset:
    """A paper has the tf-idf of its title, and an edge its shared authors, each reduced."""
    from sklearn.feature_extraction.text import TfidfTransformer

    tables = {path.stem: read_pairs(path) for path in source.fetch().values()}
    venue_of = dict(tables["paper_conf"])
    papers = sorted(venue_of, key=int)
    authors, terms = (
        link_names(pairs, papers, sorted({end for _, end in pairs}))
        for pairs in (tables["paper_author"], tables["paper_term"])
    )
    first, second = sp.triu(authors @ authors.T, 1).nonzero()
    shared = _reduced(authors[first] * authors[second])
    edges = np.hstack([[first, second], [second, first]])
    venues, classes = np.unique([venue_of[paper] for paper in papers], return_inverse=True)
    cuts = (np.array(_SHARES) * len(papers)).astype(int)
    parts = np.split(np.random.default_rng(0).permutation(len(papers)), cuts)
    return Dataset(
        graph=listed_graph(edges, len(papers), {EDGE_FEATURES: np.vstack([shared, shared])}),
        features={NODE: _reduced(TfidfTransformer().fit_transform(terms))},
        labels=Labels(classes, venues.tolist()),
        split=Split.joining([parts]),
        ids={NODE: papers},
    )


def _reduced(rows: sp.csr_array) -> np.ndarray:
    """Their coordinates along the leading singular vectors."""
    from sklearn.utils.extmath import randomized_svd

    rows = rows.astype(np.float32)
    width = min(_WIDTH, rows.shape[1])
    axes, _, _ = randomized_svd(rows.T @ rows, width, n_iter=2, random_state=0)
    return np.asarray(rows @ axes)

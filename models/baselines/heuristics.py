"""Link scores from neighbourhoods alone, as surveyed by Liben-Nowell and Kleinberg (CIKM 2003).

common neighbours:  the number of nodes linked to both
Adamic-Adar:        the sum over those nodes of 1 / log(degree)
degree product:     degree(u) * degree(v), also called preferential attachment
popularity:         degree(v), the same ranking for every u
past counts:        how often u and v were linked before, or the sum of those edges' weights
"""

import numpy as np

from runner.models.contracts import PairScorer
from runner.models.views import LinkView, SnapshotLinkView

_NEIGHBOURS_PER_BLOCK = 2**22


class CommonNeighbours(PairScorer):
    def __init__(self, view: LinkView) -> None:
        super().__init__()
        self.links, self.degrees = view.links, np.diff(view.links.indptr)

    def worth(self) -> np.ndarray:
        """What each node adds as a common neighbour."""
        return np.ones(len(self.degrees))

    def forward(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        # A hub's row is copied for each of its pairs, so take them a block at a time.
        blocks = np.cumsum(self.degrees[first] + self.degrees[second]) // _NEIGHBOURS_PER_BLOCK
        cuts, worth = 1 + np.flatnonzero(np.diff(blocks)), self.worth()
        pieces = zip(np.split(first, cuts), np.split(second, cuts), strict=True)
        return np.concatenate([(self.links[u] * self.links[v]) @ worth for u, v in pieces])

    def against_all(self, first: np.ndarray, second: slice) -> np.ndarray:
        return ((self.links[first] * self.worth()) @ self.links)[:, second].toarray()


class AdamicAdar(CommonNeighbours):
    def worth(self) -> np.ndarray:
        return 1 / np.log(np.maximum(self.degrees, 2))


class Popularity(PairScorer):
    def __init__(self, view: LinkView) -> None:
        super().__init__()
        self.degrees = np.diff(view.links.indptr).astype(float)

    def forward(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self.degrees[second]

    def against_all(self, first: np.ndarray, second: slice) -> np.ndarray:
        return np.tile(self.degrees[second], (len(first), 1))


class DegreeProduct(Popularity):
    def forward(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return self.degrees[first] * self.degrees[second]

    def against_all(self, first: np.ndarray, second: slice) -> np.ndarray:
        return np.outer(self.degrees[first], self.degrees[second])


class PastCounts(PairScorer):
    def __init__(self, view: SnapshotLinkView) -> None:
        super().__init__()
        self.counts = view.links()

    def forward(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        return np.asarray(self.counts[first, second], float)

    def against_all(self, first: np.ndarray, second: slice) -> np.ndarray:
        return self.counts[first][:, second].toarray()

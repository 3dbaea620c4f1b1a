"""The ways that a node can be joined to another, and the triangles that they make."""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from runner.datasets.dataset import Pairs
from runner.models.kernels.threads import shared_out
from runner.models.kernels.triads import masked_products
from runner.models.views import SignedView

# Of each way, in the order of `ways`: its sign, and 1 if it says that the other node ranks higher.
_SIGNS, _RISES = np.array([1, -1, 1, -1]), np.array([1, -1, -1, 1])


def ways(view: SignedView) -> list[sp.csr_array]:
    """Row u lists its positive and negative out-neighbours, then its positive and negative in-."""
    return [view.positive, view.negative, view.positive.T.tocsr(), view.negative.T.tocsr()]


class Triads(NamedTuple):
    edges: Pairs
    signs: np.ndarray
    counts: np.ndarray  # [edges, 4, 4]: the third nodes, by the way from the source and the target

    @classmethod
    def of(cls, view: SignedView) -> Triads:
        codes = sp.csr_array(sum(w.astype(np.uint8) * 2**bit for bit, w in enumerate(ways(view))))
        edges = np.hstack([view.positive.nonzero(), view.negative.nonzero()])
        signs = np.repeat([1, -1], [view.positive.nnz, view.negative.nnz])
        # Scanning the end with fewer neighbours keeps a hub from costing its degree squared.
        degrees = np.diff(codes.indptr)[edges]
        flipped = degrees[0] < degrees[1]
        pairs = np.where(flipped, edges[::-1], edges).T
        order = np.argsort(pairs[:, 0], kind="stable")
        counts = np.empty((len(order), 4, 4), np.int32)
        counts[order] = shared_out(
            lambda some: masked_products(codes.indptr, codes.indices, codes.data, some),
            pairs[order],
        )
        counts[flipped] = counts[flipped].swapaxes(1, 2)
        return cls(edges, signs, counts)

    def consistent(self) -> np.ndarray:
        """Each edge's triangles that are balanced, and in which status does not go in a circle."""
        signs, rises = np.outer(_SIGNS, _SIGNS), np.subtract.outer(_RISES, _RISES)
        positive, negative = (
            self.counts[:, (signs == sign) & (rises != -2 * sign)].sum(1) for sign in (1, -1)
        )
        return np.where(self.signs > 0, positive, negative)

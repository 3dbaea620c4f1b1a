"""SGCN. Derr, Ma and Tang, "Signed Graph Convolutional Network", ICDM 2018.

A node has a balanced state B and an unbalanced state U. With mean+ and mean- over its positive and
negative neighbours:

    first layer:   B = tanh([mean+ x, x] W_B)              U = tanh([mean- x, x] W_U)
    later layers:  B = tanh([mean+ B, mean- U, B] W_B)     U = tanh([mean+ U, mean- B, U] W_U)

and z = [B, U]. A classifier on [z_i, z_j] tells positive pairs, negative pairs and non-links
apart, each class weighing the same. With d the squared distance and k a random node that i has no
link to, `balance` weighs two more terms: the means of max(0, d_ij - d_ik) over positive pairs and
of max(0, d_ik - d_ij) over negative ones.

Differences from the paper:
- x is the signed adjacency's leading singular vectors, as in PyG, not its Laplacian's smallest.
- An epoch is one step, on a sample of the pairs if there are very many.
"""

from collections.abc import Iterator

import numpy as np
import scipy.sparse as sp
import torch
from pydantic import NonNegativeFloat, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.errors import UserError
from runner.models.contracts import SelfSupervised
from runner.models.features import SparseRows
from runner.models.graphs import require_edges, set_self_loops
from runner.models.kernels.sampling import draw_seed
from runner.models.layers.linear import Linear
from runner.models.layers.pair_dots import pair_dots
from runner.models.pairs import PairSpace
from runner.models.views import SignedView

_MOST_PAIRS = 2**17  # of one sign, in a step
_POWER_ITERATIONS = 12


class SGCN(SelfSupervised):
    inputs: Tensor

    def __init__(
        self,
        view: SignedView,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        spectral_dim: PositiveInt,
        balance: NonNegativeFloat,
    ) -> None:
        super().__init__()
        if dim % 2:
            raise UserError(f"model.dim={dim} must be even, as each state gets half.")
        require_edges(view.edges)
        self.register_buffer("inputs", spectral_inputs(view, spectral_dim))
        self._means = [_means(links) for links in (view.positive, view.negative)]
        self._pairs = [np.array(m.nonzero(), np.int64) for m in (view.positive, view.negative)]
        linked = set_self_loops(view.positive + view.negative, True)
        self._strangers, self._balance = PairSpace(linked, same_nodes=False), balance

        # Each weight's rows are in the order of the inputs above.
        widths = [2 * self.inputs.shape[1], *[3 * dim // 2] * (layers - 1)]
        self.balanced, self.unbalanced = (
            nn.ModuleList(Linear(width, dim // 2) for width in widths) for _ in range(2)
        )
        self.classifier = Linear(dim, 6)  # three logits as i, and three as j
        # The inputs are constant, so their means are too.
        self._first = [torch.cat([m @ self.inputs, self.inputs], dim=1) for m in self._means]

    def forward(self, view: SignedView) -> Tensor:
        layers, (friends, foes) = zip(self.balanced, self.unbalanced, strict=True), self._means
        b, u = (layer(x).tanh() for layer, x in zip(next(layers), self._first, strict=True))
        for balanced, unbalanced in layers:
            b, u = (
                balanced(torch.cat([friends @ b, foes @ u, b], dim=1)).tanh(),
                unbalanced(torch.cat([friends @ u, foes @ b, u], dim=1)).tanh(),
            )
        return torch.cat([b, u], dim=1)

    def losses(self, view: SignedView) -> Iterator[Tensor]:
        yield self.loss(self(view), self.draw())

    def draw(self) -> list[np.ndarray]:
        """For each sign, rows of i, j and k."""
        rng, triples = np.random.default_rng(draw_seed()), []
        for pairs in self._pairs:
            if pairs.shape[1] > _MOST_PAIRS:
                pairs = pairs[:, np.sort(rng.integers(pairs.shape[1], size=_MOST_PAIRS))]
            has_any, strangers = self._strangers.unlinked_from(pairs[0], rng)
            triples.append(np.vstack([pairs[:, has_any], strangers]))
        return triples

    def loss(self, z: Tensor, triples: list[np.ndarray]) -> Tensor:
        squares, (as_first, as_second) = z.square().sum(1), self.classifier(z).T.chunk(2)
        total, unlinked = z.new_zeros(()), max(1, sum(rows.shape[1] for rows in triples))
        for label, (sign, rows) in enumerate(zip((1, -1), triples, strict=True)):
            (i, j, k), count = torch.from_numpy(rows).to(z.device), max(1, rows.shape[1])
            own = as_first.index_select(1, i)
            for other, truth, size in (j, label, count), (k, 2, unlinked):
                chances = (own + as_second.index_select(1, other)).log_softmax(0)
                total = total - chances[truth].sum() / (3 * size)
            nearer = pair_dots(z, z, rows[::2]) - pair_dots(z, z, rows[:2])
            gaps = squares.index_select(0, j) - squares.index_select(0, k) + 2 * nearer
            total = total + self._balance * functional.relu(sign * gaps).sum() / count
        return total


def spectral_inputs(view: SignedView, dim: int) -> Tensor:
    """By subspace iteration on the symmetric matrix. Rows have a mean squared length of 1."""
    signed = SparseRows.of(sp.csr_array(view.positive * 1.0 - view.negative * 1.0))
    basis = torch.randn(view.nodes, min(dim, view.nodes))
    for _ in range(_POWER_ITERATIONS // 2):
        basis = torch.linalg.qr(signed @ (signed @ basis)).Q
    values, rotation = torch.linalg.eigh(basis.T @ (signed @ basis))
    leading = rotation[:, values.abs().argsort(descending=True)]
    return basis @ leading * (view.nodes / basis.shape[1]) ** 0.5


def _means(links: sp.csr_array) -> SparseRows:
    return SparseRows.of(sp.csr_array(links / links.sum(1).clip(min=1)[:, None]))

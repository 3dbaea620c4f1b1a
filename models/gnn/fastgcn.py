"""FastGCN. Chen, Ma and Xiao, "FastGCN: Fast Learning with Graph Convolutional Networks via
Importance Sampling", ICLR 2018.

A GCN whose layers, in training, each read only t = `samples` nodes u, drawn by q(u) ~ |S[:, u]|^2:

    h_v' = ReLU(sum over the drawn u of S[v, u] h_u W / (t q(u)) + b),  S GCN's matrix

As in the paper, the first layer's S X is exact, and scoring uses every node. Unlike it, a step's
last layer gives every node's output, not a batch's.
"""

import dgl
import numpy as np
import scipy.sparse as sp
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.contracts import Encoder
from runner.models.devices.moving import moved, take
from runner.models.features import SparseRows
from runner.models.graphs import once_per_graph, set_self_loops, to_adjacency
from runner.models.kernels.sampling import Choice, draw_seed
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.layers.propagation import normalised, smoothed_product, smoothing
from runner.models.views import GraphView


class FastGCN(Encoder):
    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        dropout: DropoutRate,
        samples: PositiveInt,
    ) -> None:
        super().__init__(out_dim or dim)
        widths = [view.features.shape[1], *[dim] * (layers - 1), self.out_dim]
        self.first = Linear(*widths[:2])
        self.later = nn.ModuleList(map(Linear, widths[1:-1], widths[2:], strict=True))
        self.dropout, self.samples = Dropout(dropout), samples

    def forward(self, view: GraphView) -> Tensor:
        h = smoothed_product(view, 1, self.first)
        matrices = [smoothing(view.graph)] * len(self.later)
        if self.training and matrices:
            read, matrices = sampled_layers(view.graph, len(matrices), self.samples)
            h, matrices = take(h, read), moved(matrices, view.device)
        for layer, matrix in zip(self.later, matrices, strict=True):
            h = matrix @ (self.dropout(h.relu()) @ layer.weight) + layer.bias
        return h


def sampled_layers(
    graph: dgl.DGLGraph, layers: int, samples: int
) -> tuple[np.ndarray, list[SparseRows]]:
    """The nodes that the lowest reads, and from it upwards each layer's unbiased estimate of S."""
    scaled, choice = _importance(graph)
    nodes: np.ndarray | slice = slice(None)
    matrices: list[SparseRows] = []
    for _ in range(layers):
        drawn, times = np.unique(choice.draw(samples, draw_seed()), return_counts=True)
        columns = scaled[:, drawn]
        columns.data *= (times / samples).repeat(np.diff(columns.indptr))
        matrices.insert(0, SparseRows.of(columns.tocsr()[nodes]))
        nodes = drawn
    return drawn.astype(np.int64), matrices


@once_per_graph
def _importance(graph: dgl.DGLGraph) -> tuple[sp.csc_array, Choice]:
    """S[v, u] / q(u), and q."""
    matrix = normalised(set_self_loops(to_adjacency(graph), True))
    squares = (matrix**2).sum(0)
    return sp.csc_array(matrix * (squares.sum() / squares)), Choice(squares)

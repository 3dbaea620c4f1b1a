"""GGNN. Li, Tarlow, Brockschmidt and Zemel, "Gated Graph Sequence Neural Networks", ICLR 2016.

    h_i <- GRU(sum over j in N(i) of (h_j W + b), h_i),  `layers` times with the same weights

Differences from the paper: the first state is a linear map of the features, which may be wider than
it, and all edges have one type.
"""

from pydantic import PositiveInt
from torch import Tensor

from runner.models.contracts import Encoder
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.gru import GRUCell
from runner.models.layers.linear import Linear
from runner.models.layers.sums import neighbour_sum
from runner.models.views import GraphView


class GGNN(Encoder):
    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        dropout: DropoutRate,
    ) -> None:
        super().__init__(out_dim or dim)
        self.input, self.output = Linear(view.features.shape[1], dim), Linear(dim, self.out_dim)
        self.message, self.update = Linear(dim, dim), GRUCell(dim, dim)
        self.dropout, self.steps = Dropout(dropout), layers

    def forward(self, view: GraphView) -> Tensor:
        h = self.input(self.dropout(view.features))
        for _ in range(self.steps):
            h = self.update(neighbour_sum(view.graph, self.message(h)), h)
        return self.output(self.dropout(h))

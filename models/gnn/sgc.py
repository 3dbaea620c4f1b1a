"""SGC and gfNN, which filter the features and then learn without the graph. With S GCN's matrix:

SGC:   S^hops X W + b           Wu et al., "Simplifying Graph Convolutional Networks", ICML 2019
gfNN:  perceptron(S^hops X)     NT and Maehara, "Revisiting Graph Neural Networks: All We Have
                                is Low-Pass Filters", 2019
"""

from pydantic import NonNegativeInt, PositiveInt
from torch import Tensor

from runner.models.contracts import Encoder
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.layers.propagation import smoothed_product
from runner.models.views import GraphView


class SGC(Encoder):
    def __init__(
        self, view: GraphView, out_dim: int | None, *, dim: PositiveInt, hops: NonNegativeInt
    ) -> None:
        super().__init__(out_dim or dim)
        self.linear, self.hops = Linear(view.features.shape[1], self.out_dim), hops

    def forward(self, view: GraphView) -> Tensor:
        return smoothed_product(view, self.hops, self.linear)


class GfNN(Encoder):
    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        dim: PositiveInt,
        hops: NonNegativeInt,
        dropout: DropoutRate,
    ) -> None:
        super().__init__(out_dim or dim)
        self.hidden = SGC(view, None, dim=dim, hops=hops)
        self.dropout, self.output = Dropout(dropout), Linear(dim, self.out_dim)

    def forward(self, view: GraphView) -> Tensor:
        return self.output(self.dropout(self.hidden(view).relu()))

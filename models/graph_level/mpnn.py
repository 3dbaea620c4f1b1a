"""MPNN. Gilmer, Schoenholz, Riley, Vinyals and Dahl, "Neural Message Passing for Quantum
Chemistry", ICML 2017.

    h_i <- GRU(sum over j in N(i) of h_j A(e_ji), h_i),  `layers` times with the same weights

A is a perceptron from an edge's features to a matrix, with `edge_dim` hidden units. The readout
is Set2Set, which averages: for a quantity that grows with the graph, try `task.readout=sum`.

Difference from the paper: the first state is a learned map of the features, not a padded copy.
"""

from pydantic import PositiveInt
from torch import Tensor

from runner.models.contracts import Encoder, GraphModel
from runner.models.layers.gru import GRUCell
from runner.models.layers.linear import Linear
from runner.models.layers.mixture import EdgeInputs, EdgeNetwork
from runner.models.layers.readout import Readout
from runner.models.views import EdgeView


class MPNN(Encoder, GraphModel):
    def __init__(
        self,
        view: EdgeView,
        out_dim: int | None,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        edge_dim: PositiveInt,
    ) -> None:
        super().__init__(out_dim or dim)
        self.input, self.edge_inputs = Linear(view.features.shape[1], dim), EdgeInputs(view)
        self.message = EdgeNetwork(self.edge_inputs.width, edge_dim, dim, dim)
        self.update, self.steps = GRUCell(dim, dim), layers
        self.output, self.readout = Linear(dim, self.out_dim), Readout("set2set", dim, self.out_dim)

    def forward(self, view: EdgeView) -> Tensor:
        return self.output(self.states(view))

    def of_graphs(self, view: EdgeView) -> Tensor:
        return self.readout(view.segments, self.states(view))

    def states(self, view: EdgeView) -> Tensor:
        h, weights = self.input(view.features).relu(), self.message.weights(self.edge_inputs(view))
        for _ in range(self.steps):
            h = self.update(self.message.mixture(view.graph, h, weights), h)
        return h

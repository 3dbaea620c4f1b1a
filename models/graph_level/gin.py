"""GIN. Xu, Hu, Leskovec and Jegelka, "How Powerful are Graph Neural Networks?", ICLR 2019.

    h_i' = ReLU(BatchNorm(perceptron((1 + epsilon) h_i + sum over j in N(i) of h_j)))

The perceptron has batch normalisation too. A graph's output is linear in the sums of its nodes'
states at every depth, the inputs included; a node's output is the same map of its own states.

Differences from the paper: `layers` does not count the input, and dropout acts on the sums, where
the authors' code drops the outputs.
"""

import dgl
import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.contracts import GraphModel, Layered
from runner.models.features import Features, first_rows
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.layers.norm_relu import NormReLU
from runner.models.layers.sums import projected_sum
from runner.models.views import GraphView


class GIN(Layered, GraphModel):
    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        dropout: DropoutRate,
        learn_epsilon: bool,
    ) -> None:
        super().__init__(out_dim or dim, layers)
        self.dim = dim
        widths = [view.features.shape[1]] + [dim] * (layers - 1)
        self.layers = nn.ModuleList(GINLayer(width, dim, learn_epsilon) for width in widths)
        self.dropout = Dropout(dropout)
        self.from_inputs = Linear(widths[0], self.out_dim, bias=False)
        self.from_states = Linear(layers * dim, self.out_dim)
        if self.out_dim == 1:  # a random map of the sums would start far from a standardised number
            nn.init.zeros_(self.from_inputs.weight)
            nn.init.zeros_(self.from_states.weight)

    def layer(self, depth: int, view: GraphView, h: Tensor | None) -> Tensor:
        """h holds every earlier state, side by side."""
        new = self.layers[depth](view.graph, view.features if h is None else h[:, -self.dim :])
        states = [new] if h is None else [h[: len(new)], new]
        if depth < self.depth - 1:
            return torch.cat(states, dim=1)
        return self._output(first_rows(view.features, len(new)), states)

    def of_graphs(self, view: GraphView) -> Tensor:
        assert isinstance(view.features, Tensor)
        states = [view.features]
        for layer in self.layers:
            states.append(layer(view.graph, states[-1]))
        inputs, *pooled = map(view.segments.sum, states)
        return self._output(inputs, pooled)

    def _output(self, inputs: Features, states: list[Tensor]) -> Tensor:
        return self.from_inputs(inputs) + self.from_states(self.dropout(torch.cat(states, dim=1)))


class GINLayer(nn.Module):
    """`dgl.nn.GINConv`, with its first linear map before the sum so that inputs may be sparse."""

    def __init__(self, in_dim: int, dim: int, learn_epsilon: bool) -> None:
        super().__init__()
        self.epsilon = nn.Parameter(torch.zeros(())) if learn_epsilon else None
        self.first, self.first_norm = Linear(in_dim, dim, bias=False), NormReLU(dim)
        self.second, self.second_norm = Linear(dim, dim, bias=False), NormReLU(dim)

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        summed = projected_sum(graph, x, self.first, with_self=True)
        if self.epsilon is not None:
            summed = summed + self.epsilon * self.first(first_rows(x, len(summed)))
        return self.second_norm(self.second(self.first_norm(summed)))

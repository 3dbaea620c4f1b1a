"""APPNP. Gasteiger, Bojchevski and Guennemann, "Predict then Propagate", ICLR 2019.

    Z_0 = H = perceptron(X),  Z_k+1 = (1 - teleport) S Z_k + teleport H,  S GCN's matrix

As in the authors' code, each step drops entries of S in training. Unlike it, the layers have a
bias, and weight decay covers all of them.
"""

from typing import Annotated, Unpack

from pydantic import Field, NonNegativeInt
from torch import Tensor

from runner.models.baselines.mlp import MLP
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.propagation import smoothing
from runner.models.layers.stack import StackOptions
from runner.models.views import GraphView, RelationView


class APPNP(MLP):
    takes_blocks = False

    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        hops: NonNegativeInt,
        teleport: Annotated[float, Field(ge=0, le=1)],
        edge_dropout: DropoutRate,
        **stack: Unpack[StackOptions],
    ) -> None:
        super().__init__(view, out_dim, **stack)
        self.hops, self.teleport, self.edge_dropout = hops, teleport, Dropout(edge_dropout)

    def forward(self, view: GraphView | RelationView) -> Tensor:
        z = super().forward(view)
        restart = self.teleport * z
        for _ in range(self.hops):
            z = restart.add(self.edge_dropout(smoothing(view.graph)) @ z, alpha=1 - self.teleport)
        return z

"""JK-Net. Xu et al., "Representation Learning on Graphs with Jumping Knowledge Networks",
ICML 2018.

A linear layer reads what all the GCN layers made of a node: side by side (`concat`), the largest of
each channel (`max`), or their mean under the attention of a bidirectional LSTM (`lstm`).
"""

from typing import Literal

import dgl
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.contracts import Encoder
from runner.models.gnn.gcn import GCNLayer
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.views import GraphView


class JKNet(Encoder):
    def __init__(
        self,
        view: GraphView,
        out_dim: int | None,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        dropout: DropoutRate,
        aggregator: Literal["concat", "max", "lstm"],
    ) -> None:
        super().__init__(out_dim or dim)
        widths = [view.features.shape[1]] + [dim] * (layers - 1)
        self.layers = nn.ModuleList(GCNLayer(width, dim) for width in widths)
        self.jump = dgl.nn.JumpingKnowledge(aggregator.replace("concat", "cat"), dim, layers)
        self.dropout = Dropout(dropout)
        self.output = Linear(dim * layers if aggregator == "concat" else dim, self.out_dim)

    def forward(self, view: GraphView) -> Tensor:
        states = [view.features]
        for layer in self.layers:
            states.append(layer(view.graph, self.dropout(states[-1])).relu())
        return self.output(self.dropout(self.jump(states[1:])))

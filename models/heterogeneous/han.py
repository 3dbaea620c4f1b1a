"""HAN. Wang, Ji, Shi, Wang, Cui, Yu and Ye, "Heterogeneous Graph Attention Network", WWW 2019.

For each metapath P, with a projection M for each node type and j over i's neighbours along P:

    alpha_ij = softmax over j of LeakyReLU(a_P . [M h_i, M h_j])          (node level)
    z_i^P    = ELU(concatenation over heads of the sum over j of alpha_ij M h_j)

and then over the metapaths:

    beta     = softmax over P of the mean over i of q . tanh(W z_i^P + b)   (semantic level)
    z_i      = sum over P of beta_P z_i^P

Differences from the paper:
- Each metapath has its own projections, and dropout also applies to M h, as in the authors' code.
- That code leaves out the mean over i, so each node has its own beta: `semantic=per_node`.
- With more than one layer, only the target nodes are updated; other types keep their inputs.
- With `train.batch_size`, training takes the mean over i in the batch.
"""

from collections.abc import Mapping
from typing import Literal

import torch
from pydantic import PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.models.contracts import Layered
from runner.models.features import Features, first_rows
from runner.models.layers.attention import GraphAttention
from runner.models.layers.dropout import Dropout, DropoutRate
from runner.models.layers.linear import Linear
from runner.models.views import MetapathView


class HAN(Layered):
    def __init__(
        self,
        view: MetapathView,
        out_dim: int | None,
        *,
        dim: PositiveInt,
        layers: PositiveInt,
        heads: PositiveInt,
        dropout: DropoutRate,
        semantic: Literal["global", "per_node"],
        semantic_dim: PositiveInt,
    ) -> None:
        super().__init__(out_dim or dim, layers)
        self.metapaths = list(view.graphs)
        self.node_levels, self.semantic_levels = nn.ModuleList(), nn.ModuleList()
        widths = {kind: x.shape[1] for kind, x in view.features.items()}
        for _ in range(layers):
            self.node_levels.append(NodeLevel(view, widths, dim, heads, dropout))
            self.semantic_levels.append(SemanticLevel(dim, semantic_dim, semantic == "per_node"))
            widths[view.target] = dim
        self.output = Linear(dim, out_dim) if out_dim else nn.Identity()
        self._last_beta = torch.empty(0)

    def layer(self, depth: int, view: MetapathView, h: Tensor | None) -> Tensor:
        x = view.features if h is None else {**view.features, view.target: h}
        return self.node_levels[depth](view, x).transpose(0, 1)

    def across_nodes(self, depth: int, h: Tensor) -> Tensor:
        h, beta = self.semantic_levels[depth](h.transpose(0, 1))
        self._last_beta = beta.detach()
        return self.output(h) if depth == self.depth - 1 else h

    def findings(self) -> dict[str, dict[str, float]]:
        weights = self._last_beta.mean(1).flatten().tolist()
        return {"metapath_weights": dict(zip(self.metapaths, weights, strict=True))}


class NodeLevel(nn.Module):
    def __init__(
        self, view: MetapathView, widths: Mapping[str, int], dim: int, heads: int, dropout: float
    ) -> None:
        super().__init__()
        self.dropout = Dropout(dropout)
        self.attentions = nn.ModuleList()
        for start in view.starts.values():
            target_dim = None if start == view.target else widths[view.target]
            self.attentions.append(
                GraphAttention(widths[start], dim, heads, dropout, target_dim=target_dim)
            )

    def forward(self, view: MetapathView, x: Mapping[str, Features]) -> Tensor:
        """z as [metapaths, nodes, dim]."""
        per_metapath, own = [], first_rows(x[view.target], view.nodes)
        for (name, start), attention in zip(view.starts.items(), self.attentions, strict=True):
            targets = None if start == view.target else self.dropout(own)
            per_metapath.append(attention(view.graphs[name], self.dropout(x[start]), targets))
        return functional.elu(torch.stack(per_metapath))


class SemanticLevel(nn.Module):
    def __init__(self, dim: int, hidden_dim: int, per_node: bool) -> None:
        super().__init__()
        self.per_node = per_node
        self.hidden = Linear(dim, hidden_dim)
        self.query = Linear(hidden_dim, 1, bias=False)

    def forward(self, z: Tensor) -> tuple[Tensor, Tensor]:
        """The fused [nodes, dim], and beta as [metapaths, 1 or nodes, 1]."""
        hidden = self.hidden(z).tanh()
        beta = self.query(hidden if self.per_node else hidden.mean(1, keepdim=True)).softmax(0)
        return (beta * z).sum(0), beta

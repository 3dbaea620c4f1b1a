"""The multi-head graph attention layer of GAT, which every attention model builds on."""

import dgl
import torch
from torch import Tensor, nn

from runner.errors import UserError
from runner.models.features import Features
from runner.models.layers.attend import attend
from runner.models.layers.dropout import Dropout
from runner.models.layers.linear import Linear


class GraphAttention(nn.Module):
    """For each head, with z = x W and j over the in-neighbours of i:

        alpha_ij = softmax over j of LeakyReLU(a_source . z_j + a_target . z_i)
        out_i    = sum over j of dropout(alpha_ij) dropout(z_j) + b

    Heads are concatenated, or averaged. Where the targets are another kind of node than the
    sources, `target_dim` gives them their own W.
    """

    def __init__(
        self,
        in_dim: int,
        out_dim: int,
        heads: int,
        dropout: float,
        *,
        average: bool = False,
        target_dim: int | None = None,
    ) -> None:
        super().__init__()
        self.average = average
        self.shape = heads, out_dim if average else head_width(out_dim, heads)
        width = heads * self.shape[1]
        self.project = Linear(in_dim, width, bias=False)
        self.project_targets = Linear(target_dim, width, bias=False) if target_dim else None
        limit = (6 / (self.shape[1] + 1)) ** 0.5  # Glorot, for each head's vector on its own
        self.source_vector = nn.Parameter(torch.empty(self.shape).uniform_(-limit, limit))
        self.target_vector = nn.Parameter(torch.empty(self.shape).uniform_(-limit, limit))
        self.bias = nn.Parameter(torch.zeros(out_dim))
        self.dropout = Dropout(dropout)

    def forward(self, graph: dgl.DGLGraph, x: Features, targets: Features | None = None) -> Tensor:
        z = self.project(x)
        if self.project_targets:
            (source,) = dots_per_head(z, self.source_vector)
            (target,) = dots_per_head(self.project_targets(targets), self.target_vector)
        else:
            source, target = dots_per_head(z, self.source_vector, self.target_vector)
            target = target[: graph.num_dst_nodes()]
        values = self.dropout(z).unflatten(1, self.shape)
        mixed = attend(graph, values, source, target, self.dropout.active_rate)
        return (mixed.mean(1) if self.average else mixed.flatten(1)) + self.bias


def head_width(dim: int, heads: int) -> int:
    if dim % heads:
        raise UserError(f"model.dim={dim} must be a multiple of model.heads={heads}.")
    return dim // heads


def dots_per_head(z: Tensor, *vectors: Tensor) -> tuple[Tensor, ...]:
    """For each [heads, width] tensor of vectors, the [nodes, heads] dot products with z's heads."""
    # One product with block-diagonal matrices is faster than multiplying and summing short rows.
    blocks = torch.diag_embed(torch.stack(vectors).mT, dim1=1, dim2=2)
    return (z @ blocks.flatten(0, 1).flatten(1).T).chunk(len(vectors), dim=1)

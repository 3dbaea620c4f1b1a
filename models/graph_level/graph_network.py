"""Graph Networks. Battaglia et al., "Relational Inductive Biases, Deep Learning, and Graph
Networks", 2018, Algorithm 1.

Edges, nodes and each whole graph have states e, h and u. A block updates them in turn:

    e_ji += f_e([e_ji, h_j, h_i, u])
    h_i  += f_h([sum over j of e_ji, h_i, u])
    u    += f_u([mean of e, mean of h, u])

Each f is a perceptron that ends in layer normalisation. e and h start as linear maps of the
features, and u at zero. A graph's output is read from u and the sum of h, over the training
graphs' mean size.
"""

from typing import Any, NamedTuple, cast

import dgl
import torch
from pydantic import PositiveInt
from torch import Tensor, nn

from runner.models.contracts import Encoder, GraphModel
from runner.models.layers.linear import Linear
from runner.models.layers.mixture import EdgeInputs
from runner.models.layers.readout import perceptron
from runner.models.segments import Segments
from runner.models.views import EdgeView


class States(NamedTuple):
    edges: Tensor
    nodes: Tensor
    graphs: Tensor


class GraphNetwork(Encoder, GraphModel):
    usual_size: Tensor

    def __init__(
        self, view: EdgeView, out_dim: int | None, *, dim: PositiveInt, layers: PositiveInt
    ) -> None:
        super().__init__(out_dim or dim)
        inputs = EdgeInputs(view)
        self.edge_input = nn.Sequential(inputs, Linear(inputs.width, dim, bias=False))
        self.register_buffer("usual_size", view.segments.sizes.float().mean())
        self.node_input = Linear(view.features.shape[1], dim)
        self.blocks = nn.ModuleList(Block(dim) for _ in range(layers))
        self.output = Linear(dim, self.out_dim)
        self.readout = perceptron(2 * dim, dim, self.out_dim)

    def forward(self, view: EdgeView) -> Tensor:
        return self.output(self.states(view).nodes)

    def of_graphs(self, view: EdgeView) -> Tensor:
        _, h, u = self.states(view)
        return self.readout(torch.cat([u, view.segments.sum(h) / self.usual_size], dim=1))

    def states(self, view: EdgeView) -> States:
        h, nodes = self.node_input(view.features), view.segments
        # Edges are in the order of their receivers, so a graph's are consecutive too.
        edges = Segments(nodes.owners[view.graph.edges()[1]].bincount(minlength=len(nodes.sizes)))
        states = States(self.edge_input(view), h, h.new_zeros(len(nodes.sizes), h.shape[1]))
        for block in self.blocks:
            states = block(view.graph, edges, nodes, states)
        return states


class Block(nn.Module):
    def __init__(self, dim: int) -> None:
        super().__init__()
        self.edge, self.node, self.graph = (
            nn.Sequential(perceptron(parts * dim, dim, dim), nn.LayerNorm(dim))
            for parts in (4, 3, 3)
        )

    def forward(self, graph: dgl.DGLGraph, edges: Segments, nodes: Segments, old: States) -> States:
        e, h, u = old
        e = e + self._edge_changes(graph, nodes, old)
        h = h + self.node(torch.cat([dgl.ops.copy_e_sum(graph, e), h, nodes.spread(u)], dim=1))
        return States(e, h, u + self.graph(torch.cat([edges.mean(e), nodes.mean(h), u], dim=1)))

    def _edge_changes(self, graph: dgl.DGLGraph, nodes: Segments, old: States) -> Tensor:
        """f_e, whose first layer maps a node once, and not again for each of its edges."""
        (e, h, u), ((first, *rest), norm) = old, cast(Any, self.edge)
        of_edge, of_sender, of_receiver, of_graph = first.weight.chunk(4)
        receiving = torch.addmm(nodes.spread(torch.addmm(first.bias, u, of_graph)), h, of_receiver)
        hidden = torch.addmm(dgl.ops.u_add_v(graph, h @ of_sender, receiving), e, of_edge)
        return norm(nn.Sequential(*rest)(hidden))

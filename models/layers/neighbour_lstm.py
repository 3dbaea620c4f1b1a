"""An LSTM over each node's neighbours."""

from collections.abc import Iterable

import dgl
import numpy as np
import torch
from torch import Tensor, nn

from runner.models.devices.moving import moved
from runner.models.features import Features
from runner.models.graphs import in_edges, once_per_graph
from runner.models.kernels.sampling import draw_seed
from runner.models.layers.linear import Linear


class NeighbourLSTM(nn.Module):
    """The last state of an LSTM that reads up to `limit` in-neighbours in random order.

    DGL runs one LSTM per distinct degree, and projects a node again for each of its edges. Here a
    node is projected once, and step t serves every node that has more than t neighbours.
    """

    def __init__(self, in_dim: int, dim: int, limit: int) -> None:
        super().__init__()
        self.dim, self.limit = dim, limit
        self.from_input = Linear(in_dim, 4 * dim)
        self.from_state = Linear(dim, 4 * dim, bias=False)

    def forward(self, graph: dgl.DGLGraph, x: Features) -> Tensor:
        if self.training:
            nodes, steps = moved(reading_order(graph, self.limit, draw_seed()), graph.device)
        else:
            nodes, steps = _fixed_reading_order(graph, self.limit, 0)
        inputs = self.from_input(x)
        # One gather has a far cheaper gradient than one for each step, but holds them all.
        read: Iterable[Tensor] = (inputs.index_select(0, senders) for senders in steps)
        if inputs.requires_grad:
            read = inputs.index_select(0, torch.cat(steps)).split(list(map(len, steps)))
        state = cell = inputs.new_zeros(len(nodes), self.dim)
        finished = []
        for step, gates in enumerate(read):
            state, done = state.tensor_split([len(gates)])
            finished.append(done)
            if step:
                gates = gates + self.from_state(state)
            sigmoids, candidate = gates.tensor_split([3 * self.dim], dim=1)
            admit, retain, emit = sigmoids.sigmoid().chunk(3, dim=1)
            cell = retain * cell[: len(gates)] + admit * candidate.tanh()
            state = emit * cell.tanh()
        return torch.cat([state, *reversed(finished)]).index_select(0, nodes.argsort())


def reading_order(graph: dgl.DGLGraph, limit: int, seed: int) -> tuple[Tensor, list[Tensor]]:
    """The nodes by falling degree and, for each step, the neighbours that the first ones read."""
    indptr, sources = in_edges(graph)
    degrees = np.diff(indptr)
    nodes = np.argsort(-degrees, kind="stable")
    rng = np.random.default_rng(seed)
    unread, steps = sources.copy(), []
    for step in range(max(1, min(limit, degrees.max()))):
        # One round of a Fisher-Yates shuffle, in every neighbour list at once.
        reading = nodes[: np.count_nonzero(degrees > step)]
        front = indptr[reading] + step
        picked = rng.integers(front, indptr[reading + 1])
        steps.append(torch.from_numpy(unread[picked]).long())
        unread[picked] = unread[front]
    return torch.from_numpy(nodes), steps


_fixed_reading_order = once_per_graph(reading_order)

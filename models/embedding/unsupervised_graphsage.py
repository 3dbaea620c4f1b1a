"""GraphSAGE without labels. Hamilton, Ying and Leskovec, "Inductive Representation Learning on
Large Graphs", NeurIPS 2017, equation 1.

With z of unit length, v a node that a short random walk from u visits, and `negatives` nodes n
drawn by degree ** 0.75, the loss is

    -log sigmoid(z_u . z_v) - sum over n of log sigmoid(-z_u . z_n)

An epoch is one step on the whole graph, with a walk from each node, or from a sample of a large
graph's. As in the authors' code, its pairs share one set of negatives.
"""

from collections.abc import Iterator
from typing import Annotated, Unpack

import dgl
import numpy as np
import torch
from pydantic import Field, PositiveInt
from torch import Tensor
from torch.nn import functional

from runner.models.contracts import SelfSupervised
from runner.models.devices.graph import on_host
from runner.models.devices.moving import take
from runner.models.embedding.skipgram import NOISE_POWER
from runner.models.gnn.graphsage import Aggregator, GraphSAGE
from runner.models.graphs import require_edges
from runner.models.kernels.sampling import Choice, draw_seed
from runner.models.layers.pair_dots import pair_dots
from runner.models.layers.stack import StackOptions
from runner.models.pairs import PAIRS_PER_STEP
from runner.models.views import GraphView


class UnsupervisedGraphSAGE(SelfSupervised):
    def __init__(
        self,
        view: GraphView,
        *,
        aggregator: Aggregator,
        lstm_neighbours: PositiveInt,
        walk_length: Annotated[int, Field(ge=2, le=1000)],
        negatives: PositiveInt,
        **stack: Unpack[StackOptions],
    ) -> None:
        super().__init__()
        require_edges(view.graph.num_edges())
        self.sage = GraphSAGE(
            view, None, aggregator=aggregator, lstm_neighbours=lstm_neighbours, **stack
        )
        self.steps, self.negatives = walk_length - 1, negatives
        self._starts = np.flatnonzero(view.graph.out_degrees().numpy()).astype(np.int32)
        self._noise = Choice(view.graph.in_degrees().numpy() ** NOISE_POWER)

    def forward(self, view: GraphView) -> Tensor:
        return functional.normalize(self.sage(view))

    def losses(self, view: GraphView) -> Iterator[Tensor]:
        z, pairs = self(view), self.walk_pairs(view.graph)
        noise = take(z, self._noise.draw(self.negatives, draw_seed()))
        repulsion = take(functional.logsigmoid(-z @ noise.T).sum(1), pairs[0])
        yield -(functional.logsigmoid(pair_dots(z, z, pairs)) + repulsion).mean()

    def walk_pairs(self, graph: dgl.DGLGraph) -> np.ndarray:
        chosen = torch.randperm(len(self._starts))[: PAIRS_PER_STEP // self.steps]
        starts = take(torch.from_numpy(self._starts), chosen.numpy())
        walks = (
            dgl.sampling.random_walk(on_host(graph), starts, length=self.steps)[0].long().numpy()
        )
        # DGL pads a dead end with -1.
        walk, step = np.nonzero((walks >= 0) & (walks != walks[:, :1]))
        return np.stack([walks[walk, 0], walks[walk, step]])

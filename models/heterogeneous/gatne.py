"""GATNE. Cen, Zou, Zhang, Yang, Zhou and Tang, "Representation Learning for Attributed Multiplex
Heterogeneous Network", KDD 2019.

A node has a base vector b, and for each edge type r a short vector e_r. With j over its neighbours
by r, or itself if it has none:

    u_r = mean(e_jr),  or max(ReLU(e_jr W + c))
    a_r = softmax over types s of w_r . tanh(u_s W_r)
    v_r = b + (sum over s of a_rs u_s) M_r,  scaled to unit length

GATNE-T learns b and e for each node. In GATNE-I they are linear in the node's features, so it can
embed nodes that it never saw. v_r predicts the nodes near it on walks along r. As in the authors'
TensorFlow code, the loss is noise-contrastive, with noise that is log-uniform in a node's rank.

Differences from the paper:
- A step takes one walk from each node in each of its types, where that code takes 64 pairs. A
  position in a walk has one set of negatives for all its pairs.
- Every neighbour is aggregated, not a sample of ten. There is one level, as in that code.
- Negatives are of any node type, and ranked by degree.
- Each predicted node's bias is fixed at -log N. That code learns them from zero, over many more
  steps; a learned one did no better here.
"""

from abc import abstractmethod
from collections.abc import Iterator
from typing import Annotated, Literal, TypedDict, Unpack

import dgl
import numpy as np
import scipy.sparse as sp
import torch
from pydantic import Field, PositiveInt
from torch import Tensor, nn
from torch.nn import functional

from runner.errors import IncompatibleError
from runner.models.contracts import SelfSupervised
from runner.models.devices.moving import take
from runner.models.graphs import once_per_graph, require_edges, to_graph
from runner.models.kernels.sampling import Choice, draw_seed, weighted_rows
from runner.models.kernels.walks import biased_walks
from runner.models.layers.linear import Linear
from runner.models.layers.pair_dots import pair_dots
from runner.models.views import RelationLinkView, Relations, RelationView

_MOST_VALUES = 10**9


class GATNEOptions(TypedDict):
    dim: PositiveInt
    edge_dim: PositiveInt
    attention_dim: PositiveInt
    aggregator: Literal["mean", "pool"]
    walks: PositiveInt
    walk_length: Annotated[int, Field(ge=2, le=100)]
    window: PositiveInt
    negatives: Annotated[int, Field(ge=1, le=100)]


class GATNE(SelfSupervised):
    """A slot is a node in a type that it has edges of. Only slots are trained."""

    def __init__(self, view: RelationLinkView, options: GATNEOptions) -> None:
        super().__init__()
        self.options, self.types = options, len(view.graph.links)
        dim, short, hidden = options["dim"], options["edge_dim"], options["attention_dim"]
        if (values := view.nodes * self.types * (dim + self.types * hidden)) > _MOST_VALUES:
            raise IncompatibleError(
                f"{view.nodes:,} nodes in {self.types} edge types need {values:.1e} values, and "
                f"the limit is {_MOST_VALUES:.0e}.\nLower model.dim, or use rgcn."
            )
        links = _side_by_side(view.graph)
        require_edges(links.nnz)
        slots = np.flatnonzero(np.diff(links.indptr))
        self._walkable, self._node_of = weighted_rows(links[slots][:, slots]), slots % view.nodes
        counts = np.bincount(slots // view.nodes, minlength=self.types).tolist()
        self._slots = torch.from_numpy(self._node_of).split(counts)

        degrees = np.diff(links.indptr).reshape(self.types, -1).sum(0)
        ranks = np.argsort(np.argsort(-degrees, kind="stable"))
        chances = np.log1p(1 / (ranks + 1)) / np.log1p(view.nodes)
        self._noise = Choice(chances)
        self._offsets = -torch.tensor(options["negatives"] * chances * view.nodes).log().float()

        self.pool = Linear(short, short) if options["aggregator"] == "pool" else None
        self.keys = nn.ModuleList(Linear(short, hidden, bias=False) for _ in counts)
        self.queries = nn.ModuleList(Linear(hidden, 1, bias=False) for _ in counts)
        self.lifts = nn.ModuleList(Linear(short, dim, bias=False) for _ in counts)
        self.contexts = nn.Parameter(torch.randn(view.nodes, dim) / dim**0.5)

    @abstractmethod
    def inputs(self, view: RelationLinkView) -> tuple[Tensor, Tensor]:
        """b, and every type's e side by side."""

    def forward(self, view: RelationLinkView) -> Tensor:
        nodes = torch.arange(view.nodes, device=view.device)
        return torch.stack(self._vectors(view, [nodes] * self.types), dim=1)

    def losses(self, view: RelationLinkView) -> Iterator[Tensor]:
        length, negatives = self.options["walk_length"], self.options["negatives"]
        gaps = abs(np.arange(length)[:, None] - np.arange(length))
        near = (gaps > 0) & (gaps <= self.options["window"])
        centres, partners = near.nonzero()
        shares = torch.tensor(near.sum(1) / near.sum()).to(self.contexts)
        starts = np.arange(len(self._node_of), dtype=np.int32)
        for _ in range(self.options["walks"]):
            walks = biased_walks(self._walkable, starts, length, draw_seed(), 1.0, 1.0)
            noise = self._noise.draw(walks.size * negatives, draw_seed()).reshape(len(walks), -1)
            slots = np.hstack([walks[:, centres], walks.repeat(negatives, axis=1)])
            nodes = np.hstack([self._node_of[walks[:, partners]], noise])
            logits = self._logits(view, np.stack([slots.ravel(), nodes.ravel()]))
            true, false = logits.view(len(walks), -1).tensor_split([len(centres)], dim=1)
            repulsion = functional.softplus(false) @ shares.repeat_interleave(negatives)
            yield functional.softplus(-true).mean() + repulsion.mean()

    def _logits(self, view: RelationLinkView, pairs: np.ndarray) -> Tensor:
        offsets = take(self._offsets, pairs[1])
        vectors = torch.cat(self._vectors(view, list(self._slots)))
        return pair_dots(vectors, self.contexts, pairs) + offsets

    def _vectors(self, view: RelationLinkView, nodes: list[Tensor]) -> list[Tensor]:
        """For each type, v of these nodes."""
        base, short = self.inputs(view)
        e = short.unflatten(1, (self.types, -1)).transpose(0, 1).flatten(0, 1)
        if self.pool:
            u = dgl.ops.copy_u_max(_neighbourhoods(view.graph), self.pool(e).relu())
        else:
            u = dgl.ops.copy_u_mean(_neighbourhoods(view.graph), e)
        u, vectors = u.unflatten(0, (self.types, -1)), []
        for own, key, query, lift in zip(nodes, self.keys, self.queries, self.lifts, strict=True):
            choices = u.index_select(1, own)
            mixed = (query(key(choices).tanh()).softmax(0) * choices).sum(0)
            vectors.append(functional.normalize(base.index_select(0, own) + lift(mixed)))
        return vectors


class TransductiveGATNE(GATNE):
    def __init__(self, view: RelationLinkView, **options: Unpack[GATNEOptions]) -> None:
        super().__init__(view, options)
        widths = options["dim"], self.types * options["edge_dim"]
        self.base, self.short = (nn.Parameter(0.1 * torch.randn(view.nodes, w)) for w in widths)

    def inputs(self, view: RelationLinkView) -> tuple[Tensor, Tensor]:
        return self.base, self.short


class InductiveGATNE(GATNE):
    def __init__(self, view: RelationView, **options: Unpack[GATNEOptions]) -> None:
        super().__init__(view, options)
        widths = options["dim"], self.types * options["edge_dim"]
        self.base, self.short = (Linear(view.features.shape[1], width) for width in widths)

    def inputs(self, view: RelationLinkView) -> tuple[Tensor, Tensor]:
        assert isinstance(view, RelationView)
        return self.base(view.features), self.short(view.features)


def _side_by_side(graph: Relations) -> sp.csr_array:
    """One graph with a copy of the nodes for each type."""
    return sp.block_diag(list(graph.links.values()), format="csr")


@once_per_graph
def _neighbourhoods(graph: Relations) -> dgl.DGLGraph:
    links = _side_by_side(graph)
    return to_graph(links + sp.diags_array(np.diff(links.indptr) == 0, dtype=bool))

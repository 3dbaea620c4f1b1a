"""struc2vec. Ribeiro, Saverese and Figueiredo, "struc2vec: Learning Node Representations from
Structural Identity", KDD 2017.

With s_k(u) the ordered degrees of the nodes k steps from u, and DTW's cost max/min - 1:

    f_k(u, v) = f_k-1(u, v) + DTW(s_k(u), s_k(v))

Layer k of a multilayer graph joins u and v with weight exp(-f_k(u, v)). With chance `stay` a walk
takes such an edge. Otherwise it goes down a layer with weight 1, or up with weight log(G + e),
where G counts the node's edges that are heavier than its layer's mean. Skip-gram reads the walks.

The paper's three optimisations are `compress` (a ring is runs of equal degrees), `compare=similar`
(only the log2 N nodes on each side in degree order) and `layers`.

Differences from the paper:
- DTW is exact, where the paper uses FastDTW.
- Nodes of equal degree are ordered by the sum of their neighbours' degrees.
- A node's rings end before its search passes a million edges, which keeps the cost linear.
"""

from functools import partial
from typing import Annotated, Literal, Unpack

import numpy as np
import scipy.sparse as sp
import torch
from pydantic import Field

from runner.errors import UserError
from runner.memory import gigabytes, require_room
from runner.models.embedding.walk_model import WalkModel, WalkOptions
from runner.models.kernels.rings import Rings, ring_distances, search_rings
from runner.models.kernels.sampling import weighted_rows
from runner.models.kernels.threads import in_threads, shared_out
from runner.models.kernels.walks import layered_walks
from runner.models.views import LinkView

_MOST_EDGES = 3 * 10**8  # in the multilayer graph
_BYTES_PER_EDGE = 40  # while that is built
_MOST_WARPING_CELLS = 10**13  # some hours
_FAINTEST = 50  # an edge lighter than exp(-50) times its node's heaviest is never drawn anyway


class Struc2Vec(WalkModel):
    def __init__(
        self,
        view: LinkView,
        *,
        layers: Annotated[int, Field(ge=1, le=100)],
        stay: Annotated[float, Field(ge=0.01, le=1)],
        compress: bool,
        compare: Literal["similar", "all"],
        **options: Unpack[WalkOptions],
    ) -> None:
        super().__init__(view, options)
        pairs = compared_pairs(view.links, compare, layers)
        distances = structural_distances(view.links, pairs, layers, compress)
        graph, self._up = multilayer_graph(view.links.shape[0], pairs, distances)
        self._graph, self._stay = weighted_rows(graph), float(stay)

    def walk(self, starts: np.ndarray, length: int, seed: int) -> np.ndarray:
        return layered_walks(self._graph, self._up, starts, length, seed, self._stay)


def compared_pairs(links: sp.csr_array, compare: str, layers: int) -> np.ndarray:
    """[pairs, 2], each pair once."""
    nodes, degrees = links.shape[0], np.diff(links.indptr)
    reach = nodes - 1 if compare == "all" else min(nodes - 1, int(np.ceil(np.log2(nodes))))
    edges = reach * (2 * nodes - reach - 1) * layers
    advice = "Use model.compare=similar, or fewer model.layers."
    if edges > _MOST_EDGES:
        raise UserError(
            f"struc2vec would need {edges:,} edges in about {gigabytes(edges * _BYTES_PER_EDGE)}, "
            f"and its limit is {_MOST_EDGES:,}.\n{advice}"
        )
    require_room(edges * _BYTES_PER_EDGE, f"struc2vec's {edges:,} edges", advice)
    order = np.lexsort([links @ degrees.astype(np.int64), degrees]).astype(np.int32)
    apart = [np.column_stack([order[:-gap], order[gap:]]) for gap in range(1, reach + 1)]
    return np.concatenate([np.empty((0, 2), np.int32), *apart])


def structural_distances(
    links: sp.csr_array, pairs: np.ndarray, layers: int, compress: bool
) -> np.ndarray:
    """f as [pairs, layers], infinite where a node has no such ring."""
    degrees, ranks = np.unique(np.diff(links.indptr).astype(np.int64), return_inverse=True)
    graph = links.indptr.astype(np.int64), links.indices.astype(np.int32), ranks.astype(np.int32)
    shares = np.array_split(np.arange(len(ranks), dtype=np.int32), torch.get_num_threads())
    found = in_threads(lambda starts: search_rings(*graph, degrees, starts, layers), shares)
    sizes, runs = map(np.concatenate, zip(*found, strict=True))
    offsets = np.cumulative_sum(sizes.ravel(), include_initial=True)
    if not compress:
        offsets = np.cumulative_sum(runs[:, 1], include_initial=True)[offsets]

    lengths = np.diff(offsets).reshape(-1, layers).T.astype(float)
    cells = sum(ring[pairs[:, 0]] @ ring[pairs[:, 1]] for ring in lengths)
    if cells > _MOST_WARPING_CELLS:
        raise UserError(
            f"struc2vec would compare {cells:.1e} pairs of degrees, and its limit is "
            f"{_MOST_WARPING_CELLS:.0e}.\nUse model.compress=true, or fewer model.layers."
        )
    if not compress:
        runs = np.repeat(runs, runs[:, 1], axis=0)
        runs[:, 1] = 1
    return shared_out(partial(ring_distances, Rings(layers, offsets, runs)), pairs)


def multilayer_graph(
    nodes: int, pairs: np.ndarray, distances: np.ndarray
) -> tuple[sp.csr_array, np.ndarray]:
    """The layers' weights, stacked, and each node's chance to go up when it changes layer."""
    layers, heavy = [], []
    for f in distances.T:
        known = np.isfinite(f)
        sources, destinations = np.concatenate([pairs[known], pairs[known, ::-1]]).T
        f = np.tile(f[known].astype(float), 2)
        weights = np.exp(f.min(initial=np.inf) - f)
        heavy.append(np.bincount(sources[weights * len(f) > weights.sum()], minlength=nodes))
        # Only ratios within a row matter, and exp(-f) itself is often too small for a float.
        nearest = np.full(nodes, np.inf)
        np.minimum.at(nearest, sources, f)
        weights = np.exp(-np.minimum(f - nearest[sources], _FAINTEST)).astype(np.float32)
        layers.append(sp.csr_array((weights, (sources, destinations)), (nodes, nodes)))

    upward = np.log(np.array(heavy) + np.e)
    up = upward / (upward + 1)
    up[0] = 1
    up[:-1] *= np.array([np.diff(layer.indptr) > 0 for layer in layers])[1:]
    up[-1] = 0
    return sp.vstack(layers, format="csr"), up

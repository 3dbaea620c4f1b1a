"""What a model sees of a dataset. A view never holds labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import TypeAlias

import dgl
import scipy.sparse as sp

from runner.datasets.dataset import WEIGHT, Dataset, Matrix
from runner.errors import IncompatibleError, UserError, suggest
from runner.models.features import Features, to_features
from runner.models.graphs import set_self_loops, to_graph

MERGED = "merged"

Rows: TypeAlias = Mapping[str, slice]  # by node type, its rows of a model's output; target first


@dataclass(frozen=True)
class GraphView:
    """One graph without types or self-loops."""

    graph: dgl.DGLGraph
    features: Features
    rows: Rows
    notes: tuple[str, ...] = ()  # what the view leaves out or makes up, for the user


@dataclass(frozen=True)
class LinkView:
    """That graph without features, as a matrix: [u, v] is the weight of u -> v, or True."""

    links: sp.csr_array
    rows: Rows
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class MetapathView:
    """A graph for each metapath, from the nodes where it starts to the target nodes.

    Where both ends have the target type, every node is also its own neighbour.
    """

    graphs: Mapping[str, dgl.DGLGraph]
    starts: Mapping[str, str]  # by metapath, the node type where it starts
    features: Mapping[str, Features]  # by node type
    target: str
    rows: Rows
    notes: tuple[str, ...] = ()


View: TypeAlias = GraphView | LinkView | MetapathView


def build_view(
    dataset: Dataset,
    reads: str,
    name: str = MERGED,
    *,
    weights: bool = False,
    direction: bool = True,
) -> View:
    """The view for a model that declares what it `reads`, and if it uses weights and direction.

    `name` says how a typed graph becomes plain.
    """
    notes = []
    weighted = dataset.is_weighted and weights and (reads, name) == ("links", MERGED)
    if (unused := dataset.edge_data - ({WEIGHT} if weighted else set())) and reads != "features":
        notes.append(f"Ignored: edge {', '.join(f'{name}s' for name in sorted(unused))}.")
    if reads in ("metapaths", "features") and name != MERGED:
        notes.append(f"Ignored: view={name}, which this model has no use for.")
    if reads == "metapaths":
        return _all_metapaths(dataset, notes)

    kinds = [dataset.target]
    if reads == "features":
        links = sp.csr_array((dataset.target_count,) * 2, dtype=bool)
        notes.append("Ignored: all edges.")
    elif name == MERGED:
        kinds += [kind for kind in dataset.graph.ntypes if kind != dataset.target]
        blocks = [[dataset.between(u, v, weighted=weighted) for v in kinds] for u in kinds]
        links = sp.block_array(blocks, format="csr")
        notes += [f"Ignored: node and edge types (view={MERGED})."] * dataset.is_typed
    else:
        links = _along(dataset, name)
        notes.append(f"Ignored: every link but the metapath {name} (view={name}).")
    links = set_self_loops(links, False)
    if not direction and (links != links.T).nnz:
        links = sp.csr_array(links + links.T)
        notes.append("Ignored: edge direction.")

    if reads == "links":
        notes += ["Ignored: node features."] * bool(dataset.features)
        return LinkView(links, _rows(dataset, kinds), tuple(notes))
    # Each node type keeps feature columns of its own.
    inputs = [node_inputs(dataset, kind) for kind in kinds]
    features = to_features(inputs[0] if len(inputs) == 1 else sp.block_diag(inputs, format="csr"))
    notes += _featureless(dataset, kinds)
    return GraphView(to_graph(links), features, _rows(dataset, kinds), tuple(notes))


def node_inputs(dataset: Dataset, kind: str) -> Matrix:
    if kind in dataset.features:
        return dataset.features[kind]
    # With one-hot inputs, the rows of the first layer's weight are learned node vectors.
    return sp.eye_array(dataset.graph.num_nodes(kind), format="csr")


def _rows(dataset: Dataset, kinds: list[str]) -> Rows:
    bounds = pairwise(accumulate(map(dataset.graph.num_nodes, kinds), initial=0))
    return {kind: slice(*ends) for kind, ends in zip(kinds, bounds, strict=True)}


def _along(dataset: Dataset, name: str) -> sp.csr_array:
    if name not in dataset.closed_metapaths:
        hint = suggest(name, [MERGED, *dataset.closed_metapaths])
        raise UserError(f"This dataset has no view {name}. {hint}")
    return dataset.reachable(dataset.metapaths[name])


def _all_metapaths(dataset: Dataset, notes: list[str]) -> MetapathView:
    if not dataset.metapaths:
        raise IncompatibleError(
            "This model needs metapaths, and the dataset has none.\n"
            "Use a typed dataset, such as academic, or a model that reads a graph, such as gcn."
        )
    starts = {name: dataset.metapath_start(name) for name in dataset.metapaths}
    graphs = {}
    for name, steps in dataset.metapaths.items():
        closed = starts[name] == dataset.target
        links = dataset.reachable(steps)
        graphs[name] = to_graph(
            set_self_loops(links, True) if closed else links, bipartite=not closed
        )
    kinds = sorted({dataset.target, *starts.values()})
    if unused := sorted(dataset.features.keys() - kinds):
        notes = [*notes, f"Ignored: the features of {', '.join(unused)} nodes."]
    features = {kind: to_features(node_inputs(dataset, kind)) for kind in kinds}
    rows = _rows(dataset, [dataset.target])
    return MetapathView(
        graphs, starts, features, dataset.target, rows, (*notes, *_featureless(dataset, kinds))
    )


def _featureless(dataset: Dataset, kinds: list[str]) -> list[str]:
    missing = [kind for kind in kinds if kind not in dataset.features]
    which = f"{', '.join(missing)} nodes" if len(dataset.graph.ntypes) > 1 else "the nodes"
    return [f"No features for {which}: their inputs are learned."] * bool(missing)

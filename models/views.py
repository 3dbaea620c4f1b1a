"""What a model sees of a dataset. A view never holds labels."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

import dgl
import scipy.sparse as sp

from runner.datasets.dataset import Dataset, Matrix
from runner.errors import IncompatibleError, UserError, suggest
from runner.models.features import Features, to_features
from runner.models.graphs import set_self_loops, to_graph

MERGED = "merged"


@dataclass(frozen=True)
class GraphView:
    """One graph without types or self-loops. Its first nodes are the dataset's target nodes."""

    graph: dgl.DGLGraph
    features: Features
    notes: tuple[str, ...] = ()  # what the view leaves out or makes up, for the user


@dataclass(frozen=True)
class MetapathView:
    """A graph for each metapath, from the nodes where it starts to the target nodes.

    Where both ends have the target type, every node is also its own neighbour.
    """

    graphs: Mapping[str, dgl.DGLGraph]
    starts: Mapping[str, str]  # by metapath, the node type where it starts
    features: Mapping[str, Features]  # by node type
    target: str
    notes: tuple[str, ...] = ()


View: TypeAlias = GraphView | MetapathView


def build_view(dataset: Dataset, reads: str, name: str = MERGED) -> View:
    """The view for a model that declares `reads`. `name` says how a typed graph becomes plain."""
    if reads == "graph":
        return _merged(dataset) if name == MERGED else _along(dataset, name)
    unused = () if name == MERGED else (f"Ignored: view={name}, which this model has no use for.",)
    if reads == "metapaths":
        return _all_metapaths(dataset, unused)
    no_edges = sp.csr_array((dataset.target_count,) * 2, dtype=bool)
    return _plain(dataset, [dataset.target], no_edges, "Ignored: all edges.", *unused)


def _merged(dataset: Dataset) -> GraphView:
    kinds = sorted(dataset.graph.ntypes, key=lambda kind: kind != dataset.target)
    sizes = {kind: dataset.graph.num_nodes(kind) for kind in kinds}
    blocks = {(u, v): sp.csr_array((sizes[u], sizes[v]), dtype=bool) for u in kinds for v in kinds}
    for source, relation, destination in dataset.graph.canonical_etypes:
        blocks[source, destination] += dataset.reachable([relation])
    links = sp.block_array([[blocks[u, v] for v in kinds] for u in kinds], format="csr")
    notes = [f"Ignored: node and edge types (view={MERGED})."] if dataset.is_typed else []
    return _plain(dataset, kinds, links, *notes)


def _along(dataset: Dataset, name: str) -> GraphView:
    if name not in dataset.closed_metapaths:
        hint = suggest(name, [MERGED, *dataset.closed_metapaths])
        raise UserError(f"This dataset has no view {name}. {hint}")
    note = f"Ignored: every link but the metapath {name} (view={name})."
    return _plain(dataset, [dataset.target], dataset.reachable(dataset.metapaths[name]), note)


def _plain(dataset: Dataset, kinds: list[str], links: sp.csr_array, *notes: str) -> GraphView:
    """Each node type keeps feature columns of its own."""
    inputs = [_inputs(dataset, kind) for kind in kinds]
    features = inputs[0] if len(inputs) == 1 else sp.block_diag(inputs, format="csr")
    graph = to_graph(set_self_loops(links, False))
    return GraphView(graph, to_features(features), (*notes, *_featureless(dataset, kinds)))


def _all_metapaths(dataset: Dataset, notes: tuple[str, ...]) -> MetapathView:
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
        notes += (f"Ignored: the features of {', '.join(unused)} nodes.",)
    features = {kind: to_features(_inputs(dataset, kind)) for kind in kinds}
    return MetapathView(
        graphs, starts, features, dataset.target, notes + _featureless(dataset, kinds)
    )


def _inputs(dataset: Dataset, kind: str) -> Matrix:
    if kind in dataset.features:
        return dataset.features[kind]
    # With one-hot inputs, the rows of the first layer's weight are learned node vectors.
    return sp.eye_array(dataset.graph.num_nodes(kind), format="csr")


def _featureless(dataset: Dataset, kinds: list[str]) -> tuple[str, ...]:
    missing = [kind for kind in kinds if kind not in dataset.features]
    which = f"{', '.join(missing)} nodes" if dataset.is_typed else "the nodes"
    return (f"No features for {which}: their inputs are learned.",) if missing else ()

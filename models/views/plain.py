"""Views without edge types."""

import scipy.sparse as sp

from runner.datasets.metapaths import metapath_graph
from runner.models.graphs import set_self_loops, to_graph
from runner.models.views import MERGED, GraphView, LinkView
from runner.models.views.request import Request


def feature_view(request: Request) -> GraphView:
    request.notes.append("Ignored: all edges.")
    request.used |= request.dataset.edge_data
    nothing = sp.csr_array((request.dataset.target_count,) * 2, dtype=bool)
    kinds = [request.dataset.target]
    return GraphView(to_graph(nothing), request.features(kinds), rows=request.rows(kinds))


def graph_view(request: Request) -> GraphView:
    request.weights = False
    kinds, links = _links(request)
    return GraphView(to_graph(links), request.features(kinds), rows=request.rows(kinds))


def link_view(request: Request) -> LinkView:
    kinds, links = _links(request)
    return LinkView(links, rows=request.rows(kinds))


def bipartite_view(request: Request) -> LinkView:
    """The links between the target type and the type that it has most of them to."""
    dataset, weighted = request.dataset, request.take_weights()
    target, *others = request.kinds
    kinds = [target, max(others, key=lambda kind: dataset.between(target, kind).nnz)]
    request.note_absent(kinds)
    if within := [kind for kind in kinds if dataset.between(kind, kind).nnz]:
        request.notes.append(f"Ignored: links among {' and among '.join(within)} nodes.")
    links = dataset.between(*kinds, weighted=weighted)
    both = sp.block_array([[None, links], [links.T, None]], format="csr")
    return LinkView(both, rows=request.rows(kinds))


def _links(request: Request) -> tuple[list[str], sp.csr_array]:
    dataset = request.dataset
    if metapath := request.take_metapath():
        kinds, (links, notes) = [dataset.target], metapath_graph(dataset, metapath)
        request.notes += notes
    else:
        kinds, weighted = request.kinds, request.take_weights()
        blocks = [[dataset.between(u, v, weighted=weighted) for v in kinds] for u in kinds]
        links = sp.block_array(blocks, format="csr")
        request.notes += [f"Ignored: node and edge types (view={MERGED})."] * dataset.is_typed
    links = set_self_loops(links, False)
    if not request.direction and (links != links.T).nnz:
        links = sp.csr_array(links + links.T)
        request.notes.append("Ignored: edge direction.")
    return kinds, links

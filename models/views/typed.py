"""Views that keep the types of nodes and edges."""

import scipy.sparse as sp

from runner.datasets.dataset import REVERSED, Relation
from runner.datasets.metapaths import metapath_graph
from runner.models.features import to_features
from runner.models.graphs import set_self_loops, to_graph
from runner.models.views import (
    MetapathLinkView,
    MetapathView,
    RelationLinkView,
    Relations,
    RelationView,
    Rows,
)
from runner.models.views.request import Request, node_inputs


def metapath_view(request: Request) -> MetapathView:
    dataset, graphs = request.dataset, {}
    starts = {name: dataset.metapath_start(name) for name in dataset.metapaths}
    for name, start in starts.items():
        closed, (links, notes) = start == dataset.target, metapath_graph(dataset, name)
        request.notes += notes
        links = set_self_loops(links, True) if closed else links
        graphs[name] = to_graph(links, bipartite=not closed)
    kinds = sorted({dataset.target, *starts.values()})
    if unused := sorted(dataset.features.keys() - kinds):
        request.notes.append(f"Ignored: the features of {', '.join(unused)} nodes.")
    request.note_featureless(kinds)
    features = {kind: to_features(node_inputs(dataset, kind)) for kind in kinds}
    rows = request.rows([dataset.target])
    return MetapathView(graphs, starts, features, dataset.target, rows=rows)


def metapath_link_view(request: Request) -> MetapathLinkView:
    dataset, chosen = request.dataset, request.take_metapath()
    paths = [
        list(map(dataset.graph.to_canonical_etype, dataset.metapaths[name]))
        for name in ([chosen] if chosen else dataset.closed_metapaths)
    ]
    relations = {relation for path in paths for relation in path}
    kinds = [kind for kind in request.kinds if any(kind == r[0] for r in relations)]
    request.note_absent(kinds)
    rows = request.rows(kinds)
    links = {relation: _placed(request, relation, rows).tocsr() for relation in relations}
    return MetapathLinkView([[links[relation] for relation in path] for path in paths], rows=rows)


def relation_link_view(request: Request) -> RelationLinkView:
    dataset, rows = request.dataset, request.rows(request.kinds)
    links, directed = {}, False
    for relation in dataset.edge_types.values():
        forth, reverse = _placed(request, relation, rows), dataset.reverse_of(relation)
        symmetric = relation[0] == relation[2] and not (forth != forth.T).nnz
        directed |= relation[0] == relation[2] and not symmetric
        if symmetric and reverse in (None, relation):
            links[relation] = forth
        elif request.direction:
            links[relation] = forth
            back = relation[2], relation[1] + REVERSED, relation[0]
            if reverse in (None, relation):
                links[back] = forth.T
            else:
                links[reverse] = _placed(request, reverse, rows)
        else:
            links[relation] = (forth + forth.T).tocoo()
    request.notes += ["Ignored: edge direction."] * (directed and not request.direction)
    return RelationLinkView(Relations(links, (dataset.graph.num_nodes(),) * 2), rows=rows)


def relation_view(request: Request) -> RelationView:
    view = relation_link_view(request)
    return RelationView(view.graph, request.features(request.kinds), rows=view.rows)


def _placed(request: Request, relation: Relation, rows: Rows) -> sp.coo_array:
    """A relation's matrix without self-loops, in the numbering of all the view's nodes."""
    source, name, destination = relation
    links = request.dataset.links(name, weighted=request.take_weights())
    links = (set_self_loops(links, False) if source == destination else links).tocoo()
    ends = links.row + rows[source].start, links.col + rows[destination].start
    return sp.coo_array((links.data, ends), (max(r.stop for r in rows.values()),) * 2)

"""A graph's counts, connectivity, classes and central nodes, as tables."""

from typing import NamedTuple

import numpy as np
import polars as pl
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

from runner.catalogue import Table
from runner.datasets.dataset import Dataset
from runner.datasets.targets import UNLABELLED, Labels
from runner.models.views import LinkView
from runner.models.views.build import build_view
from runner.profile.centrality import centralities
from runner.tasks.objectives import target_links

_TOP_NODES = 5
_CLASSES_SHOWN = 20


class Profile(NamedTuple):
    tables: list[Table]
    nodes: pl.DataFrame


def profile(dataset: Dataset, seed: int) -> Profile:
    """No measure uses types or weights, and only strong components use direction."""
    view = build_view(dataset, "links")
    assert isinstance(view, LinkView)
    links = sp.csr_array(view.links + view.links.T)
    weak = connected_components(links, directed=False)[1]
    strong = (
        weak
        if links.nnz == view.links.nnz
        else connected_components(view.links, connection="strong")[1]
    )
    central = centralities(links, np.flatnonzero(weak == np.bincount(weak).argmax()), seed)
    degrees, exact = central.by_name["degree"], central.sources == links.shape[0]

    nodes = pl.concat(
        pl.DataFrame({"id": dataset.ids_of(kind), "type": kind}) for kind in view.rows
    )
    nodes = nodes.drop(["type"] * (len(view.rows) == 1))
    nodes = nodes.with_columns(**central.by_name, component=weak, strong_component=strong)

    low, median, high = np.quantile(degrees, [0, 0.5, 1])
    facts = [
        ["linked pairs", f"{links.nnz // 2:,}"],
        ["linked in one direction only", f"{links.nnz - view.links.nnz:,}"],
        [
            "degree",
            f"least {low:,.0f}, median {median:g}, mean {degrees.mean():.2f}, most {high:,.0f}",
        ],
        ["isolated nodes", f"{np.sum(degrees == 0):,}"],
        ["weak components", _components(weak)],
        ["strong components", _components(strong)],
        [
            "diameter",
            f"{central.diameter}" if exact else f"at least {central.diameter} (estimated)",
        ],
    ]
    if dataset.labels:
        facts.append(["homophily", _homophily(dataset.labels, target_links(dataset).links)])
    estimate = f" (betweenness and closeness estimated from {central.sources:,} nodes' searches)"
    tables = [
        *_counts(dataset),
        Table("Structure", ["measure", "value"], facts),
        *([_classes(dataset.labels)] if dataset.labels else []),
        Table(
            "Top nodes" + estimate * (not exact),
            list(central.by_name),
            _top(nodes, list(central.by_name)),
        ),
    ]
    return Profile(tables, nodes)


def _counts(dataset: Dataset) -> list[Table]:
    graph, columns = dataset.graph, {**dataset.features, **dataset.attributes}
    nodes = [
        [
            kind,
            f"{graph.num_nodes(kind):,}",
            f"{columns[kind].shape[1] if kind in columns else 0:,}",
        ]
        for kind in graph.ntypes
    ]
    edges = [
        [r[1], r[0], r[2], f"{graph.num_edges(r):,}", ", ".join(sorted(graph.edges[r].data))]
        for r in graph.canonical_etypes
    ]
    return [
        Table("Nodes", ["type", "count", "feature columns"], nodes),
        Table(
            "Edges (an undirected one counts each way)",
            ["relation", "from", "to", "count", "data"],
            edges,
        ),
    ]


def _components(of_node: np.ndarray) -> str:
    sizes = np.bincount(of_node)
    return (
        f"{len(sizes):,}; the largest has {sizes.max():,} nodes ({sizes.max() / sizes.sum():.1%})"
    )


def _homophily(labels: Labels, links: sp.csr_array) -> str:
    ends = np.array(links.nonzero())
    first, second = ends[:, (labels.rarest() != UNLABELLED)[ends].all(0)]
    if not len(first):
        return "no two labelled nodes are linked"
    if labels.is_multi:
        packed = np.packbits(labels.classes, axis=1)
        shared = (packed[first] & packed[second]).any(1)
    else:
        shared = labels.classes[first] == labels.classes[second]
    return f"{shared.mean():.4f} of the links between labelled nodes share a class"


def _classes(labels: Labels) -> Table:
    labelled = labels.rarest() != UNLABELLED
    sizes = labels.classes.sum(0) if labels.is_multi else np.bincount(labels.classes[labelled])
    falling = np.argsort(-sizes, kind="stable")
    shown = [*falling[:_CLASSES_SHOWN], *falling[_CLASSES_SHOWN:][-1:]]
    rows = [[labels.names[c], f"{sizes[c]:,}", f"{sizes[c] / labelled.sum():.1%}"] for c in shown]
    title = f"Classes ({len(sizes):,}, on {labelled.sum():,} of {len(labelled):,} nodes)"
    title += f": the {_CLASSES_SHOWN} largest and the smallest" * (len(shown) < len(sizes))
    return Table(title, ["class", "nodes", "share"], rows)


def _top(nodes: pl.DataFrame, measures: list[str]) -> list[list[str]]:
    def cells(measure: str) -> list[str]:
        best = nodes[np.argsort(-nodes[measure].to_numpy(), kind="stable")[:_TOP_NODES]]
        form = "," if measure == "degree" else ".4g"
        return [
            f"{row.get('type', '')} {row['id']} ({row[measure]:{form}})".lstrip()
            for row in best.iter_rows(named=True)
        ]

    return [list(row) for row in zip(*map(cells, measures), strict=True)]

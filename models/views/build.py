"""From a dataset to the view that a model says it `reads`."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from runner.datasets.dataset import EDGE_FEATURES, SIGN, Dataset
from runner.errors import IncompatibleError
from runner.models.views import MERGED, View, edge_data, plain, typed
from runner.models.views.request import Request


class _Need(NamedTuple):
    what: str
    is_met: Callable[[Dataset], object]
    example: str


class Reading(NamedTuple):
    build: Callable[[Request], View]
    has_features: bool
    need: _Need | None = None

    def lacks(self, dataset: Dataset) -> str | None:
        return self.need.what if self.need and not self.need.is_met(dataset) else None


_METAPATHS = _Need("metapaths", lambda dataset: dataset.metapaths, "academic")
_CLOSED_METAPATHS = _Need("metapaths", lambda dataset: dataset.closed_metapaths, "academic")
_TWO_TYPES = _Need("two node types", lambda dataset: dataset.graph.ntypes[1:], "bipartite")
_SIGNS = _Need("signs", lambda dataset: SIGN in dataset.edge_data, "signed")
_TIMES = _Need("edge times", lambda dataset: dataset.snapshot_starts, "temporal")
_ATTRIBUTES = _Need("edge features", lambda data: EDGE_FEATURES in data.edge_data, "attributed")

READINGS = {
    "features": Reading(plain.feature_view, True),
    "graph": Reading(plain.graph_view, True),
    "links": Reading(plain.link_view, False),
    "bipartite_links": Reading(plain.bipartite_view, False, _TWO_TYPES),
    "metapaths": Reading(typed.metapath_view, True, _METAPATHS),
    "metapath_links": Reading(typed.metapath_link_view, False, _CLOSED_METAPATHS),
    "relations": Reading(typed.relation_view, True),
    "relation_links": Reading(typed.relation_link_view, False),
    "signs": Reading(edge_data.signed_view, False, _SIGNS),
    "snapshots": Reading(edge_data.snapshot_view, True, _TIMES),
    "snapshot_links": Reading(edge_data.snapshot_link_view, False, _TIMES),
    "edge_features": Reading(edge_data.attributed_view, True, _ATTRIBUTES),
    "edges": Reading(edge_data.edge_view, True),
    "series": Reading(plain.link_view, True),
}


def build_view(
    dataset: Dataset,
    reads: str,
    name: str = MERGED,
    *,
    weights: bool = False,
    direction: bool = True,
) -> View:
    """`weights` and `direction` say if the model uses them. `name` may pick a metapath."""
    reading = READINGS[reads]
    if reading.need and reading.lacks(dataset):
        raise IncompatibleError(
            f"This model needs {reading.need.what}, which the dataset does not have.\n"
            f"Use a dataset such as {reading.need.example}, or a model such as gcn."
        )
    request = Request(dataset, name, weights, direction)
    view, notes = reading.build(request), []
    if unused := dataset.edge_data - request.used:
        notes.append(f"Ignored: edge {', '.join(f'{name}s' for name in sorted(unused))}.")
    if name != MERGED and "view" not in request.used:
        notes.append(f"Ignored: view={name}, which this model has no use for.")
    notes += request.notes
    notes += ["Ignored: node features."] * bool(dataset.features and not reading.has_features)
    return replace(view, notes=tuple(notes))

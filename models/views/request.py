"""What a view is asked to hold, and the pieces that every kind of view is made from."""

from dataclasses import dataclass, field
from itertools import accumulate, pairwise

import scipy.sparse as sp

from runner.datasets.dataset import WEIGHT, Dataset, Matrix
from runner.errors import UserError, suggest
from runner.models.features import Features, to_features
from runner.models.views import MERGED, Rows


@dataclass
class Request:
    dataset: Dataset
    name: str  # MERGED, or a metapath
    weights: bool
    direction: bool
    notes: list[str] = field(default_factory=list)
    used: set[str] = field(default_factory=set)  # of the edge data, and "view" for the name

    @property
    def kinds(self) -> list[str]:
        """Every node type, the target first."""
        return sorted(self.dataset.graph.ntypes, key=lambda kind: kind != self.dataset.target)

    def take_weights(self) -> bool:
        if self.weights:
            self.used.add(WEIGHT)
        return self.weights and self.dataset.is_weighted

    def take_metapath(self) -> str | None:
        self.used.add("view")
        if self.name == MERGED:
            return None
        if self.name not in self.dataset.closed_metapaths:
            hint = suggest(self.name, [MERGED, *self.dataset.closed_metapaths])
            raise UserError(f"This dataset has no view {self.name}. {hint}")
        self.notes.append(f"Ignored: every link but the metapath {self.name} (view={self.name}).")
        return self.name

    def rows(self, kinds: list[str]) -> Rows:
        bounds = pairwise(accumulate(map(self.dataset.graph.num_nodes, kinds), initial=0))
        return {kind: slice(*ends) for kind, ends in zip(kinds, bounds, strict=True)}

    def features(self, kinds: list[str]) -> Features:
        """One matrix, in which each type has columns of its own unless the dataset shares them."""
        inputs = [node_inputs(self.dataset, kind) for kind in kinds]
        self.note_featureless(kinds)
        if len(inputs) == 1:
            return to_features(inputs[0])
        is_shared = self.dataset.shared_features and self.dataset.features.keys() >= set(kinds)
        join = sp.vstack if is_shared else sp.block_diag
        return to_features(join(list(map(sp.csr_array, inputs)), format="csr"))

    def note_featureless(self, kinds: list[str]) -> None:
        missing = [kind for kind in kinds if kind not in self.dataset.features]
        which = f"{', '.join(missing)} nodes" if len(self.kinds) > 1 else "the nodes"
        self.notes += [f"No features for {which}: their inputs are learned."] * bool(missing)

    def note_absent(self, kinds: list[str]) -> None:
        absent = [kind for kind in self.kinds if kind not in kinds]
        self.notes += [f"Ignored: {', '.join(absent)} nodes."] * bool(absent)


def node_inputs(dataset: Dataset, kind: str) -> Matrix:
    if kind in dataset.features:
        return dataset.features[kind]
    # With one-hot inputs, the rows of the first layer's weight are learned node vectors.
    return sp.eye_array(dataset.graph.num_nodes(kind), format="csr")

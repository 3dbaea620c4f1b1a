"""DBLP, ACM and IMDB as the GTN paper's pickles hold them: all types in one numbering."""

import zipfile
from itertools import accumulate, pairwise

import numpy as np
import scipy.sparse as sp

from runner.datasets.dataset import Dataset, Metapaths, Relation, both_ways, build_graph
from runner.datasets.download import Source
from runner.datasets.pickles import load_pickle
from runner.datasets.targets import UNLABELLED, Labels, Split


def load(*, source: Source, nodes: dict[str, int], centre: str, metapaths: Metapaths) -> Dataset:
    """`nodes` counts each type, in the files' order. The first has the labels.

    Every edge has a `centre` node at one end, and the other types' features are made from theirs.
    """
    (path,) = source.fetch().values()
    with zipfile.ZipFile(path) as archive:
        edges, features, parts = (
            load_pickle(zipfile.Path(archive, f"{name}.pkl"))
            for name in ("edges", "node_features", "labels")
        )
    bounds = pairwise(accumulate(nodes.values(), initial=0))
    rows = {kind: slice(*ends) for kind, ends in zip(nodes, bounds, strict=True)}
    target, others = next(iter(nodes)), [kind for kind in nodes if kind != centre]
    links = sum(edges[1:], edges[0])[rows[centre]] > 0
    relations: dict[Relation, sp.sparray] = {}
    for kind in others:
        relations |= both_ways(centre, kind, links[:, rows[kind]])

    labelled, known = np.vstack(parts).T
    classes = np.full(nodes[target], UNLABELLED)
    classes[labelled] = known
    return Dataset(
        graph=build_graph(relations),
        target=target,
        features={kind: sp.csr_array(features[rows[kind]], dtype=np.float32) for kind in nodes},
        labels=Labels(classes, [str(label) for label in range(known.max() + 1)]),
        split=Split(*(np.sort(np.asarray(part)[:, 0]) for part in parts)),
        metapaths=metapaths,
        features_from=dict.fromkeys(others, centre),
        shared_features=True,
    )

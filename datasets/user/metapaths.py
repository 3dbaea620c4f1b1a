"""Metapaths from a graph's schema: out from the target type, and back the same way."""

import numpy as np

from runner.datasets.dataset import Dataset, Metapaths, Relation

_MOST_METAPATHS = 16
_MOST_EDGES = 5 * 10**7


def derive_metapaths(dataset: Dataset) -> tuple[Metapaths, list[str]]:
    """Each relation among target nodes, and each way to a type one or two steps away and back."""
    relations, target = dataset.graph.canonical_etypes, dataset.target
    leaving = [relation for relation in relations if relation[0] == target]
    near = {target, *(relation[2] for relation in leaving)}
    outward = [[relation] for relation in leaving]
    outward += [[a, b] for a in leaving for b in relations if b[0] == a[2] and b[2] not in near]

    metapaths, notes = {}, []
    for way in outward[:_MOST_METAPATHS]:
        steps = way if way[-1][2] == target else way + [_back(r, relations) for r in way[::-1]]
        name = steps[0][1] if len(steps) == 1 else "-".join([target, *(r[2] for r in steps)])
        name += f" by {way[-1][1]}" * (name in metapaths)
        if (size := _most_edges(dataset, steps)) > _MOST_EDGES and len(steps) > 1:
            notes.append(f"Left out: the metapath {name}, which may have {size:.1e} edges.")
        else:
            metapaths[name] = [step[1] for step in steps]
    if len(outward) > _MOST_METAPATHS:
        notes.append(f"Left out: {len(outward) - _MOST_METAPATHS} further metapaths.")
    return metapaths, [f"Metapaths: {', '.join(metapaths) or 'none'}.", *notes]


def _back(relation: Relation, relations: list[Relation]) -> Relation:
    source, name, target = relation
    names = f"{target}-{source}", f"{name}-reversed", name.removesuffix("-reversed")
    return next(back for name in reversed(names) if (back := (target, name, source)) in relations)


def _most_edges(dataset: Dataset, steps: list[Relation]) -> float:
    """A node reaches no more nodes than it has paths, or than there are."""
    paths = np.ones(dataset.target_count)
    for step in reversed(steps):
        paths = dataset.reachable([step[1]]) @ paths
    return float(paths.clip(max=dataset.target_count).sum())

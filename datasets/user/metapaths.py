"""Metapaths from a graph's schema: out from the target type, and back the same way."""

from runner.datasets.dataset import Dataset, Metapaths
from runner.datasets.metapaths import MOST_EDGES, most_partners

_MOST_METAPATHS = 16


def derive_metapaths(dataset: Dataset, drop_large: bool) -> tuple[Metapaths, list[str]]:
    """Each relation among target nodes, and each way to a type one or two steps away and back."""
    relations, target = dataset.graph.canonical_etypes, dataset.target
    leaving = [relation for relation in relations if relation[0] == target]
    near = {target, *(relation[2] for relation in leaving)}
    outward = [[relation] for relation in leaving]
    outward += [[a, b] for a in leaving for b in relations if b[0] == a[2] and b[2] not in near]

    metapaths, notes = {}, []
    for way in outward[:_MOST_METAPATHS]:
        back = [] if way[-1][2] == target else filter(None, map(dataset.reverse_of, way[::-1]))
        steps = [*way, *back]
        name = steps[0][1] if len(steps) == 1 else "-".join([target, *(r[2] for r in steps)])
        name += f" by {way[-1][1]}" * (name in metapaths)
        size = most_partners([dataset.links(r[1]) for r in steps]).sum() if drop_large else 0
        if size > MOST_EDGES and len(steps) > 1:
            notes.append(f"Left out: the metapath {name}, which may have {size:.1e} edges.")
        else:
            metapaths[name] = [step[1] for step in steps]
    if len(outward) > _MOST_METAPATHS:
        notes.append(f"Left out: {len(outward) - _MOST_METAPATHS} further metapaths.")
    return metapaths, [f"Metapaths: {', '.join(metapaths) or 'none'}.", *notes]

"""Molecules in V2000 connection tables, each with a number in its `target` field."""

import numpy as np

from runner.datasets.collections import numbered, one_hot, undirected
from runner.datasets.dataset import EDGE, NODE, Dataset
from runner.datasets.download import Source

_HEADER_LINES = 4


def load(*, source: Source) -> Dataset:
    """An atom has its element and charge, and a bond its order. The coordinates are not read."""
    (path,) = source.fetch().values()
    graph_of, elements, charges, bonds, values = list[int](), [], dict[int, int](), [], []
    for graph, record in enumerate(path.read_text("utf-8").split("$$$$\n")[:-1]):
        lines, before = record.splitlines(), len(graph_of) - 1
        atoms, count = _fields(lines[_HEADER_LINES - 1], 2)
        table = lines[_HEADER_LINES:]
        graph_of += [graph] * atoms
        elements += [line[31:34].strip() for line in table[:atoms]]
        for first, second, order in (_fields(line, 3) for line in table[atoms : atoms + count]):
            bonds.append((before + first, before + second, order))
        for pairs in (line.split()[3:] for line in table if line.startswith("M  CHG")):
            charges |= {
                before + int(a): int(c) for a, c in zip(pairs[::2], pairs[1::2], strict=True)
            }
        values.append(float(next(table[i + 1] for i, x in enumerate(table) if "<target>" in x)))

    *edges, orders = np.array(bonds).T
    charge = [[charges.get(atom, 0)] for atom in range(len(elements))]
    return Dataset(
        undirected(np.array(edges), len(elements), one_hot(orders)),
        features={NODE: np.hstack([one_hot(np.array(elements)), charge], dtype=np.float32)},
        edge_columns={EDGE[1]: [f"order={order}" for order in np.unique(orders)]},
        collection=numbered(np.array(graph_of))._replace(values=np.array(values)),
    )


def _fields(line: str, count: int) -> list[int]:
    return [int(line[3 * field : 3 * field + 3]) for field in range(count)]

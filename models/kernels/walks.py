"""Random walks. Each has a random stream of its own, and a dead end pads it with END."""

import numpy as np
from numba import njit

from runner.models.kernels.sampling import WeightedRows, below, draw_entry, fraction, mix

END = -1


@njit
def _begin(starts: np.ndarray, length: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Walks of one node, and the random state of each."""
    walks, states = np.full((len(starts), length), END, np.int32), np.empty(len(starts), np.int64)
    for walk, start in enumerate(starts):
        walks[walk, 0], states[walk] = start, mix(mix(seed) + start)
    return walks, states


@njit(inline="always")
def _is_empty(rows: WeightedRows, row: int) -> bool:
    return rows.indptr[row] == rows.indptr[row + 1]


@njit(inline="always")
def _has_edge(graph: WeightedRows, source: int, destination: int) -> bool:
    first, count = graph.indptr[source], graph.indptr[source + 1] - graph.indptr[source]
    while count > 1:
        half = count >> 1
        first += half * (graph.columns[first + half] <= destination)
        count -= half
    return graph.columns[first] == destination


@njit
def _exact_step(
    graph: WeightedRows, previous: int, node: int, back: float, away: float, bits: int
) -> int:
    start, stop = graph.indptr[node], graph.indptr[node + 1]
    totals, total = np.empty(stop - start), 0.0
    for entry in range(start, stop):
        to = graph.columns[entry]
        bias = back if to == previous else 1.0 if _has_edge(graph, previous, to) else away
        total += bias * (graph.weights[entry] if len(graph.weights) else 1.0)
        totals[entry - start] = total
    return graph.columns[start + np.sum(totals <= fraction(bits) * total)]


@njit(cache=True, nogil=True)
def biased_walks(
    graph: WeightedRows, starts: np.ndarray, length: int, seed: int, p: float, q: float
) -> np.ndarray:
    """node2vec's walks, by rejection: draw a neighbour by weight, and accept it by its bias."""
    walks, states = _begin(starts, length, seed)
    back, away = 1 / p, 1 / q
    ceiling, lower, upper = max(back, 1.0, away), min(1.0, away), max(1.0, away)
    # The walks advance together, so that their cache misses overlap.
    for step in range(1, length):
        for walk in range(len(starts)):
            node = walks[walk, step - 1]
            if node == END or _is_empty(graph, node):
                continue
            bits = states[walk]
            # After as many rejections as neighbours, weighing them all is the cheaper way.
            for _ in range(graph.indptr[node + 1] - graph.indptr[node] + 8):
                bits = mix(bits)
                to = graph.columns[draw_entry(graph, node, bits)]
                if step == 1 or back == away == 1:
                    break
                bits = mix(bits)
                previous, bar = walks[walk, step - 2], fraction(bits) * ceiling
                if to == previous:
                    accepted = bar < back
                elif lower <= bar < upper:
                    accepted = _has_edge(graph, previous, to) == (away < 1)
                else:
                    accepted = bar < lower
                if accepted:
                    break
            else:
                bits = mix(bits)
                to = _exact_step(graph, walks[walk, step - 2], node, back, away, bits)
            walks[walk, step], states[walk] = to, bits
    return walks


@njit(cache=True, nogil=True)
def layered_walks(
    layers: WeightedRows, up: np.ndarray, starts: np.ndarray, length: int, seed: int, stay: float
) -> np.ndarray:
    """struc2vec's walks. Row `layer * nodes + node` has that node's edges in that layer.

    With chance `stay` a walk takes an edge. Otherwise it changes layer, going up with chance
    `up[layer, node]`, and adds no node.
    """
    walks, states = _begin(starts, length, seed)
    nodes = up.shape[1]
    for walk, node in enumerate(starts):
        bits, layer, step = states[walk], 0, 1
        while step < length and not _is_empty(layers, layer * nodes + node):
            bits = mix(bits)
            if fraction(bits) < stay:
                bits = mix(bits)
                node = layers.columns[draw_entry(layers, layer * nodes + node, bits)]
                walks[walk, step] = node
                step += 1
            else:
                bits = mix(bits)
                layer = layer + 1 if fraction(bits) < up[layer, node] else max(layer - 1, 0)
    return walks


@njit(cache=True, nogil=True)
def cyclic_walks(
    steps: WeightedRows, firsts: np.ndarray, starts: np.ndarray, length: int, seed: int
) -> np.ndarray:
    """Walks that repeat a cycle of steps. Row `step * nodes + node` has a node's edges in a step.

    Cycle c has the steps from `firsts[c]` to `firsts[c + 1]`, and each walk draws one cycle. A
    start may be listed many times, as these walks also depend on their place in `starts`.
    """
    walks, states = _begin(starts, length, seed)
    nodes, cycles = (len(steps.indptr) - 1) // firsts[-1], np.empty(len(starts), np.int64)
    for walk in range(len(starts)):
        states[walk] = mix(states[walk] + walk)
        cycles[walk] = below(states[walk], len(firsts) - 1)
    for position in range(1, length):
        current = firsts[:-1] + (position - 1) % (firsts[1:] - firsts[:-1])
        for walk in range(len(starts)):
            node = walks[walk, position - 1]
            row = current[cycles[walk]] * nodes + node
            if node != END and not _is_empty(steps, row):
                states[walk] = mix(states[walk])
                walks[walk, position] = steps.columns[draw_entry(steps, row, states[walk])]
    return walks

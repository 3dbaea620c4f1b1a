"""Paired t-tests, with Holm's correction."""

import math
import statistics
from collections.abc import Mapping

from scipy.special import stdtr  # scipy.stats takes a second to import

LEVEL = 0.05
LEAST_SEEDS = 3


def paired_p(first: Mapping[int, float], second: Mapping[int, float]) -> float | None:
    """Two-sided, over the seeds that both have. None if those are too few."""
    gaps = [first[seed] - second[seed] for seed in first.keys() & second.keys()]
    if len(gaps) < LEAST_SEEDS:
        return None
    mean, error = statistics.fmean(gaps), statistics.stdev(gaps) / math.sqrt(len(gaps))
    if not error:
        return float(mean == 0)
    return float(2 * stdtr(len(gaps) - 1, -abs(mean) / error))


def holm(p_values: Mapping[str, float]) -> dict[str, float]:
    adjusted, floor = {}, 0.0
    for place, name in enumerate(sorted(p_values, key=p_values.__getitem__)):
        adjusted[name] = floor = max(floor, min(1.0, (len(p_values) - place) * p_values[name]))
    return adjusted

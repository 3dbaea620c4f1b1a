"""node2vec. Grover and Leskovec, "node2vec: Scalable Feature Learning for Networks", KDD 2016.

Skip-gram over walks that remember a step. Having come from t to v, a walk goes on to x with chance
proportional to

    weight(v, x) * (1/p if x = t;  1 if there is an edge t -> x;  1/q otherwise)

Differences from the paper:
- A step is drawn by rejection, so there is no table for each edge. The chances are the same.
- A walk that reaches a node without out-edges ends there.
"""

from typing import Annotated, Unpack

import numpy as np
from pydantic import Field

from runner.models.embedding.walk_model import WalkModel, WalkOptions
from runner.models.kernels.sampling import weighted_rows
from runner.models.kernels.walks import biased_walks
from runner.models.views import LinkView

Bias = Annotated[float, Field(ge=1e-9, le=1e9)]


class Node2Vec(WalkModel):
    def __init__(self, view: LinkView, *, p: Bias, q: Bias, **options: Unpack[WalkOptions]) -> None:
        super().__init__(view, options)
        self._graph, self._p, self._q = weighted_rows(view.links), float(p), float(q)

    def walk(self, starts: np.ndarray, length: int, seed: int) -> np.ndarray:
        return biased_walks(self._graph, starts, length, seed, self._p, self._q)

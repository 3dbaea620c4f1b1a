"""metapath2vec. Dong, Chawla and Swami, "metapath2vec: Scalable Representation Learning for
Heterogeneous Networks", KDD 2017.

Skip-gram over walks that start at each target node and repeat a metapath. With `typed_negatives`
it is metapath2vec++, which tells a node only from others of its own type.

Differences from the paper:
- With several metapaths, each walk follows one that is drawn at random.
- Steps follow edge weights, where there are any.
"""

from typing import Unpack

import numpy as np
import scipy.sparse as sp

from runner.errors import UserError
from runner.models.embedding.walk_model import WalkModel, WalkOptions
from runner.models.kernels.sampling import weighted_rows
from runner.models.kernels.walks import cyclic_walks
from runner.models.views import MetapathLinkView


class Metapath2Vec(WalkModel):
    def __init__(
        self, view: MetapathLinkView, *, typed_negatives: bool, **options: Unpack[WalkOptions]
    ) -> None:
        if typed_negatives and options["objective"] != "negative":
            raise UserError("model.typed_negatives=true needs model.objective=negative.")
        targets = next(iter(view.rows.values())).stop
        super().__init__(view, options, starts=targets, typed_negatives=typed_negatives)
        stacked = sp.vstack([step for steps in view.steps for step in steps], format="csr")
        self._steps = weighted_rows(stacked)
        self._firsts = np.cumsum([0, *map(len, view.steps)])

    def walk(self, starts: np.ndarray, length: int, seed: int) -> np.ndarray:
        return cyclic_walks(self._steps, self._firsts, starts, length, seed)

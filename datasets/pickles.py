"""Reading pickled arrays and sparse matrices without letting the file run code."""

import pickle
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from runner.errors import UserError


class _StoredCsr:
    """Receives the attributes of a CSR matrix, whichever SciPy version pickled it."""

    data: np.ndarray
    indices: np.ndarray
    indptr: np.ndarray
    _shape: tuple[int, int]

    def rebuild(self) -> sp.csr_array:
        matrix = sp.csr_array((self.data, self.indices, self.indptr), self._shape)
        matrix.check_format(full_check=True)
        return matrix


_ALLOWED = {
    "numpy.core.multiarray._reconstruct": np.empty(0).__reduce__()[0],
    "numpy.ndarray": np.ndarray,
    "numpy.dtype": np.dtype,
    "scipy.sparse.csr.csr_matrix": _StoredCsr,
    "collections.defaultdict": defaultdict,
    "__builtin__.list": list,
}


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (allowed := _ALLOWED.get(f"{module}.{name}")) is None:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is not plain data")
        return allowed


def load_pickle(path: Path) -> Any:
    with path.open("rb") as file:
        try:
            stored = _DataUnpickler(file, encoding="latin1").load()
        except (pickle.UnpicklingError, EOFError) as error:
            raise UserError(f"Refused to load {path}: {error}.") from error
    return stored.rebuild() if isinstance(stored, _StoredCsr) else stored

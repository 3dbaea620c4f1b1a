"""Reading pickled arrays and sparse matrices without letting the file run code."""

import pickle
from collections import defaultdict
from importlib.resources.abc import Traversable
from typing import Any

import numpy as np
import scipy.sparse as sp

from runner.errors import UserError


class _StoredCsr:
    """Receives the attributes of a CSR matrix, whichever SciPy version pickled it."""

    layout = sp.csr_array
    data: np.ndarray
    indices: np.ndarray
    indptr: np.ndarray
    _shape: tuple[int, int]

    def rebuild(self) -> sp.csr_array:
        matrix = type(self).layout((self.data, self.indices, self.indptr), self._shape)
        matrix.check_format(full_check=True)
        return matrix.tocsr()


class _StoredCsc(_StoredCsr):
    layout = sp.csc_array


_ALLOWED = {
    "numpy.core.multiarray._reconstruct": np.empty(0).__reduce__()[0],
    "numpy.ndarray": np.ndarray,
    "numpy.dtype": np.dtype,
    "scipy.sparse.csr.csr_matrix": _StoredCsr,
    "scipy.sparse.csc.csc_matrix": _StoredCsc,
    "collections.defaultdict": defaultdict,
    "__builtin__.list": list,
}


class _DataUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if (allowed := _ALLOWED.get(f"{module}.{name}")) is None:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}, which is not plain data")
        return allowed


def load_pickle(path: Traversable) -> Any:
    with path.open("rb") as file:
        try:
            stored = _DataUnpickler(file, encoding="latin1").load()
        except (pickle.UnpicklingError, EOFError) as error:
            raise UserError(f"Refused to load {path}: {error}.") from error
    return list(map(_rebuilt, stored)) if isinstance(stored, list) else _rebuilt(stored)


def _rebuilt(stored: Any) -> Any:
    return stored.rebuild() if isinstance(stored, _StoredCsr) else stored

"""Tables that start on a cache line, as a block that straddles two takes twice as long to move."""

import numpy as np
from numba.extending import register_jitable

LINE = 16  # 32-bit values


@register_jitable
def aligned(flat: np.ndarray, rows: int, width: int) -> np.ndarray:
    """A table within a flat array that has LINE values to spare."""
    start = (LINE - np.int64(flat.ctypes.data) // flat.itemsize % LINE) % LINE
    return flat[start : start + rows * width].reshape(rows, width)

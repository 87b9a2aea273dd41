"""Pictures stay in float32, for speed, and everything else is worked in float64."""

import numpy as np

from inksplit.basics import Array, Matrix


def floats(values: Array) -> Array:
    """The values as float64, unless they are float32 already."""
    values = np.asarray(values)
    return values if values.dtype == np.float32 else values.astype(np.float64, copy=False)


def times(colours: Array, matrix: Matrix) -> Array:
    """Colours along the last axis times a matrix, in the colours' own precision."""
    return colours @ matrix.astype(colours.dtype)

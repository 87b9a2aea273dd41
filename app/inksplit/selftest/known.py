"""Holding a result against the known one."""

import numpy as np
from numpy.typing import ArrayLike


class Mismatch(Exception):
    """A result is not the known one."""


def near(found: ArrayLike, known: ArrayLike, allowed: float, unit: str) -> str:
    gap = np.abs(np.subtract(found, known, dtype=float)).max()
    said = f"off by at most {round(float(gap), 4):g} {unit} ({allowed:g} allowed)"
    if not gap <= allowed:  # which a NaN fails too
        raise Mismatch(said)
    return said

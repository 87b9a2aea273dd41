"""Trilinear interpolation in a table of colours.

Pixels go through `table.py`, which takes a quicker route that rounds differently in the last bit. Stored
profiles and results depend on each one's rounding.
"""

import cv2
import numpy as np

from inksplit.basics import Array, Colours

_LONGEST_ROW = 16384  # cv2.remap takes rows of under 32,767


def cube(side: int) -> Colours:
    """The side^3 evenly spaced nodes of a table over the unit cube, the last channel running fastest."""
    return np.indices((side,) * 3, np.float32).reshape(3, -1).T / np.float32(side - 1)


def look_up(table: Array, points: Colours) -> Colours:
    """Values at (N, 3) points, which are clipped to the unit cube, from those at the nodes of `cube`.

    `table` is float32 (side, side, side, 3).
    """
    side, found = len(table), np.empty(points.shape, np.float32)
    sheet = table.reshape(side * side, side, 3)
    for start in range(0, len(points), _LONGEST_ROW):
        part = np.clip(points[start : start + _LONGEST_ROW].T, 0, 1).astype(np.float32) * (side - 1)
        first, second, third = part[:, None]
        layer = np.minimum(np.floor(first), side - 2)
        low, high = (
            cv2.remap(sheet, third, (layer + up) * side + second, cv2.INTER_LINEAR)[0] for up in (0, 1)
        )
        found[start : start + _LONGEST_ROW] = low + (high - low) * (first - layer).T
    return found

"""Tints laid over 8-bit RGB pictures: the painted areas, and the places that a method cannot judge."""

import cv2
import numpy as np

from inksplit.basics import DESIRED, UNDESIRED, UNMARKED, Array
from inksplit.drawing.style import BRUSHES

PLAIN, DROPPED = 0.55, 0.3  # strengths of paint, where that on counted ink is 1
HATCH = 8  # pixels from one line to the next


def rgb(name: str) -> Array:
    return np.frombuffer(bytes.fromhex(name[1:]), np.uint8)


_PAINT = np.zeros((1, 256, 3), np.uint8)
for _label, _name in BRUSHES.items():
    _PAINT[0, _label] = rgb(_name)


def painted(picture: Array, labels: Array, counted: Array | None, opacity: float) -> Array:
    """Under the ink brushes, pixels that are `counted` as ink are tinted strongly and the rest faintly."""
    strengths = np.full(256, PLAIN * opacity, np.float32)
    strengths[UNMARKED] = 0
    if counted is not None:
        strengths[[DESIRED, UNDESIRED]] = DROPPED * opacity
    strength = cv2.LUT(labels, strengths)
    if counted is not None:
        strength[counted] = opacity
    paint = cv2.LUT(cv2.cvtColor(labels, cv2.COLOR_GRAY2RGB), _PAINT)
    return cv2.blendLinear(picture, paint, 1 - strength, strength)


def hatched(picture: Array, flagged: Array, colour: str, slant: int) -> Array:
    """Lines at `slant` 1, -1 or 0, so that flags differ by more than colour and the page shows between."""
    y, x = np.nonzero(flagged)
    out = picture.copy()
    on_line = (y + slant * x) % HATCH < 3
    out[y, x] = np.where(
        on_line[:, None], rgb(colour), (3 * picture[y, x].astype(np.uint16) + rgb(colour)) // 4
    )
    return out

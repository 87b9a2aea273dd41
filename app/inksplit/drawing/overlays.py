"""Tints laid over 8-bit RGB pictures: the painted areas, and the places that a method cannot judge."""

import cv2
import numpy as np

from inksplit.basics import DESIRED, UNDESIRED, Array
from inksplit.drawing.style import BRUSHES

DROPPED = 0.3  # strength of paint on pixels that do not count as ink
HATCH = 8  # pixels from one line to the next


def rgb(name: str) -> Array:
    return np.frombuffer(bytes.fromhex(name[1:]), np.uint8)


_PAINT = np.zeros((1, 256, 3), np.uint8)
for _label, _name in BRUSHES.items():
    _PAINT[0, _label] = rgb(_name)


def painted(picture: Array, labels: Array, counted: Array | None, opacity: float) -> Array:
    """Under the ink brushes, pixels that are `counted` as ink are tinted strongly and the rest faintly."""
    strength = (labels > 0).astype(np.float32)
    loose = labels > 0 if counted is None else (labels == DESIRED) | (labels == UNDESIRED)
    strength[:] = np.where(loose, DROPPED if counted is not None else 0.55, 0.55 * strength)
    if counted is not None:
        strength[counted] = 1
    strength *= opacity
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

"""Tints laid over 8-bit RGB pictures: the painted areas, and the places that a method cannot judge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array, Box, Pixels, Plane, Values
from inksplit.imaging.marks import Mask

PLAIN, DROPPED = 0.55, 0.3  # strengths of paint, where that on counted ink is 1
HATCH = 8  # pixels from one line to the next
NEIGHBOURS = np.ones((3, 3), np.uint8)


def rgb(name: str) -> Array:
    return np.frombuffer(bytes.fromhex(name[1:]), np.uint8)


@dataclass(frozen=True)
class Tint:
    """One ink's paint."""

    mask: Mask
    colour: str
    # Given a box, a shrink and which of its pixels are painted: whether each of those counts as ink.
    counts: Callable[[Box, int, Plane], Values] | None = None


def painted(picture: Pixels, tints: Sequence[Tint], box: Box, shrink: int, opacity: float) -> Pixels:
    """`picture` is of `box`. Pixels that count as ink are tinted strongly, and the rest faintly.

    Paint has a white rim inside a solid one, so that it shows on ink of its own colour as well as on paper.
    """
    wide = box[0] - 2, box[1] - 2, box[2] + 2, box[3] + 2
    for tint in tints:
        if not (around := tint.mask.within(wide, shrink).view(np.uint8)).any():
            continue
        inner = cv2.erode(around, NEIGHBOURS)
        under, inside, core = (each[2:-2, 2:-2] > 0 for each in (around, inner, cv2.erode(inner, NEIGHBOURS)))
        strength = under * np.float32(PLAIN * opacity)
        if tint.counts and under.any():
            strength[under] = opacity * np.where(tint.counts(box, shrink, under), 1, DROPPED)
        paint = cv2.merge([np.full(under.shape, value) for value in rgb(tint.colour)])
        strength[under & ~core], paint[inside & ~core] = opacity, 255
        picture = cv2.blendLinear(picture, paint, 1 - strength, strength)
    return picture


def hatched(picture: Pixels, flagged: Plane, colour: str, slant: int) -> Pixels:
    """Lines at `slant` 1, -1 or 0, so that flags differ by more than colour and the page shows between."""
    y, x = np.nonzero(flagged)
    out = picture.copy()
    on_line = (y + slant * x) % HATCH < 3
    out[y, x] = np.where(
        on_line[:, None], rgb(colour), (3 * picture[y, x].astype(np.uint16) + rgb(colour)) // 4
    )
    return out

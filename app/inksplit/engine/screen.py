"""Pixels as 8-bit sRGB, for the screen and for paper. No result is ever computed from these."""

from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np

from inksplit.basics import Array
from inksplit.colour.colorimetry import wide_to_srgb
from inksplit.colour.table import ColourTable, full_scale, to_integers, without_alpha
from inksplit.engine.recolouring import calibrated
from inksplit.imaging.icc import is_srgb, to_srgb
from inksplit.profiles.profile import Profile

Viewer = Callable[[Array], Array]


def _as_it_is(pixels: Array) -> Array:
    if pixels.dtype != np.uint8:
        pixels = cv2.convertScaleAbs(pixels, alpha=255 / full_scale(pixels))
    return cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if pixels.shape[2:] != (3,) else pixels


@lru_cache(maxsize=4)
def viewer(icc: bytes | None, profile: Profile | None = None) -> Viewer:
    """For (h, w, 3) or grey pixels in the space of `icc`; a calibration `profile` takes its place."""
    if profile:
        table = ColourTable.of(wide_to_srgb(calibrated(profile).nodes))
    elif is_srgb(icc):
        return _as_it_is
    else:
        table = ColourTable.of(to_srgb(calibrated(None).nodes, icc))
    return lambda pixels: table.apply(pixels, lambda rgb: without_alpha(to_integers(rgb, np.dtype(np.uint8))))

"""Any box of a capture in the scan's frame, worked out when it is needed."""

import cv2
import numpy as np

from inksplit.basics import Array, Box, Pixels, Plane
from inksplit.methods.alignment.geometry import lattice, magnification, to_capture, within
from inksplit.methods.alignment.levels import Levels, cut, level_for, size_of, to_level
from inksplit.methods.alignment.transform import Alignment

NODE_SPACING = 8  # pixels of the result between exact places; those between are interpolated
SUBPIXELS = 32  # OpenCV resamples at thirty-seconds of a pixel
PIECE = 512  # pixels of the result that are resampled at once, across and down


def warp(capture: Levels, alignment: Alignment, box: Box, shrink: int = 1) -> tuple[Pixels, Plane]:
    """The capture's pixels in a box of the scan, and which of them it reaches. The others are 0.

    The box is in the pixels of the scan's pyramid at `shrink`, a power of two. Interpolation is cubic. A
    pixel's value does not depend on the box that it is asked for in, and a capture in the scan's frame is
    copied, not resampled.
    """
    left, top, right, bottom = box
    width, height, size, level = right - left, bottom - top, size_of(capture[0]), shrink.bit_length() - 1
    if alignment.is_identity and level < len(capture):
        columns, rows = size_of(capture[level])
        if min(left, top) >= 0 and right <= columns and bottom <= rows:
            return cut(capture[level], box), np.ones((height, width), bool)
    level = level_for(capture, shrink * magnification(alignment, size))
    sample = cut(capture[0], (0, 0, 1, 1))
    pixels, reached = (
        np.zeros((height, width, sample.shape[2]), sample.dtype),
        np.zeros((height, width), bool),
    )
    for x, y in lattice(np.arange(0, width, PIECE), np.arange(0, height, PIECE)).tolist():
        part = np.s_[y : y + PIECE, x : x + PIECE]
        places = _places(alignment, (left + x, top + y), reached[part].shape, shrink, level)
        reached[part] = _reached(places, size, level)
        if reached[part].any():
            pixels[part] = _resampled(capture, level, places)
            if not reached[part].all():
                pixels[part] *= reached[part][..., None]
    return pixels, reached


def _places(
    alignment: Alignment, corner: tuple[int, int], shape: tuple[int, ...], shrink: int, level: int
) -> Array:
    """(height, width, 2) places on a level of the capture, in whole SUBPIXELS.

    The nodes are fixed on the scan, and are rounded so that the interpolation between them is exact. That
    is what makes the result independent of the box.
    """
    axes, skipped = [], []
    for first, length in zip(corner, shape[::-1]):
        nodes = np.arange(first // NODE_SPACING - 1, (first + length - 1) // NODE_SPACING + 2)
        axes.append((nodes + 0.5) * NODE_SPACING * shrink - 0.5)
        skipped.append(first - nodes[0] * NODE_SPACING)
    exact = to_level(to_capture(alignment, lattice(*axes)), level).clip(-1e6, 1e6)
    nodes = (np.rint(exact * SUBPIXELS * 8) / 8).reshape(len(axes[1]), len(axes[0]), 2)
    places = cv2.resize(nodes, None, fx=NODE_SPACING, fy=NODE_SPACING, interpolation=cv2.INTER_LINEAR)
    x, y = skipped
    return np.rint(places[y : y + shape[0], x : x + shape[1]]).astype(np.int32)


def _reached(places: Array, size: tuple[int, int], level: int) -> Plane:
    return within((places * (1 / SUBPIXELS) + 0.5) * 2**level - 0.5, size)


def _resampled(capture: Levels, level: int, places: Array) -> Pixels:
    width, height = size_of(capture[level])
    x, y = (places[..., axis].clip(-SUBPIXELS, side * SUBPIXELS) for axis, side in enumerate((width, height)))
    reach = 3  # of the cubic kernel, with one pixel to spare
    left, top = (int(along.min()) // SUBPIXELS - reach for along in (x, y))
    right, bottom = (int(along.max()) // SUBPIXELS + reach + 1 for along in (x, y))
    whole = np.dstack([x // SUBPIXELS - left, y // SUBPIXELS - top]).astype(np.int16)
    fractions = (y % SUBPIXELS * SUBPIXELS + x % SUBPIXELS).astype(np.uint16)
    part = cut(capture[level], (left, top, right, bottom))
    return cv2.remap(part, whole, fractions, cv2.INTER_CUBIC).reshape(*x.shape, -1)

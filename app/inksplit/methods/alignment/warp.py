"""Any box of a capture in the scan's frame, worked out when it is needed."""

from collections.abc import Iterator
from functools import lru_cache

import cv2
import numpy as np

from inksplit.basics import Array, Box, Pixels, Plane, Points, Size, Values
from inksplit.methods.alignment.geometry import lattice, magnification, to_capture, within
from inksplit.methods.alignment.levels import Level, Levels, cut, level_for, size_of, to_level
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
    size, level = size_of(capture[0]), shrink.bit_length() - 1
    reached = reach(size, alignment, box, shrink)
    if alignment.is_identity and level < len(capture) and reached.all():
        return cut(capture[level], box), reached
    level = level_for(capture, shrink * magnification(alignment, size))
    sample = cut(capture[0], (0, 0, 1, 1))
    pixels = np.zeros((*reached.shape, sample.shape[2]), sample.dtype)
    for part, piece in _pieces(box):
        if reached[part].any():
            pixels[part] = _resampled(capture[level], _places(alignment, piece, shrink, level))
            if not reached[part].all():
                pixels[part] *= reached[part][..., None]
    return pixels, reached


def reach(size: Size, alignment: Alignment, box: Box, shrink: int = 1) -> Plane:
    """Which pixels of a box of the scan lie on a capture of this size."""
    reached = np.ones((box[3] - box[1], box[2] - box[0]), bool)
    if alignment.is_identity and min(box) >= 0 and box[2] * shrink <= size[0] and box[3] * shrink <= size[1]:
        return reached
    for part, piece in _pieces(box):
        if not within(_nodes(alignment, piece, shrink)[0], size).all():
            reached[part] = within(_places(alignment, piece, shrink, 0) / SUBPIXELS, size)
    return reached


def warp_at(capture: Pixels, alignment: Alignment, points: Points) -> tuple[Array, Values]:
    """(N, bands) float32 in the capture's units at whole pixels of the scan, and which points it reaches.

    Where the capture is the finer picture, four samples within each pixel are averaged.
    """
    size = size_of(capture)
    places = to_capture(alignment, points.astype(float))
    reached = within(places, size)
    if alignment.is_identity or not len(points):
        x, y = np.clip(points, 0, np.subtract(size, 1)).T
        return capture[y, x].astype(np.float32), reached
    spread = magnification(alignment, size) / 4
    offsets = spread * lattice(*[np.array([-1, 1])] * 2) if spread > 1.5 / 4 else np.zeros((1, 2))
    rows = np.resize(places, (len(points) // PIECE + 1, PIECE, 2)).clip(
        -1, 2**15 - 1
    )  # remap wants a picture
    samples = [
        cv2.remap(
            capture, (rows + offset).astype(np.float32), None, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE
        )
        for offset in offsets
    ]
    return np.mean(samples, axis=0, dtype=np.float32).reshape(-1, capture.shape[2])[: len(points)], reached


def _pieces(box: Box) -> Iterator[tuple[tuple[slice, slice], Box]]:
    """Parts of a box: where each lies within it, and its own box."""
    left, top, right, bottom = box
    for y in range(top, bottom, PIECE):
        for x in range(left, right, PIECE):
            part = slice(y - top, y - top + PIECE), slice(x - left, x - left + PIECE)
            yield part, (x, y, min(x + PIECE, right), min(y + PIECE, bottom))


@lru_cache(maxsize=64)
def _nodes(alignment: Alignment, box: Box, shrink: int) -> tuple[Array, int, int]:
    """(rows, columns, 2) exact places on the capture, round a box; and the box's corner among their cells.

    The nodes are fixed on the scan, whatever the box.
    """
    across, down = (
        np.arange(box[axis] // NODE_SPACING - 1, (box[axis + 2] - 1) // NODE_SPACING + 2) for axis in (0, 1)
    )
    places = to_capture(alignment, (lattice(across, down) + 0.5) * NODE_SPACING * shrink - 0.5)
    corner = box[0] - across[0] * NODE_SPACING, box[1] - down[0] * NODE_SPACING
    return places.clip(-1e6, 1e6).reshape(len(down), len(across), 2), *corner


def _places(alignment: Alignment, box: Box, shrink: int, level: int) -> Array:
    """(height, width, 2) places on a level of the capture, in whole SUBPIXELS.

    The nodes are rounded so that the interpolation between them is exact, and so the same in any box.
    """
    exact, x, y = _nodes(alignment, box, shrink)
    nodes = np.rint(to_level(exact, level) * SUBPIXELS * 8) / 8
    places = cv2.resize(nodes, None, fx=NODE_SPACING, fy=NODE_SPACING, interpolation=cv2.INTER_LINEAR)
    return np.rint(places[y : y + box[3] - box[1], x : x + box[2] - box[0]]).astype(np.int32)


def _resampled(level: Level, places: Array) -> Pixels:
    width, height = size_of(level)
    x, y = (places[..., axis].clip(-SUBPIXELS, side * SUBPIXELS) for axis, side in enumerate((width, height)))
    rim = 3  # of the cubic kernel, with one pixel to spare
    left, top = (int(along.min()) // SUBPIXELS - rim for along in (x, y))
    right, bottom = (int(along.max()) // SUBPIXELS + rim + 1 for along in (x, y))
    whole = np.dstack([x // SUBPIXELS - left, y // SUBPIXELS - top]).astype(np.int16)
    fractions = (y % SUBPIXELS * SUBPIXELS + x % SUBPIXELS).astype(np.uint16)
    part = cut(level, (left, top, right, bottom))
    return cv2.remap(part, whole, fractions, cv2.INTER_CUBIC).reshape(*x.shape, -1)

"""Any box of a capture in the scan's frame, worked out when it is needed."""

from collections.abc import Iterator
from functools import lru_cache

import cv2
import numpy as np

from inksplit.basics import Array, Box, Pixels, Plane, Points, Size, Values
from inksplit.methods.alignment.geometry import lattice, magnification, to_capture, within
from inksplit.methods.alignment.levels import Levels, cut, level_for, size_of, to_level
from inksplit.methods.alignment.transform import Alignment

NODE_SPACING = 8  # pixels of the result between exact places; those between are interpolated
SUBPIXELS = 32  # OpenCV resamples at thirty-seconds of a pixel
PIECE = 512  # pixels of the result that are resampled at once, across and down
KERNEL = 3  # pixels that cubic interpolation reads each way, with one to spare
OVERHANG = 1.5  # pixels by which a capture's edge is repeated, so that a slight shift leaves no bare rim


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
            source, maps = _maps(alignment, piece, shrink, level, size_of(capture[level]))
            resampled = cv2.remap(cut(capture[level], source), *maps, cv2.INTER_CUBIC)
            pixels[part] = np.atleast_3d(resampled)
    if not reached.all():
        pixels *= reached[..., None]
    return pixels, reached


def reach(size: Size, alignment: Alignment, box: Box, shrink: int = 1) -> Plane:
    """Which pixels of a box of the scan lie on a capture of this size."""
    reached = np.ones((box[3] - box[1], box[2] - box[0]), bool)
    if alignment.is_identity and min(box) >= 0 and box[2] * shrink <= size[0] and box[3] * shrink <= size[1]:
        return reached
    for part, piece in _pieces(box):
        nodes = _nodes(alignment, piece, shrink)
        if not within(nodes, size, OVERHANG).all():
            reached[part] = within(_between(_rounded(nodes), piece), size, OVERHANG)
    return reached


def warp_at(capture: Pixels, alignment: Alignment, points: Points) -> tuple[Array, Values]:
    """(N, bands) float32 in the capture's units at whole pixels of the scan, and which points it reaches.

    Where the capture is the finer picture, four samples within each pixel are averaged.
    """
    size = size_of(capture)
    places = to_capture(alignment, points.astype(float))
    reached = within(places, size, OVERHANG)
    if alignment.is_identity or not len(points):
        x, y = np.clip(points, 0, np.subtract(size, 1)).T
        return capture[y, x].astype(np.float32), reached
    step = magnification(alignment, size)
    offsets = lattice(*[np.array([-step, step]) / 4] * 2) if step > 1.5 else np.zeros((1, 2))
    rows = np.resize(places.clip(-1, size), (len(points) // PIECE + 1, PIECE, 2))  # remap wants a picture
    maps = ((rows + offset).astype(np.float32) for offset in offsets)
    samples = [cv2.remap(capture, each, None, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE) for each in maps]
    return np.mean(samples, axis=0, dtype=np.float32).reshape(-1, capture.shape[2])[: len(points)], reached


def _pieces(box: Box) -> Iterator[tuple[tuple[slice, slice], Box]]:
    """Parts of a box: where each lies within it, and its own box."""
    left, top, right, bottom = box
    for y in range(top, bottom, PIECE):
        for x in range(left, right, PIECE):
            piece = x, y, min(x + PIECE, right), min(y + PIECE, bottom)
            yield (slice(y - top, piece[3] - top), slice(x - left, piece[2] - left)), piece


@lru_cache(maxsize=64)
def _nodes(alignment: Alignment, box: Box, shrink: int) -> Array:
    """(rows, columns, 2) exact places on the capture, of the middles of a fixed grid's cells round a box."""
    first, last = np.array(box[:2]) // NODE_SPACING - 1, (np.array(box[2:]) - 1) // NODE_SPACING + 1
    across, down = (np.arange(start, stop + 1) for start, stop in zip(first, last))
    places = to_capture(alignment, (lattice(across, down) + 0.5) * NODE_SPACING * shrink - 0.5)
    return places.clip(-1e6, 1e6).reshape(len(down), len(across), 2)


def _rounded(nodes: Array) -> Array:
    """With so few digits, interpolation between the nodes is exact, and so the same in any box."""
    return np.rint(nodes * SUBPIXELS) / SUBPIXELS


def _between(nodes: Array, box: Box) -> Array:
    """(height, width, 2): a place for every pixel of the box."""
    places = cv2.resize(nodes, None, fx=NODE_SPACING, fy=NODE_SPACING, interpolation=cv2.INTER_LINEAR)
    x, y = (NODE_SPACING + edge % NODE_SPACING for edge in box[:2])
    return places[y : y + box[3] - box[1], x : x + box[2] - box[0]]


@lru_cache(maxsize=4)  # bands from one camera share an alignment, and so their maps
def _maps(
    alignment: Alignment, box: Box, shrink: int, level: int, size: Size
) -> tuple[Box, tuple[Array, Array]]:
    """The box of a capture's level, of this size, that is needed, and OpenCV's maps into it."""
    nodes = _rounded(to_level(_nodes(alignment, box, shrink), level))
    inside = nodes.reshape(-1, 2).clip(-OVERHANG, np.add(size, OVERHANG))
    first, last = np.floor(inside.min(0)) - KERNEL, np.ceil(inside.max(0)) + KERNEL + 1
    places = _between((nodes - first).astype(np.float32), box)
    left, top, right, bottom = np.r_[first, last].astype(int).tolist()
    return (left, top, right, bottom), cv2.convertMaps(places, np.empty(0), cv2.CV_16SC2)

"""Automatic crops, which never cut through writing."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from inksplit.basics import Array, Box, Plane, Size
from inksplit.colour.table import full_scale
from inksplit.imaging.marks import Mask, union
from inksplit.imaging.pyramid import Pyramid
from inksplit.imaging.strips import grown

LOOKED_AT = 1600  # pixels along the longer side of the copy in which words are found, at most
# As shares of that side: wider than a stroke; longer than any straight stroke; and a gap within a word.
STROKE, RULING, GAP = 0.015, 0.06, 0.005
FAINTEST = 0.15  # how much darker than the paper nearby a mark must be
SPECK = 12  # pixels of that copy
MOSTLY = 0.7  # a crop with more of the page than this saves too little to be worth making


def _kernel(across: float, down: float) -> Array:
    return np.ones((int(down) | 1, int(across) | 1), np.uint8)


def _marks(pixels: Array) -> Plane:
    """What is darker than the paper nearby, less the ruled lines, which would join every word to the next."""
    darkest, side = np.minimum.reduce(cv2.split(pixels)), max(pixels.shape[:2])
    width = max(STROKE * side, 9)
    paper = cv2.morphologyEx(darkest, cv2.MORPH_CLOSE, _kernel(width, width))
    depth = cv2.divide(
        paper - darkest, np.maximum(paper, full_scale(pixels) // 8), scale=255, dtype=cv2.CV_8U
    )
    parting, _ = cv2.threshold(depth, 0, 1, cv2.THRESH_OTSU)
    marks = (depth > max(parting / 2, 255 * FAINTEST)).view(np.uint8)
    length = max(RULING * side, 60)
    for kernel in _kernel(length, 1), _kernel(1, length):
        marks[cv2.dilate(cv2.morphologyEx(marks, cv2.MORPH_OPEN, kernel), _kernel(3, 3)) > 0] = 0
    return marks


def words_on(page: Pyramid) -> Array:
    """(N, 4) boxes in the page's pixels, each round a word or a run of joined words."""
    shrink = 2 ** min(max(math.ceil(math.log2(max(page.size) / LOOKED_AT)), 0), len(page.levels) - 1)
    marks = _marks(page.cut((0, 0, *page.size_at(shrink)), shrink))
    gap = max(GAP * max(marks.shape), 5)  # which also mends a stroke where a ruled line crossed it
    joined = cv2.morphologyEx(marks, cv2.MORPH_CLOSE, _kernel(1.5 * gap, gap))
    found = cv2.connectedComponentsWithStats(joined)[2][1:]
    corner, sides = np.split(found[found[:, 4] >= SPECK, :4], 2, axis=1)
    return (np.hstack([corner - 2, corner + sides + 2]) * shrink).clip(0, page.size * 2)


def uncut(box: Box, words: Array) -> Box:
    """The box, grown until each of the `words` is either wholly inside it or wholly outside."""
    while True:
        met = np.vstack([words[((words[:, :2] < box[2:]) & (words[:, 2:] > box[:2])).all(1)], box])
        left, top, right, bottom = np.r_[met[:, :2].min(0), met[:, 2:].max(0)].tolist()
        if box == (box := (left, top, right, bottom)):
            return box


def painted_box(masks: Sequence[Mask], size: Size, margin: float) -> Box:
    """Around the paint, with a share of its longer side to spare."""
    if not (paint := union(masks, size)):
        return 0, 0, *size
    left, top, right, bottom = paint.box
    return grown(paint.box, max(round(margin * max(right - left, bottom - top)), 48), size)


def or_whole(box: Box, size: Size) -> Box:
    return (0, 0, *size) if (box[2] - box[0]) * (box[3] - box[1]) > MOSTLY * math.prod(size) else box

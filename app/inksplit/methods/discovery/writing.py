"""All the strokes in a region, cut into pieces and gathered into words, with nothing painted."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from inksplit.basics import Array, Box, Plane, Progress, Values
from inksplit.methods.comparison.picture import widened
from inksplit.methods.comparison.pieces import Pieces, cut, joined, sums
from inksplit.methods.comparison.strokes import MARGIN, Gauge, Page, find_ink, gauge_strokes, luma_of
from inksplit.methods.samples import draw

PROBE, PROBES = 192, 12  # side in pixels, and number, of the windows that gauge a region
DEEPEST = 0.7  # black print is gauged no darker than this, so that a pale pen beside it is still found
STRIP = 4_000_000  # values read at once
WORD_GAP = (2.5, 1.0)  # strokes this near, across and down in stroke widths, are one word
LONGEST = 60.0  # stroke widths; a longer word is cut, since it may run from one ink into another


@dataclass(frozen=True)
class Writing:
    box: Box  # of the page, on the grid of `gauge.shrink`
    gauge: Gauge
    piece: Plane  # at that scale: each pixel's piece, PAPER or RULED
    darkness: Plane  # uint8, of the ink pixels
    pieces: Pieces  # placed at that scale
    colour: Array  # (N, 3) each piece's ink as it would look on white


PAPER, RULED = -1, -2


def gauge_region(page: Page, box: Box) -> Gauge:
    """From the windows of the region that hold the most detail."""
    width, height = box[2] - box[0], box[3] - box[1]
    shrink = 2 ** int(np.clip(np.log2(min(width, height) / 256), 0, 4))
    luma = luma_of(page.part(widened(box, 0, shrink, page.size), shrink), page.scan_bands)
    columns, rows = -(-width // PROBE), -(-height // PROBE)
    detail = cv2.resize(np.abs(luma - cv2.blur(luma, (5, 5))), (columns, rows), interpolation=cv2.INTER_AREA)
    busy = np.flatnonzero(detail >= np.quantile(detail, 0.98) / 3)
    windows = []
    for row, column in zip(*np.divmod(draw(busy, PROBES), columns)):
        left, top = box[0] + column * width // columns, box[1] + row * height // rows
        part = page.part(
            (int(left), int(top), int(min(left + PROBE, box[2])), int(min(top + PROBE, box[3]))), 1
        )
        windows.append((luma_of(part, page.scan_bands), np.ones(part.shape[:2], bool)))
    gauge, each = gauge_strokes(windows), [gauge_strokes([window]) for window in windows]
    # A scribble or a solid logo would pass for one very broad stroke, so the finer windows set a bound.
    fine = np.quantile(
        [one.width for one in each if one.depth >= min(gauge.depth, max(o.depth for o in each)) / 2], 0.25
    )
    return Gauge(min(gauge.width, 1.5 * float(fine)), min(gauge.depth, DEEPEST))


def read_writing(page: Page, box: Box, gauge: Gauge, progress: Progress) -> Writing:
    shrink, width = gauge.shrink, gauge.working_width
    box = widened(box, 0, shrink, page.size)
    shape = (box[3] - box[1]) // shrink, (box[2] - box[0]) // shrink
    piece, darkness = np.full(shape, PAPER, np.int32), np.zeros(shape, np.uint8)
    rows = max(STRIP // (max(shape[1], 1) * (page.scan_bands + len(page.captures))), 64)
    parts, colours, count = [], [], 0
    for top in range(0, shape[0], rows):
        strip = (box[0], box[1] + top * shrink, box[2], min(box[1] + (top + rows) * shrink, box[3]))
        outer = widened(strip, MARGIN * gauge.width, shrink, page.size)
        ink = find_ink(page.part(outer, shrink), page.scan_bands, width, gauge.faintest)
        ink = replace(ink, x=ink.x + (outer[0] - box[0]) // shrink, y=ink.y + (outer[1] - box[1]) // shrink)
        ink = ink.only(
            (ink.x >= 0) & (ink.x < shape[1]) & (ink.y >= top) & (ink.y < min(top + rows, shape[0]))
        )
        piece[ink.y, ink.x], darkness[ink.y, ink.x] = RULED, 255 * ink.darkness.clip(0, 1)
        ink = ink.only(~ink.ruled)
        inked = np.zeros((rows, shape[1]), np.uint8)
        inked[ink.y - top, ink.x] = 1
        pieces, number = cut(
            ink, page.scan_bands, width, cv2.connectedComponents(inked)[1][ink.y - top, ink.x]
        )
        piece[ink.y, ink.x] = count + number
        absorbed = np.broadcast_to(ink.absorbed[:, : page.scan_bands], (len(number), 3))
        weighted = sums(
            number, np.c_[absorbed, np.ones(len(number))] * ink.darkness[:, None] ** 4, len(pieces)
        )
        colours.append(1 - weighted[:, :3] / weighted[:, 3:])
        parts.append(pieces)
        count += len(pieces)
        progress(min((top + rows) / shape[0], 1))
    return Writing(box, gauge, piece, darkness, joined(parts), np.concatenate(colours))


def words_of(writing: Writing) -> Values:
    """Each piece's word, numbered from 0."""
    width, inked = writing.gauge.working_width, writing.piece >= 0
    across, down = (max(round(gap * width), 1) for gap in WORD_GAP)
    run = cv2.connectedComponents(cv2.dilate(inked.view(np.uint8), np.ones((down, across), np.uint8)))[1]
    word = np.zeros(len(writing.pieces), np.int64)
    word[writing.piece[inked]] = run[inked]
    # Long words are cut into equal lengths, across and down.
    for place in writing.pieces.centre.T:
        word = np.unique(word, return_inverse=True)[1]
        low, high = np.full(len(word), np.inf), np.full(len(word), -np.inf)
        np.minimum.at(low, word, place)
        np.maximum.at(high, word, place)
        span = (high - low)[word] + 1
        word = word << 16 | ((place - low[word]) / span * np.ceil(span / (LONGEST * width))).astype(np.int64)
    return np.unique(word, return_inverse=True)[1]

"""The colour of the bare paper at every place on a page, in any number of bands.

Lamps, shadows and a lens's vignetting multiply paper and ink alike, so an ink is measured against the paper
beside it. Bare paper is found on a reduced copy of the page, and its colour is carried under the ink by
normalised convolution (Knutsson and Westin, 1993), coarse to fine.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from inksplit.basics import Array, Box, Colours, Image, Plane, Points, Vector

MOST_CELLS = 512  # along the page's longer side
LIFT = 0.25  # added before taking logarithms, or a dark channel's noise would pass for ink
# Differences of those logarithms, which are about fractions of the paper's value.
EDGE = 0.06  # a step this large between nearby cells is the edge of something lying on the paper
BARE = 0.025  # on smooth paper, a cell this close to the lightest around it holds no ink
TINT = 0.2  # how far paper may be from its usual hue, unless the caller says
SHADOW_TINT = 0.25  # light from a second source tints a shadow by up to this share of its depth
SHADE = 0.7  # paper is never darker than its usual colour by more than this
SOFT = 3  # paper counts half at a third of the tint allowed
BLANK = 0.003  # how much a blank cell says for its region's being the paper, beside a written one
DARKEST = np.float32(1 / 255)  # so that the paper can be divided by
ORDINARY_INK = 0.2  # the tolerances above suit inks that differ from the paper by this or more
ROW = 256  # points are looked up in rows
_HELD = cv2.BORDER_REPLICATE


@dataclass(frozen=True, eq=False)
class PaperMap:
    colours: Image  # one colour a cell
    cell: int  # the side of a cell, in pixels of the page
    usual: Vector  # the median colour of bare paper
    bare: Plane  # the cells that showed bare paper

    @cached_property
    def _fours(self) -> list[Image]:
        """OpenCV interpolates up to four bands at once."""
        return [self.colours[..., band : band + 4].copy() for band in range(0, self.colours.shape[2], 4)]

    def at(self, points: Points) -> Colours:
        """The paper's colour at these pixels."""
        places = np.zeros((2, len(points) // ROW + 1, ROW), np.float32)
        places.reshape(2, -1)[:, : len(points)] = (points.T + 0.5) / self.cell - 0.5
        found = _joined(
            [cv2.remap(each, places[0], places[1], cv2.INTER_LINEAR, None, _HELD) for each in self._fours]
        )
        return found.reshape(-1, found.shape[2])[: len(points)]

    def over(self, box: Box, shrink: int = 1) -> Image:
        """The paper's colour in a box of the page reduced `shrink` times. The box is in reduced pixels."""
        scale, size = shrink / self.cell, (box[2] - box[0], box[3] - box[1])
        onto = np.array([[scale, 0, (box[0] + 0.5) * scale - 0.5], [0, scale, (box[1] + 0.5) * scale - 0.5]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return _joined([cv2.warpAffine(each, onto, size, None, flags, _HELD) for each in self._fours])

    def sheet(self, size: tuple[int, int]) -> Plane:
        """Which pixels of a page of this width and height lie on the sheet, and not on a desk or a lid."""
        outline = cv2.convexHull(np.argwhere(self.bare)[:, ::-1].astype(np.int32))
        inside = cv2.fillConvexPoly(np.zeros(self.bare.shape, np.uint8), outline, (1,))
        rim = np.ones((max(inside.shape) // 50 | 1,) * 2, np.uint8)  # where the sheet's own edge shows
        return cv2.resize(cv2.erode(inside, rim), size, interpolation=cv2.INTER_NEAREST) > 0


def _joined(parts: list[Array]) -> Image:
    return np.atleast_3d(parts[0]) if len(parts) == 1 else np.dstack(parts)


def cell_for(size: tuple[int, int]) -> int:
    """The power of two by which to reduce a page of this width and height for `map_paper`."""
    cell = 1
    while max(size) > MOST_CELLS * cell and min(size) >= 2 * cell:
        cell *= 2
    return cell


def _spread(values: Image, known: Plane, halvings: int) -> Image:
    """A mean of the known cells within about 2^halvings, which reaches further wherever there are few."""
    weight = known.astype(np.float32)
    planes = []
    for plane in (weight, *(band * weight for band in np.moveaxis(values, 2, 0))):
        levels = [plane]
        while max(levels[-1].shape) > 1:
            levels.append(cv2.pyrDown(levels[-1]))
        planes.append(levels)
    weights, filled = planes[0], []
    for sums in planes[1:]:
        mean = sums[-1] / weights[-1]
        for level in range(len(sums) - 2, -1, -1):
            mean = cv2.pyrUp(mean, dstsize=sums[level].shape[::-1])
            if level >= halvings:
                mean = (sums[level] + 0.02 * mean) / (weights[level] + 0.02)
        filled.append(mean)
    return np.dstack(filled)


def _most(values: Image) -> Plane:
    return np.maximum.reduce(list(np.moveaxis(values, 2, 0)))  # far quicker than max() along a short axis


def _find_bare(logs: Image, span: int, painted: Plane | None, tint: float, scale: float) -> Plane:
    """How surely each cell is bare paper, from 0 to 1, by the logarithms of the scan's own channels."""
    # Closing lifts off whatever is narrower than the window. What is broader is known by its edge.
    lifted = cv2.morphologyEx(logs, cv2.MORPH_CLOSE, np.ones((span, span), np.uint8)).reshape(logs.shape)
    steps = cv2.morphologyEx(lifted, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)).reshape(logs.shape)
    smooth, dip = _most(steps) < scale * EDGE, _most(lifted - logs)
    regions = cv2.connectedComponents(smooth.astype(np.uint8), connectivity=4)[1].astype(np.intp)
    if painted is None:
        # The paper is light, unlike a broad ink or a desk, and is written on, unlike a scanner's lid.
        light, marked = np.exp(-6 * _most(-lifted)) * smooth, dip > 2 * scale * EDGE
        written, blank = (np.bincount(regions.ravel(), (light * part).ravel()) for part in (marked, ~marked))
        painted = regions == np.argmax(np.minimum(written, blank / 2) + BLANK * blank)
    usual = np.median(logs[painted & (dip <= np.median(dip[painted]))], axis=0)
    clear = dip <= max(scale * BARE, 2 * np.quantile(dip[painted], 0.25))

    darker = usual - logs
    shade = (_most(darker) - _most(-darker)) / 2
    hue = _most(darker) + _most(-darker)
    grain = SOFT * np.median(hue[painted & clear])
    tinted = hue / (max(scale * tint, grain) + SHADOW_TINT * np.abs(shade))
    clear &= (tinted < 1) & (shade < SHADE)
    votes = np.bincount(regions[painted], (smooth & clear)[painted], regions.max() + 1)
    main = clear & (votes > votes.max() / 10)[regions]
    if not main.any():
        return painted
    # A fold or a thick line cuts the paper up. Its other parts are, somewhere, as light as expected.
    expected = _spread(lifted, main, span.bit_length() - 2)
    matches = smooth & (_most(np.abs(expected - lifted)) < scale * BARE)
    joins = np.bincount(regions.ravel(), matches.ravel()) > 0.1 * np.bincount(regions.ravel())
    # The rim of a stain is within the limit of tint, but counts for little beside cleaner paper.
    return (main | (joins[regions] & clear)) / (1 + np.square(np.square(SOFT * tinted)))


def map_paper(
    cells: Image,
    cell: int,
    painted: Points | None = None,
    *,
    channels: int = 3,
    window: int | None = None,
    tint: float = TINT,
    faintest: float = ORDINARY_INK,
) -> PaperMap:
    """Map the paper of a page.

    `cells` is the page reduced `cell` times (see `cell_for`). Its first `channels` bands, the scan's own,
    say where the paper is bare; any further bands are only measured there, so ink may be light in them.
    `painted` are pixels that are mostly bare paper; without them it is the light region with most writing.
    Marks narrower than `window` pixels (by default a sixteenth of the page) are lifted off. Broader ones are
    known by their edges, or by differing in hue from the paper by more than `tint`. `faintest` is how far
    the faintest ink that matters is from the paper, on the scale of 0 to 1.
    """
    height, width = cells.shape[:2]
    span = max(window // cell if window else max(height, width) // 16, 2) | 1
    marked = None
    if painted is not None:
        marked = np.zeros((height, width), bool)
        x, y = np.minimum(painted // cell, (width - 1, height - 1)).astype(np.intp).T
        marked[y, x] = True
    logs = np.log(np.maximum(cells[..., :channels], 0) + np.float32(LIFT))
    bare = _find_bare(logs, span, marked, tint, min(faintest / ORDINARY_INK, 1))
    colours = _spread(cells, bare, max(span.bit_length() - 3, 0))
    found = np.flatnonzero(bare)
    usual = np.median(cells.reshape(height * width, -1)[found[:: len(found) // 4000 + 1]], axis=0)
    return PaperMap(np.maximum(colours, DARKEST), cell, np.maximum(usual, DARKEST), bare > 0)

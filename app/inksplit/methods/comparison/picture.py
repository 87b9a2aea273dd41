"""Every stroke shown by which of two inks it resembles.

The strokes are always sorted at the scale at which the entries were measured, so zoom changes no colour.
"""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np

from inksplit.basics import Array, Box, Image, Pixels, Plane, Progress, Values, Vector
from inksplit.methods.comparison.description import Description
from inksplit.methods.comparison.one_pen import common_slope
from inksplit.methods.comparison.pieces import COLOUR, SIDE, opponents
from inksplit.methods.comparison.strokes import (
    EDGE,
    MARGIN,
    Gauge,
    Ink,
    Page,
    darkness_of,
    find_ink,
    luma_of,
    square,
)

# From Okabe and Ito's set, which stays distinct to the colour-blind.
COLOUR_A, COLOUR_B, COLOUR_NEITHER = "#0072B2", "#E69F00", "#707070"
COLOUR_REST, COLOUR_PART = "#009E73", "#CC79A7"  # of an entry that divides

LEAST_POOLING, MOST_POOLING = 4.0, 9.0  # radius in stroke widths
NOISE = 0.005  # added to the scatter of tints, since unpainted writing strays further than painted
NEITHER = 6.0  # standard deviations from both inks
SURE = 3.0  # log odds, about 20 to 1, at which a stroke is drawn in full colour
TILE = 3_000_000  # values read at once
CONTRAST, STIPPLE = 0.45, 0.15  # greatest steps from mid grey


@dataclass(frozen=True)
class Palette:
    """Two inks' lines, with their common slope."""

    middle: Vector  # the tint midway between them, at `darkness`
    half: Vector  # from there to the first
    darkness: float
    slope: Vector
    scatter: Vector  # standard deviation of a piece

    @property
    def separation(self) -> float:
        """In standard deviations of a piece."""
        return 2 * float(np.linalg.norm(self.half / self.scatter))


def fit_palette(a: Description, b: Description) -> Palette:
    slope = common_slope(a, b)
    half = (a.tint - b.tint - slope * (a.darkness - b.darkness)) / 2
    scatter = np.sqrt((a.variance + b.variance) / 2 + NOISE**2)
    return Palette((a.tint + b.tint) / 2, half, float(a.darkness + b.darkness) / 2, slope, scatter)


def pooling_radius(palette: Palette | None, width: float) -> float:
    """Pooling blurs the join between two inks, so inks that are far apart get less of it."""
    separation = max(palette.separation, 1) if palette else 1
    return width * float(np.clip(25 / separation, LEAST_POOLING, MOST_POOLING))


def pooled(ink: Ink, columns: Array, shape: tuple[int, ...], radius: int) -> Array:
    """Each column summed over the ink round each pixel, with weights that fall from 1 to 0 at `radius`."""
    plane, sums = np.empty(shape, np.float32), []
    inner, outer = 2 * (radius // 2) + 1, 2 * (radius - radius // 2) + 1
    for column in columns.T:
        plane[:] = 0
        plane[ink.y, ink.x] = column
        tent = cv2.boxFilter(cv2.blur(plane, (inner, inner)), -1, (outer, outer), normalize=False)
        sums.append(tent[ink.y, ink.x])
    return np.stack(sums, 1)


def sides(
    ink: Ink, page: Page, palette: Palette, shape: tuple[int, ...], radius: int, width: float
) -> Values:
    """For each pixel: 1 for the first ink, -1 for the second, near 0 if doubtful, and NaN for neither."""
    toward = palette.half / palette.scatter**2
    toward /= toward @ palette.half
    absorbed = opponents(ink.absorbed, page.scan_bands)
    columns = np.c_[
        np.ones(len(ink.x)), ink.darkness, ink.darkness**2, absorbed @ toward, absorbed[:, COLOUR]
    ]
    area, amount, squares, along, *colour = pooled(ink, columns, shape, radius).T
    darker = squares / amount - palette.darkness
    side = along / amount - toward @ palette.middle - darker * (toward @ palette.slope)
    # Little ink near a pixel, or two inks that are close, leave it in doubt.
    odds = np.abs(side) * palette.separation**2 / 2 * area / (SIDE * width**2)
    shown = np.sign(side) * np.minimum(np.minimum(1.5 * np.abs(side), odds / SURE), 1)
    expected = palette.middle + darker[:, None] * palette.slope + np.clip(side, -1, 1)[:, None] * palette.half
    astray = (np.transpose(colour) / amount[:, None] - expected[:, COLOUR]) / palette.scatter[COLOUR]
    return np.where(np.linalg.norm(astray, axis=1) > max(NEITHER, palette.separation / 3), np.nan, shown)


def srgb(name: str) -> Vector:
    return np.frombuffer(bytes.fromhex(name[1:]), np.uint8).astype(np.float32) / 255


def widened(box: Box, margin: float, step: int, size: tuple[int, int]) -> Box:
    """With a margin, on a grid of `step` pixels, and inside the page."""
    low = np.maximum(np.subtract(box[:2], np.ceil(margin)), 0) // step * step
    high = np.minimum(-(-np.add(box[2:], np.ceil(margin)) // step) * step, size)
    return int(low[0]), int(low[1]), int(high[0]), int(high[1])


def leanings(page: Page, box: Box, gauge: Gauge, palette: Palette | None, pooling_px: float) -> Pixels:
    """Four planes of uint8 for a box of the page, at the strokes' own scale.

    They are how much ink each pixel holds: in all, like either ink, leaning to the first, and to the second.
    """
    shrink, width = gauge.shrink, gauge.working_width
    outer = widened(box, MARGIN * gauge.width + pooling_px, shrink, page.size)
    image = page.part(outer, shrink)
    ramp = np.interp(np.arange(256) / 255, [0.4 * gauge.faintest, 2 * gauge.faintest], [0, 255])
    amount = cv2.LUT(darkness_of(luma_of(image, page.scan_bands), width), ramp.astype(np.uint8))
    shares = np.zeros((*amount.shape, 4), np.uint8)
    if palette:
        ink = find_ink(image, page.scan_bands, width, gauge.faintest)
        ink = ink.only(~ink.ruled)
        side = sides(ink, page, palette, amount.shape, round(pooling_px / shrink), width)
        shares[ink.y, ink.x, 1:] = 255 * np.nan_to_num(np.c_[np.isfinite(side), side, -side]).clip(0)
        shares = cv2.dilate(shares, square(EDGE * width))  # a stroke's pale edge goes with the stroke
    shares[..., 0] = 255
    left, top, right, bottom = ((side - start) // shrink for side, start in zip(box, 2 * outer[:2]))
    return cv2.multiply(shares, cv2.merge([amount] * 4), scale=1 / 255)[top:bottom, left:right]


def page_leanings(
    page: Page, gauge: Gauge, palette: Palette | None, pooling_px: float, progress: Progress
) -> Pixels:
    """`leanings` for the whole page, worked out in tiles."""
    (width, height), shrink = page.size, gauge.shrink
    side = max(round(np.sqrt(TILE / (page.scan_bands + len(page.captures)))), 256)
    whole = np.zeros((height // shrink, width // shrink, 4), np.uint8)
    for top, left in product(range(0, len(whole), side), range(0, whole.shape[1], side)):
        box = (
            left * shrink,
            top * shrink,
            min((left + side) * shrink, width),
            min((top + side) * shrink, height),
        )
        whole[top : top + side, left : left + side] = leanings(page, box, gauge, palette, pooling_px)
        progress(top / len(whole))
    return whole


def in_colours(leaning: Pixels, first: str, second: str) -> Image:
    """sRGB on white. Doubtful strokes fade to grey, and ink like neither is grey too."""
    grey = srgb(COLOUR_NEITHER)
    steps = np.array([grey - 1, 0 * grey, srgb(first) - grey, srgb(second) - grey]) / 255
    return np.clip(1 + leaning @ steps, 0, 1)


def on_grey(leaning: Pixels, corner: tuple[int, int]) -> Plane:
    """The first ink lighter than mid grey and the second darker. Ink like neither is stippled."""
    amount, like, first, second = np.moveaxis(leaning * np.float32(1 / 255), -1, 0)
    rows, columns = np.ogrid[: amount.shape[0], : amount.shape[1]]
    stipple = np.float32(STIPPLE) * (1 - 2 * ((rows + columns + sum(corner)) % 2)).astype(np.float32)
    return 0.5 + CONTRAST * (first - second) + stipple * (amount - like)

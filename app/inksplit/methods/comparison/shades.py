"""Ink measured against the paper beside it, so that shadows and tints cancel.

A pixel's share of the local paper, t = rgb / paper, is split into a darkness and two colour coordinates.
Every filter has a fixed reach, so a pixel's value does not depend on where the picture was cut.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array

# JPEG keeps this mixture sharp and blurs the rest, so it is the darkness that survives compression.
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
COLOUR_AXES = np.array([[1, -1, 0], [-0.5, -0.5, 1]], np.float32)  # red-green, blue-yellow
BLACK = 0.02  # no paper is taken to be darker, which keeps ratios finite

# Radii of the filters, in stroke widths.
WIDEST, FRINGE, PAPER, AROUND, CORE = 2.0, 0.4, 3.0, 0.6, 0.8

# Penalties on the coefficients of `Shades.terms` and then `details`, which may hardly vary within an entry.
TERMS = 7
RIDGE = np.r_[np.full(TERMS, 1e-7), np.full(6, 1e-4)]


@dataclass(frozen=True)
class Strokes:
    """What counts as ink on this page."""

    width: float  # pixels
    faintest: float  # darkness
    paper: Array  # stands in where no bare paper is near

    def shrunk(self, factor: float) -> "Strokes":
        # A stroke narrower than a pixel is paler in proportion.
        width = self.width / factor
        return Strokes(width, self.faintest * min(max(width / 2, 0.3), 1), self.paper)

    def radius(self, widths: float) -> int:
        return max(round(widths * max(self.width, 1)), 1)

    def square(self, widths: float) -> tuple[int, int]:
        return (2 * self.radius(widths) + 1,) * 2

    @property
    def surround(self) -> int:
        """How far `measure` looks from a pixel."""
        return 2 * self.radius(WIDEST) + self.radius(FRINGE) + self.radius(PAPER)


@dataclass(frozen=True)
class Shades:
    """Two 8-bit pictures, then one row for each ink pixel."""

    lightness: Array  # 255 is the lightest paper near
    bare: Array  # paper that is clear of ink and its fringe
    index: Array  # into the flattened picture
    darkness: Array  # 0 is the paper and 1 is black
    terms: Array  # (N, 7): a polynomial in the darkness of the pixel and of its neighbours
    colour: Array  # (N, 2)
    paper: Array  # (N, 3)
    near_paper: Array  # whether that was measured


def lightness_of(luma: Array, strokes: Strokes) -> Array:
    grey = cv2.convertScaleAbs(np.maximum(luma, BLACK), alpha=200)  # with room above white
    # Closing wipes out strokes but keeps a shadow's edge where it is.
    lightest = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones(strokes.square(WIDEST), np.uint8))
    return cv2.divide(grey, lightest, scale=255)


def measure(rgb: Array, strokes: Strokes) -> Shades:
    luma = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    lightness = lightness_of(luma, strokes)
    ink = lightness < round(255 * (1 - strokes.faintest))
    index = np.flatnonzero(ink)
    bare = 1 - cv2.dilate(ink.view(np.uint8), np.ones(strokes.square(FRINGE), np.uint8))
    window = strokes.square(PAPER)
    sums = cv2.boxFilter(cv2.copyTo(rgb, bare), -1, window, normalize=False).reshape(-1, 3).take(index, 0)
    count = cv2.boxFilter(bare, cv2.CV_32F, window, normalize=False).take(index)
    paper = np.maximum((sums + strokes.paper.astype(np.float32) / 100) / (count[:, None] + 0.01), BLACK)
    share = rgb.reshape(-1, 3).take(index, 0) / paper
    darkness = 1 - share @ LUMA
    # The neighbours tell a heavy stroke's edge from a light one's core, and say how far JPEG has bled.
    around = 1 - cv2.blur(luma, strokes.square(AROUND)).take(index) / (paper @ LUMA)
    d, a = np.clip(darkness, 0, 1) - 0.6, np.clip(around, 0, 1) - 0.4
    terms = np.stack([np.ones_like(d), d, d * d, d * d * d, a, a * d, a * a]).T
    return Shades(lightness, bare, index, darkness, terms, share @ COLOUR_AXES.T, paper, count > 0)


def details(rgb: Array, shades: Shades, strokes: Strokes) -> tuple[Array, Array]:
    """The darkness of the stroke's core at each ink pixel, and six more terms for the finding.

    Two follow the core, and four the slopes and bends across and down, as a scanner's colour fringes do.
    """
    luma, paper = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), shades.paper @ LUMA
    core = 1 - cv2.erode(luma, np.ones(strokes.square(CORE), np.uint8)).take(shades.index) / paper
    smooth = cv2.GaussianBlur(luma, (3, 3), 0)
    slopes = [
        cv2.Sobel(smooth, -1, across, down, ksize=1).take(shades.index) / paper
        for across, down in ((1, 0), (0, 1), (2, 0), (0, 2))
    ]
    c = np.clip(core, 0, 1) - 0.7
    return core, np.stack([c, c * shades.terms[:, 1], *slopes], 1)

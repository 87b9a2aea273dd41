"""Finding the ink of strokes, and measuring it against the paper beside it.

Every length is a multiple of the measured stroke width, so that an enlarged scan measures alike. Every filter
has a fixed reach, so that a pixel's value does not depend on where the picture was cut.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields

import cv2
import numpy as np

from inksplit.basics import Box, Colours, Image, Plane, Values

# Rec. 601 luma. JPEG keeps this mixture sharp and blurs the rest, so it is the darkness that survives.
LUMA = np.array([0.299, 0.587, 0.114], np.float32)
OFFSET = (
    0.055  # sRGB's values plus this are a power of the light, so their ratio does not depend on the paper
)
BLACK = 0.02  # no paper is taken to be darker, which keeps ratios finite

NARROWEST, WIDEST = 2.0, 64.0  # stroke widths in pixels; the second is a 0.7 mm line at 2400 ppi
WORKING_WIDTH = 2.75  # a finer scan is halved for as long as its strokes stay this wide

# Radii in stroke widths: of the broadest mark that is a stroke, of a stroke's blurred edge, and of the paper
# that a stroke is measured against.
BROADEST, EDGE, PAPER = 2.0, 0.6, 3.0
FAINTEST = 0.4  # of the cores' usual darkness: a paler mark is the paper's own pattern
PALEST = 0.08  # and so is any mark paler than this
FLANK = 0.3  # a stroke reaches out to this share of its core's darkness
RULE = 30.0  # a straight run of this many widths is a ruled line
MARGIN = 0.65 * RULE + 2 * BROADEST + 2  # how far `find_ink` looks from a pixel


@dataclass(frozen=True)
class Page:
    """What the methods need of a page. Bands are the scan's own, then any aligned captures."""

    size: tuple[int, int]  # width, height
    read: Callable[[Box, int], Image]  # a box of the page as reduced by a power of two
    scan_bands: int = 3  # or 1, for a grey scan
    captures: tuple[str, ...] = ()  # their names
    recorded: Callable[[Box, int], Image] | None = None  # the file's own values, where `read` calibrates them

    def part(self, box: Box, shrink: int = 1, recorded: bool = False) -> Image:
        """As `read`, for a box in pixels of the full page."""
        left, top, right, bottom = (int(side) // shrink for side in box)
        return ((recorded and self.recorded) or self.read)((left, top, right, bottom), shrink)


@dataclass(frozen=True)
class Gauge:
    """The size of a hand's strokes."""

    width: float  # pixels of the page
    depth: float  # darkness of their cores: 0 is paper and 1 is black

    @property
    def shrink(self) -> int:
        """The one scale at which these strokes are measured."""
        return 2 ** max(int(np.log2(self.width / WORKING_WIDTH)), 0)

    @property
    def working_width(self) -> float:
        return self.width / self.shrink

    @property
    def faintest(self) -> float:
        return max(FAINTEST * self.depth, PALEST)


@dataclass(frozen=True)
class Ink:
    """The ink pixels of one picture, a row each."""

    x: Values
    y: Values
    absorbed: Colours  # the share of the paper's light that the ink takes; negative where it glows
    darkness: Values  # the same for luma
    paper: Colours
    ruled: Values  # whether it lies on a ruled line

    def only(self, rows: Values) -> "Ink":
        return Ink(*(getattr(self, field.name)[rows] for field in fields(self)))


def square(radius: float) -> Plane:
    return np.ones((2 * max(round(radius), 1) + 1,) * 2, np.uint8)


def luma_of(values: Image | Colours, scan_bands: int) -> Plane:
    return values[..., :3] @ LUMA if scan_bands == 3 else np.ascontiguousarray(values[..., 0])


def darkness_of(luma: Plane, width: float) -> Plane:
    """Uint8: how far each pixel is below the lightest paper near it, 255 being black."""
    grey = cv2.convertScaleAbs(np.maximum(luma, BLACK), alpha=200)  # with room above white
    # Closing wipes out strokes but keeps a shadow's edge where it is.
    lightest = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, square(BROADEST * width))
    return 255 - cv2.divide(grey, lightest, scale=255)


def gauge_strokes(windows: list[tuple[Plane, Plane]]) -> Gauge:
    """From (luma, painted) pairs at full size. Width is twice area over outline, at half the cores' depth."""
    width, room = WIDEST / 4, min(min(luma.shape) for luma, _ in windows)
    for _ in range(2):  # the paper is found more closely once the width is roughly known
        planes = [(darkness_of(luma, 2 * width), painted) for luma, painted in windows]
        values = np.concatenate([darkness[painted] for darkness, painted in planes])
        # Starting from the darkest pixels makes the depth independent of how much paper was painted.
        depth = float(np.quantile(values, 0.998))
        for _ in range(3):
            depth = float(np.quantile(values[values >= depth / 2], 0.75))
        area = sides = 0.0
        for darkness, painted in planes:
            dark = darkness > depth / 2
            area += np.count_nonzero(dark & painted)
            sides += np.count_nonzero((dark[:, 1:] != dark[:, :-1]) & painted[:, 1:])
            sides += np.count_nonzero((dark[1:] != dark[:-1]) & painted[1:])
        outline = max(sides, 1) * np.pi / 4  # counting pixels' sides overstates a curve by 4 / pi
        width = float(max(min(2 * area / outline, WIDEST, room), NARROWEST))
    return Gauge(width, depth / 255)


def ruled_lines(inked: Plane, width: float) -> Plane:
    """Where ink runs on thinly along a row or a column. That includes lines of microprint."""
    run, beside = 2 * round(RULE * width / 2) + 1, max(round(2 * width), 2)
    found = np.zeros_like(inked)
    for along, across in (((run, 1), (2 * beside + 1, 1)), ((1, run), (1, 2 * beside + 1))):
        cover = cv2.blur(inked * np.uint8(255), along)
        # The top-hat keeps a thin line, but not a dense row of writing.
        line = cv2.morphologyEx(cover, cv2.MORPH_TOPHAT, np.ones(across, np.uint8)) > 0.6 * 255
        ends = np.ones(np.floor_divide(along[::-1], 8) * 2 + 1, np.uint8)  # where the cover tails off
        found |= cv2.dilate(line.view(np.uint8), ends)
    return cv2.dilate(found, square(EDGE * width))


def paper_at(image: Image, bare: Plane, x: Values, y: Values, width: float) -> tuple[Colours, Values]:
    """The mean of the bare paper round each point, and whether there is any."""
    window = square(PAPER * width).shape
    count = cv2.boxFilter(bare, cv2.CV_32F, window, normalize=False)[y, x]
    sums = []
    for first in range(0, image.shape[2], 3):  # a few bands at a time, to bound the memory
        masked = cv2.copyTo(np.ascontiguousarray(image[..., first : first + 3]), bare)
        sums.append(np.atleast_3d(cv2.boxFilter(masked, -1, window, normalize=False))[y, x])
    return np.maximum(np.hstack(sums) / np.maximum(count, 1)[:, None], BLACK), count > 0


def find_ink(image: Image, scan_bands: int, width: float, faintest: float) -> Ink:
    """The strokes `width` pixels wide whose cores are darker than `faintest`.

    Strokes are found in the scan, and each band is then divided by its own paper, which cancels shadows,
    vignetting and tints.
    """
    darkness = darkness_of(luma_of(image, scan_bands), width)
    core = cv2.dilate(darkness, square(EDGE * width))
    inked = ((core > 255 * faintest) & (darkness > cv2.convertScaleAbs(core, alpha=FLANK))).view(np.uint8)
    y, x = np.divmod(np.flatnonzero(inked), inked.shape[1])
    paper, near = paper_at(image, 1 - cv2.dilate(inked, square(EDGE * width)), x, y, width)
    values = image[y, x]
    # Dividing by the lighter of the two keeps a glowing ink on dark paper within bounds.
    absorbed = (paper - values) / (np.maximum(paper, values) + OFFSET) * (1 + OFFSET)
    shade = luma_of(absorbed, scan_bands)
    kept = near & (shade > FLANK * faintest)
    x, y = x[kept], y[kept]
    return Ink(x, y, absorbed[kept], shade[kept], paper[kept], ruled_lines(inked, width)[y, x] > 0)

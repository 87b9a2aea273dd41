"""What became of the scan's marks in an aligned capture.

The print on another copy of a form aligns perfectly, so the fit cannot tell it from the page itself.
But each then has marks where the other has bare paper, whereas between two bands of one page the marks
mostly go one way: they vanish.
"""

import cv2
import numpy as np

from inksplit.basics import Pixels, Plane
from inksplit.methods.alignment.levels import Levels, cut, grey, level_within, size_of
from inksplit.methods.alignment.transform import Alignment
from inksplit.methods.alignment.warp import warp

PAPER_SPAN = 241  # pixels over which the median is the paper
PLAIN, FAINT = 0.5, 0.15  # of a picture's strongest marks' contrast: surely a mark, and surely none
ABOVE_GRAIN = 16  # that contrast is at least so many medians, lest a blank page's grain be taken for marks
GLOWING = 0.03  # of the scan's marks
SLACK = 5  # pixels across which a mark may find its counterpart


def unshared_marks(scan: Levels, capture: Levels, alignment: Alignment, level: int) -> tuple[float, float]:
    """The shares of the scan's marks, and of the capture's, that lie on the other's bare paper."""
    ours, theirs, inside = _shared_part(scan, capture, alignment, level)
    if not inside.any():
        return 0.0, 0.0
    our_marks, our_paper = _marks_and_paper(ours, inside)
    their_marks, their_paper = _marks_and_paper(theirs, inside)
    our_paper &= grey(ours) > np.percentile(grey(ours)[inside], 95) / 2  # a wide blot is even, but no paper
    return _share(our_marks, their_paper), _share(their_marks, our_paper)


def glows(scan: Levels, capture: Levels, alignment: Alignment) -> bool:
    """Whether some of the scan's dark marks are lighter than the paper in the capture, as in luminescence."""
    ours, theirs, inside = _shared_part(scan, capture, alignment, level_within(scan, 1.2e6))
    if not inside.any():
        return False
    before, after = grey(ours)[inside], grey(theirs)[inside]
    white = np.percentile(before, 90)
    lightest_paper = np.percentile(after[before >= 0.9 * white], 98)
    return _share(before < 0.7 * white, after > 1.15 * lightest_paper) > GLOWING


def _shared_part(
    scan: Levels, capture: Levels, alignment: Alignment, level: int
) -> tuple[Pixels, Pixels, Plane]:
    """Both pictures in the box that the capture reaches, and the pixels that are well inside its edge."""
    theirs, reached = warp(capture, alignment, (0, 0, *size_of(scan[level])), 2**level)
    x, y, width, height = cv2.boundingRect(reached.astype(np.uint8)) if reached.any() else (0, 0, 1, 1)
    part = np.s_[y : y + height, x : x + width]
    inside = cv2.erode(reached[part].astype(np.uint8), np.ones((15, 15)), borderValue=0) > 0
    return cut(scan[level], (x, y, x + width, y + height)), theirs[part], inside


def _marks_and_paper(pixels: Pixels, inside: Plane) -> tuple[Plane, Plane]:
    """Where there is surely a mark, and where there is surely none nearby."""
    logs = np.log(pixels + np.float32(0.02 * pixels.max() + 1))
    bands = cv2.split(cv2.GaussianBlur(logs, (0, 0), 1))
    near = np.ones((SLACK, SLACK))
    steps = np.max([cv2.morphologyEx(band, cv2.MORPH_GRADIENT, near) for band in bands], axis=0)
    bands = [np.where(inside, band, np.median(band[inside][::7])) for band in bands]
    contrast = np.max([abs(band - _paper(band)) for band in bands], axis=0)
    grain, strongest = np.percentile(contrast[inside][::7], (50, 99))
    strongest = max(strongest, ABOVE_GRAIN * grain, 1e-3)
    marks = inside & (contrast > PLAIN * strongest) & (steps > PLAIN * strongest)  # a shadow has no steps
    return marks, cv2.dilate(contrast, near) < FAINT * strongest


def _paper(band: Plane) -> Plane:
    """A running median, taken at every third pixel in 256 steps, which is quick."""
    low, span = band.min(), max(np.ptp(band), 1e-6)
    median = cv2.medianBlur(
        ((band[::3, ::3] - low) * (255 / span) + 0.5).astype(np.uint8), PAPER_SPAN // 3 | 1
    )
    return cv2.resize(median.astype(np.float32), band.shape[::-1]) * (span / 255) + low


def _share(marks: Plane, bare: Plane) -> float:
    return float((marks & bare).sum() / max(marks.sum(), 1))

"""Finding a ColorChecker in a picture. The constants are our own, not a standard's."""

from collections.abc import Iterator

import cv2
import numpy as np

from inksplit.basics import Array, Colours, Pixels, Points
from inksplit.calibration.chart import LAYOUTS, UNIT_SQUARE, UNRELATED, best_order, is_convex, project

_LAYOUT = LAYOUTS["colorchecker"]
_SIDES = (1000, 2000)  # pixels along the picture's longer side, for a large chart and then a small one
_THINNEST = 1 / 20  # of that, for the shorter side
_WHITE_PERCENTILE = 99.5  # leaves out glints
_MARGIN, _CROP_SIDE = 0.4, 800  # of the second look: around the chart as a share of its size, and in pixels
_HALF_PATCH = 0.42  # in patch spacings; the rest is the chart's black frame
_NUDGES = (0.08, 0.08, 0.04, 0.04, 0.02)  # in patch spacings, coarse to fine
_CONVINCING = 7  # a mean Delta E at which the search can stop


def _views(pixels: Pixels, side: float) -> Iterator[tuple[Array, float]]:
    """8-bit pictures for the detector, with their scale: as it is, then balanced, then brightened."""
    scale = side / max(pixels.shape[:2])
    size = [max(round(length * scale), 1) for length in pixels.shape[1::-1]]
    if min(size) < side * _THINNEST:  # a sliver holds no chart, and the detector would enlarge it without end
        return
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    small = small[..., ::-1] / np.float32(np.iinfo(pixels.dtype).max)
    yield (small * 255).astype(np.uint8, order="C"), scale
    balanced = np.minimum(
        small / np.maximum(np.percentile(small[::4, ::4], _WHITE_PERCENTILE, (0, 1)), 1e-3), 1
    )
    for exponent in (0.5, 1):
        yield (balanced**exponent * 255).astype(np.uint8, order="C"), scale


def _detections(pixels: Pixels, side: float) -> Iterator[Points]:
    """The corners that OpenCV's detector finds in each view, from the centres of its patches."""
    for view, scale in _views(pixels, side):
        detector = cv2.mcc.CCheckerDetector.create()
        detector.setColorChartType(cv2.mcc.MCC24)
        cv2.setRNGSeed(0)
        try:
            if not detector.process(view, 1):
                continue
        except cv2.error:  # it asserts on some pictures that hold no chart
            continue
        centres = np.reshape(detector.getBestColorChecker().getColorCharts(), (-1, 4, 2)).mean(1) + 0.5
        homography = cv2.findHomography(_LAYOUT.centres, centres / scale)[0]
        if homography is not None:
            corners = cv2.perspectiveTransform(
                (UNIT_SQUARE * (_LAYOUT.columns, _LAYOUT.rows))[None], homography
            )[0]
            if is_convex(corners):
                yield corners


def _closer(pixels: Pixels, corners: Points) -> Iterator[Points]:
    """A second look at an enlarged crop, which places a small chart more exactly."""
    margin = _MARGIN * np.ptp(corners, axis=0).max()
    left, top = np.maximum(corners.min(0) - margin, 0).astype(int)
    right, bottom = np.maximum(corners.max(0) + margin, 0).astype(int)
    crop = pixels[top:bottom, left:right]
    if crop.size:
        yield from (found + np.array([left, top]) for found in _detections(crop, _CROP_SIDE))


def _centred(pixels: Pixels, corners: Points) -> Points:
    """Nudge each corner until squares as large as the patches take in the least of the frame between them."""
    steps = np.linspace(-_HALF_PATCH, _HALF_PATCH, 16)
    points = _LAYOUT.centres[:, None] + np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    last = np.array(pixels.shape[1::-1]) - 1

    def roughness(trial: Points) -> float:
        x, y = np.clip(project(_LAYOUT, trial, points), 0, last).astype(int).T
        return float(np.sqrt(pixels[y, x], dtype=np.float32).std(0).sum())

    spacing = np.sqrt(cv2.contourArea(corners.astype(np.float32)) / len(_LAYOUT.ids))
    for step in _NUDGES:
        for move in np.eye(8).reshape(8, 4, 2) * step * spacing:
            corners = min((corners, corners + move, corners - move), key=roughness)
    return corners


def find_colorchecker(pixels: Pixels, lab: Colours) -> Points | None:
    """The corners of the likeliest ColorChecker, given reference values `lab`, or None."""
    best, least = None, float(UNRELATED)
    for side in _SIDES:
        for rough in _detections(pixels, side):
            centred = _centred(pixels, next(_closer(pixels, rough), rough))
            if is_convex(centred):
                corners, misfit = best_order(pixels, _LAYOUT, centred, lab)
                if misfit < least:
                    best, least = corners, misfit
            if least < _CONVINCING:
                return best
    return best

"""Where a chart's patches lie in a picture, and what the device recorded there.

Corners are the outer corners of the block of patches, (4, 2) in pixels, clockwise from the first patch.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.calibration.matrix import fit_matrix
from inksplit.colour.cielab import delta_e

_SAMPLED = 0.22  # half the side of the square read from each patch, in patch spacings
_UNRELATED = 25  # a mean Delta E at which the patches are not this chart's, even partly hidden
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    columns: int
    rows: int
    ids: tuple[str, ...]
    centres: Array  # (N, 2), in patch spacings from the first corner


def _block(columns: int, rows: int) -> tuple[tuple[str, ...], Array]:
    cells = [(column, row) for row in range(rows) for column in range(columns)]
    return tuple(f"{chr(65 + row)}{column + 1}" for column, row in cells), np.array(cells) + 0.5


def _it8() -> Layout:
    ids, centres = _block(22, 12)
    greys = [(step - 0.5, 14) for step in range(24)]  # a strip under the block, one patch wider each side
    return Layout("IT8", 22, 12, (*ids, *(f"GS{step}" for step in range(24))), np.vstack([centres, greys]))


LAYOUTS = {"colorchecker": Layout("ColorChecker", 6, 4, *_block(6, 4)), "it8": _it8()}


def project(layout: Layout, corners: Array, points: Array) -> Array:
    """Points (..., 2) in patch spacings, in the picture."""
    block = (_SQUARE * (layout.columns, layout.rows)).astype(np.float32)
    homography = cv2.getPerspectiveTransform(block, np.asarray(corners, np.float32))
    return cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(float), homography).reshape(points.shape)


def squares(layout: Layout, corners: Array) -> Array:
    """(N, 4, 2): the part of each patch that is read."""
    return project(layout, corners, layout.centres[:, None] + (2 * _SQUARE - 1) * _SAMPLED)


def is_convex(corners: Array) -> bool:
    outline = np.asarray(corners, np.float32)
    return bool(cv2.isContourConvex(outline)) and cv2.contourArea(outline) > 0


def sample(pixels: Array, layout: Layout, corners: Array) -> Array:
    """(N, 4, 3) on 0-1: the four quarters of each patch, dust left out. NaN beyond the picture."""
    steps = np.linspace(0.04, 1, 12) * _SAMPLED
    quarter = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    offsets = (2 * _SQUARE - 1)[:, None] * quarter
    points = np.floor(project(layout, corners, layout.centres[:, None, None] + offsets))
    last = np.array(pixels.shape[1::-1]) - 1
    x, y = np.moveaxis(np.clip(points, 0, last).astype(int), -1, 0)
    values = np.sort(pixels[y, x], axis=2)[:, :, 24:-24].mean(2) / np.iinfo(pixels.dtype).max
    values[((points < 0) | (points > last)).any((1, 2, 3))] = np.nan
    return values


def _misfit(rgb: Array, lab: Array) -> float:
    """How badly the patches agree with the reference, whatever the colour cast or the tone curve."""
    seen = np.isfinite(rgb + lab).all(1)
    if seen.sum() < len(lab) / 2 or np.ptp(rgb[seen]) < 0.02:
        return np.inf
    matrix = fit_matrix(rgb[seen], lab[seen], plain=True)
    return float(delta_e(matrix.to_lab(rgb[seen]), lab[seen]).mean())


def upright(pixels: Array, layout: Layout, corners: Array, lab: Array) -> tuple[Array, float]:
    """The corners in whichever order best matches the reference `lab`, mirrored included, and that misfit."""
    if not is_convex(corners):
        raise Refusal("The four corners do not enclose a chart; give them in order around its patches.")
    orders = [np.roll(way, turn, axis=0) for way in (corners, corners[::-1]) for turn in range(4)]
    misfits = [_misfit(sample(pixels, layout, order).mean(1), lab) for order in orders]
    best = int(np.argmin(misfits)) if min(misfits) < _UNRELATED else 0
    return orders[best], misfits[best]


def _views(pixels: Array, side: float) -> Iterator[tuple[Array, float]]:
    """8-bit pictures for the detector, with their scale: as it is, then balanced, then brightened."""
    scale = side / max(pixels.shape[:2])
    size = [max(round(length * scale), 1) for length in pixels.shape[1::-1]]
    if min(size) < side / 20:  # a sliver holds no chart, and the detector would enlarge it without end
        return
    small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    small = small[..., ::-1] / np.float32(np.iinfo(pixels.dtype).max)
    yield (small * 255).astype(np.uint8, order="C"), scale
    balanced = np.minimum(small / np.maximum(np.percentile(small[::4, ::4], 99.5, (0, 1)), 1e-3), 1)
    for exponent in (0.5, 1):
        yield (balanced**exponent * 255).astype(np.uint8, order="C"), scale


def _detections(pixels: Array, side: float) -> Iterator[Array]:
    layout = LAYOUTS["colorchecker"]
    for view, scale in _views(pixels, side):
        detector = cv2.mcc.CCheckerDetector.create()
        detector.setColorChartType(cv2.mcc.MCC24)
        cv2.setRNGSeed(0)
        try:
            if not detector.process(view, 1):
                continue
        except cv2.error:  # it asserts on some pictures that hold no chart
            continue
        centres = np.reshape(detector.getBestColorChecker().getColorCharts(), (24, 4, 2)).mean(1) + 0.5
        homography = cv2.findHomography(layout.centres, centres / scale)[0]
        if homography is not None:
            corners = cv2.perspectiveTransform((_SQUARE * (6, 4))[None], homography)[0]
            if is_convex(corners):
                yield corners


def _closer(pixels: Array, corners: Array) -> Iterator[Array]:
    """A second look at an enlarged crop, which places a small chart more exactly."""
    margin = 0.4 * np.ptp(corners, axis=0).max()
    left, top = np.maximum(corners.min(0) - margin, 0).astype(int)
    right, bottom = np.maximum(corners.max(0) + margin, 0).astype(int)
    crop = pixels[top:bottom, left:right]
    if crop.size:
        yield from (found + np.array([left, top]) for found in _detections(crop, 800))


def _centred(pixels: Array, corners: Array) -> Array:
    """Nudge each corner until squares as large as the patches take in the least of the frame between them."""
    layout, steps = LAYOUTS["colorchecker"], np.linspace(-0.42, 0.42, 16)
    points = layout.centres[:, None] + np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    last = np.array(pixels.shape[1::-1]) - 1

    def roughness(trial: Array) -> float:
        x, y = np.clip(project(layout, trial, points), 0, last).astype(int).T
        return float(np.sqrt(pixels[y, x], dtype=np.float32).std(0).sum())

    spacing = np.sqrt(cv2.contourArea(corners.astype(np.float32)) / 24)
    for step in (0.08, 0.08, 0.04, 0.04, 0.02):
        for move in np.eye(8).reshape(8, 4, 2) * step * spacing:
            corners = min((corners, corners + move, corners - move), key=roughness)
    return corners


def find_colorchecker(pixels: Array, lab: Array) -> Array | None:
    """The corners of the likeliest ColorChecker, given reference values `lab`, or None."""
    best, least = None, float(_UNRELATED)
    for side in (1000, 2000):
        for rough in _detections(pixels, side):
            centred = _centred(pixels, next(_closer(pixels, rough), rough))
            if is_convex(centred):
                corners, misfit = upright(pixels, LAYOUTS["colorchecker"], centred, lab)
                if misfit < least:
                    best, least = corners, misfit
            if least < 7:
                return best
    return best

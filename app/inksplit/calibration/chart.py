"""Where a chart's patches lie in a picture, and what the device recorded there.

Corners are the outer corners of the block of patches, (4, 2) in pixels, clockwise from the first patch.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array, Colours, Pixels, Points, Refusal
from inksplit.calibration.matrix import fit_matrix
from inksplit.colour.cielab import delta_e

_SAMPLED = 0.22  # half the side of the square read from each patch, in patch spacings
_READINGS = 12  # along each side of a quarter of that square
_TRIMMED = _READINGS**2 // 6  # the darkest and the lightest sixth of them may be dust
_LEAST_RANGE = 0.02  # of full scale; a grid that reads less lies on something blank
UNRELATED = 25  # a mean Delta E at which the patches are not this chart's, even partly hidden
UNIT_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32)


@dataclass(frozen=True, eq=False)
class Layout:
    """The patches of one kind of chart."""

    name: str
    columns: int
    rows: int
    ids: tuple[str, ...]
    centres: Array  # (N, 2), in patch spacings from the first corner


def _block(columns: int, rows: int) -> tuple[tuple[str, ...], Array]:
    cells = [(column, row) for row in range(rows) for column in range(columns)]
    return tuple(f"{chr(ord('A') + row)}{column + 1}" for column, row in cells), np.array(cells) + 0.5


def _it8() -> Layout:
    ids, centres = _block(22, 12)
    greys = [(step - 0.5, 14) for step in range(24)]  # a strip under the block, one patch wider each side
    return Layout("IT8", 22, 12, (*ids, *(f"GS{step}" for step in range(24))), np.vstack([centres, greys]))


LAYOUTS = {"colorchecker": Layout("ColorChecker", 6, 4, *_block(6, 4)), "it8": _it8()}


def project(layout: Layout, corners: Points, points: Array) -> Array:
    """Points (..., 2) in patch spacings, as pixels of the picture, by the perspective of its corners."""
    block = (UNIT_SQUARE * (layout.columns, layout.rows)).astype(np.float32)
    homography = cv2.getPerspectiveTransform(block, np.asarray(corners, np.float32))
    return cv2.perspectiveTransform(points.reshape(1, -1, 2).astype(float), homography).reshape(points.shape)


def squares(layout: Layout, corners: Points) -> Array:
    """(N, 4, 2): the part of each patch that is read."""
    return project(layout, corners, layout.centres[:, None] + (2 * UNIT_SQUARE - 1) * _SAMPLED)


def is_convex(corners: Points) -> bool:
    """Whether the corners, in the order given, go round an area."""
    outline = np.asarray(corners, np.float32)
    return bool(cv2.isContourConvex(outline)) and cv2.contourArea(outline) > 0


def read_quarters(pixels: Pixels, layout: Layout, corners: Points) -> Array:
    """(N, 4, 3) on 0-1: the four quarters of each patch, dust left out. NaN beyond the picture."""
    steps = np.linspace(0.04, 1, _READINGS) * _SAMPLED  # from just off the centre, so that no two coincide
    quarter = np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)
    offsets = (2 * UNIT_SQUARE - 1)[:, None] * quarter
    points = np.floor(project(layout, corners, layout.centres[:, None, None] + offsets))
    last = np.array(pixels.shape[1::-1]) - 1
    x, y = np.moveaxis(np.clip(points, 0, last).astype(int), -1, 0)
    values = np.sort(pixels[y, x], axis=2)[:, :, _TRIMMED:-_TRIMMED].mean(2) / np.iinfo(pixels.dtype).max
    values[((points < 0) | (points > last)).any((1, 2, 3))] = np.nan
    return values


def _misfit(rgb: Colours, lab: Colours) -> float:
    """The patches' mean Delta E from the reference, whatever the colour cast or the tone curve."""
    seen = np.isfinite(rgb + lab).all(1)
    if seen.sum() < len(lab) / 2 or np.ptp(rgb[seen]) < _LEAST_RANGE:
        return np.inf
    matrix = fit_matrix(rgb[seen], lab[seen], plain=True)
    return float(delta_e(matrix.to_lab(rgb[seen]), lab[seen]).mean())


def best_order(pixels: Pixels, layout: Layout, corners: Points, lab: Colours) -> tuple[Points, float]:
    """The corners in whichever order best matches the reference `lab`, mirrored included, and that misfit."""
    if not is_convex(corners):
        raise Refusal("The four corners do not enclose a chart; give them in order around its patches.")
    orders = [np.roll(way, turn, axis=0) for way in (corners, corners[::-1]) for turn in range(4)]
    misfits = [_misfit(read_quarters(pixels, layout, order).mean(1), lab) for order in orders]
    best = int(np.argmin(misfits)) if min(misfits) < UNRELATED else 0
    return orders[best], misfits[best]

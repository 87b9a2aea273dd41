"""Measuring, patch by patch, how far a capture still lies from its scan.

What is compared is the direction of edges, whatever their strength or sign: normalised gradient fields
(Haber and Modersitzki, MICCAI 2006). So an ink may fade or turn lighter than the paper, and one that
vanishes only lowers the correlation.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array, Points, Values
from inksplit.methods.alignment.geometry import magnification, slopes, to_capture, within
from inksplit.methods.alignment.levels import Levels, cut, grey, level_for, size_of, to_level
from inksplit.methods.alignment.transform import Alignment

SIDE = 48  # pixels of a patch, on the level that is measured: a letter or two
RIM = 3  # further pixels, which smoothing spoils
BATCH = 32  # patches at a time, to need little memory
SMOOTHING = 1.0  # pixels
MARKED = 0.04  # mean squared field; noise alone gives under half of it
WEAKEST = 0.2  # correlation
RIVAL = 0.6  # of the peak: a second peak so high makes a match ambiguous, as beside a tracing's guide line
GRAIN = 25  # the floor e², in 30th percentiles of |g|²; in noise that is three times the root mean square


@dataclass(frozen=True, eq=False)
class Matches:
    on_scan: Points
    on_capture: Points
    weights: Array  # (N, 2, 2): how firmly each direction is fixed. A straight line fixes only one
    busiest: Points  # near each match, where the two pictures share most: the place to look closer
    compared: int  # patches in which both pictures show marks, matched or not


def measure(
    scan: Levels, capture: Levels, alignment: Alignment, centres: Points, level: int, search: int
) -> Matches:
    """Match the patches round `centres` on a level of the scan, up to `search` of its pixels each way."""
    corners = np.rint(to_level(centres, level) - (SIDE - 1) / 2).astype(int)
    corners = np.unique(corners.clip(0, np.maximum(np.subtract(size_of(scan[level]), SIDE), 0)), axis=0)
    centres = to_level(corners + (SIDE - 1) / 2, -level)
    reached = within(to_capture(alignment, centres), size_of(capture[0]))
    corners, centres = corners[reached], centres[reached]
    rows, compared = [], 0
    if len(centres):
        boxes = np.hstack([corners - RIM, corners + SIDE + RIM]).tolist()
        ours = _edges(grey(np.vstack([cut(scan[level], tuple(box)) for box in boxes])))
        theirs = _edges(_resampled(capture, alignment, centres, level, SIDE + 2 * (search + RIM)))
        both = np.flatnonzero((_strength(theirs) > MARKED) & (_strength(ours) > MARKED))
        compared = len(both)
        rows = [(*corners[i], *found) for i in both if (found := _match(ours[i], theirs[i]))]
    corner, middle, busiest, shift, *weights = np.reshape(rows, (-1, 6, 2)).transpose(1, 0, 2)
    return Matches(
        to_level(corner + middle, -level),
        to_capture(alignment, to_level(corner + middle + shift, -level)),
        np.stack(weights, axis=1),
        to_level(corner + busiest, -level),
        compared,
    )


def _resampled(capture: Levels, alignment: Alignment, centres: Points, level: int, side: int) -> Array:
    """The capture's patches in the scan's frame, one above another. Over a patch the transform is affine."""
    source = level_for(capture, 2**level * magnification(alignment, size_of(capture[0])))
    steps = (slopes(alignment, centres) * 2.0 ** (level - source)).clip(-4, 4)
    middles = to_level(to_capture(alignment, centres), source)
    spans = abs(steps).sum(2) * side / 2 + 3
    boxes = np.hstack([middles - spans, middles + spans + 1]).astype(int)
    origins = middles - boxes[:, :2] - steps.sum(2) * (side - 1) / 2
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.vstack(
        [
            cv2.warpAffine(grey(cut(capture[source], tuple(box))), affine, (side, side), flags=flags)
            for box, affine in zip(boxes.tolist(), np.dstack([steps, origins]))
        ]
    )


def _edges(patches: Array) -> Array:
    """(N, side, side, 2) from square patches one above another: g² / (|g|² + e²), for the gradient g.

    Squaring g, as a complex number, doubles its angle, so that a step up equals a step down. The floor e
    is three times the paper's grain, and at least a 500th of the picture's brightness to a pixel.
    """
    side = patches.shape[1]
    across, down = _gradients(patches.reshape(-1, side, side)[:: len(patches) // side // 100 + 1])
    grain = np.percentile((across**2 + down**2)[::3, ::3], 30)
    floor = max(GRAIN * grain, (patches[::5, ::5].mean() / 500) ** 2, 1e-6)
    fields = np.empty((len(patches) // side, side - 2 * RIM, side - 2 * RIM, 2), np.float32)
    for first in range(0, len(fields), BATCH):
        across, down = _gradients(patches[first * side : (first + BATCH) * side])
        power = across**2 + down**2 + floor
        field = cv2.merge([(across**2 - down**2) / power, 2 * across * down / power])
        fields[first : first + BATCH] = field.reshape(-1, side, side, 2)[:, RIM:-RIM, RIM:-RIM]
    return fields


def _gradients(patches: Array) -> list[Array]:
    smooth = cv2.GaussianBlur(patches.reshape(-1, patches.shape[-1]), (5, 5), SMOOTHING)
    return [cv2.Scharr(smooth, -1, *order, scale=1 / 32) for order in ((1, 0), (0, 1))]


def _strength(fields: Array) -> Values:
    return 2 * (fields[:, ::2, ::2] ** 2).mean((1, 2, 3))


def _match(ours: Array, theirs: Array) -> tuple[float, ...] | None:
    """In the patch's pixels: the middle and busiest place of what is shared, the shift, and its weights."""
    scores = cv2.matchTemplate(theirs, ours, cv2.TM_CCOEFF_NORMED)
    _, peak, _, (x, y) = cv2.minMaxLoc(scores)
    search = len(scores) // 2
    if peak < WEAKEST or max(abs(x - search), abs(y - search)) == search:
        return None
    summits = scores[scores == cv2.dilate(scores, np.ones((3, 3)))]
    if np.count_nonzero(summits > RIVAL * peak) > 1:
        return None
    # A quadratic through the peak gives its place between pixels, and its sharpness in each direction.
    (nw, north, ne), (west, _, east), (sw, south, se) = scores[y - 1 : y + 2, x - 1 : x + 2].tolist()
    xx, yy, xy = 2 * peak - west - east, 2 * peak - north - south, (ne + sw - nw - se) / 4
    determinant = xx * yy - xy**2
    if determinant <= 0:
        return None
    rise_x, rise_y = (east - west) / 2, (south - north) / 2
    dx, dy = (yy * rise_x - xy * rise_y) / determinant, (xx * rise_y - xy * rise_x) / determinant
    if max(abs(dx), abs(dy)) > 1:
        return None
    shared = cv2.transform(ours * theirs[y : y + SIDE, x : x + SIDE], np.ones((1, 2))).clip(0)
    moments = cv2.moments(shared)
    middle = moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]
    busiest = cv2.minMaxLoc(cv2.blur(shared, (9, 9), borderType=cv2.BORDER_CONSTANT))[3]
    trust = peak / (1.1 - peak)  # the shared part over the rest, which is what disturbs the peak
    return *middle, *busiest, x - search + dx, y - search + dy, *(trust * v for v in (xx, xy, xy, yy))

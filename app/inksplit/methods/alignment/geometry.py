"""Carrying places between a scan and a capture."""

from functools import lru_cache

import numpy as np

from inksplit.basics import Array, Points, Size, Values
from inksplit.methods.alignment.transform import Alignment


def project(homography: Array, places: Points) -> Points:
    """Places through a 3 x 3 matrix. Those beyond its horizon go far off any picture."""
    x, y = places.T
    across, down, depth = (row[0] * x + row[1] * y + row[2] for row in homography)
    return np.column_stack([across, down]) / np.maximum(depth, 1e-9)[:, None]


def spline_weights(positions: Values, spacing: float, count: int) -> Array:
    """(N, count): the share of each cubic B-spline coefficient along one axis. Level beyond the ends."""
    distance = np.abs(np.clip(positions / spacing, 0, count - 3)[:, None] + 1 - np.arange(count))
    outer, inner = np.maximum(2 - distance, 0), np.maximum(1 - distance, 0)
    return (outer * outer * outer - 4 * inner * inner * inner) / 6


def bend_at(alignment: Alignment, places: Points) -> Points:
    """How far the page's curl moves each place of the scan, in its pixels."""
    if not alignment.bend:
        return np.zeros(places.shape)
    bend = np.array(alignment.bend)
    rows, columns = bend.shape[:2]
    down = spline_weights(places[:, 1], alignment.spacing, rows) @ bend.reshape(rows, -1)
    across = spline_weights(places[:, 0], alignment.spacing, columns)
    return (across[:, None] @ down.reshape(-1, columns, 2))[:, 0]


def to_capture(alignment: Alignment, places: Points) -> Points:
    """Where places on the scan lie on the capture."""
    return project(np.reshape(alignment.homography, (3, 3)), places + bend_at(alignment, places))


def to_scan(alignment: Alignment, places: Points) -> Points:
    """Where places on the capture lie on the scan. A bend is so gentle that a few corrections undo it."""
    found = flat = project(np.linalg.inv(np.reshape(alignment.homography, (3, 3))), places)
    for _ in range(6):
        found = flat - bend_at(alignment, found)
    return found


def slopes(alignment: Alignment, places: Points) -> Array:
    """(N, 2, 2) Jacobians: the step on the capture for a step of one pixel across and down the scan."""
    steps = [to_capture(alignment, places + h) - to_capture(alignment, places - h) for h in np.eye(2) / 2]
    return np.stack(steps, axis=2)


@lru_cache(maxsize=256)
def magnification(alignment: Alignment, capture: Size) -> float:
    """Pixels of the capture to one of the scan, along a line in the middle of the capture."""
    flat = Alignment(alignment.homography)
    return float(np.sqrt(abs(np.linalg.det(slopes(flat, to_scan(flat, np.array([capture]) / 2))[0]))))


def within(places: Points, size: Size, beyond: float = 0) -> Values:
    """Which places lie on a picture of this size, or no more than so far beyond it."""
    x, y, least = places[..., 0], places[..., 1], -0.5 - beyond
    return (x >= least) & (x <= size[0] - 1 - least) & (y >= least) & (y <= size[1] - 1 - least)


def lattice(xs: Values, ys: Values) -> Points:
    """Every x with every y, row by row."""
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])

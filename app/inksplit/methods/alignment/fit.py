"""A homography and a gentle bend through matched places.

The bend is a penalised B-spline (Eilers and Marx, Statistical Science 11, 1996). The page is divided into
blocks, and every match is judged by a fit that left its block out. A match counts only as far as the rest
of the page predicts it, so one ink's strokes cannot draw the capture onto another's; and the page bends
only as far as that improves the predictions.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from inksplit.basics import Array, Points, Size, Values
from inksplit.methods.alignment.geometry import bend_at, project, spline_weights
from inksplit.methods.alignment.patches import Matches
from inksplit.methods.alignment.transform import Alignment

CELLS = 8  # of the spline, along the page's longer side
FOLDS = 5
STIFFNESSES = (10.0, 1.0, 0.1, 0.01, 0.001)  # of a second difference of coefficients, against a typical match
WORTHWHILE = 0.97  # a suppler fit must bring the loss under this share of the best so far
FINEST = 0.8  # pixels of the measured level: the tolerance is never less


@dataclass(frozen=True, eq=False)
class Fit:
    alignment: Alignment
    misses: Values  # of each match from the fit that left it out, in pixels of the scan


def fit(matches: Matches, start: Alignment, size: Size, pixel: float) -> Fit:
    """Improve on `start`, for a scan of this size. The matches were measured in pixels `pixel` wide."""
    places = matches.on_scan
    weights = matches.weights / np.median(np.trace(matches.weights, axis1=1, axis2=2) / 2)
    weights /= np.maximum(np.trace(weights, axis1=1, axis2=2) / 6, 1)[:, None, None]  # none outvotes three
    homography = np.reshape(start.homography, (3, 3))
    folds = _folds(places)

    def offsets() -> Points:
        return project(np.linalg.inv(homography), matches.on_capture) - places

    def trust(misses: Values) -> Array:
        """Tukey's biweight, which gives a match beyond the tolerance no say at all."""
        return weights * np.maximum(1 - (misses / _tolerance(misses, pixel)) ** 2, 0)[:, None, None] ** 2

    at_start = _lengths(offsets() - bend_at(start, places), weights)
    # Begin from the flat page that most matches fit closely, not from a compromise among all of them.
    majority, _ = cv2.findHomography(places, places + offsets(), cv2.RANSAC, FINEST * pixel / 2)
    homography = homography if majority is None else homography @ majority
    misses = _lengths(offsets(), weights)
    terms, to_unit = _perspective_terms(places)
    for _ in range(8):
        change, left = _solve(terms, offsets(), trust(misses), 1e-6 * np.eye(8), folds)
        homography = homography @ np.linalg.inv(to_unit) @ (np.eye(3) + np.append(change, 0).reshape(3, 3))
        homography, misses = homography @ to_unit, _lengths(left, weights)
    best = Fit(Alignment(tuple(homography.ravel().tolist())), misses)

    terms, roughness, shape, spacing = bend_terms(places, size)
    for stiffness in STIFFNESSES:
        misses = np.minimum(misses, at_start) if start.bend else misses
        for _ in range(3):
            bend, left = _solve(terms, offsets(), trust(misses), stiffness * roughness, folds)
            misses = _lengths(left, weights)
        tolerance = _tolerance(np.minimum(misses, best.misses), pixel)
        if _loss(misses, tolerance) < WORTHWHILE * _loss(best.misses, tolerance):
            best = Fit(Alignment(best.alignment.homography, as_bend(bend, shape), spacing), misses)
    return best


def _tolerance(misses: Values, pixel: float) -> float:
    """Four medians are 4.7 deviations of a normal error in two dimensions, which is Tukey's usual limit."""
    return max(4 * float(np.median(misses)), FINEST * pixel)


def _loss(misses: Values, tolerance: float) -> float:
    return float(np.mean(np.minimum(misses, tolerance)))


def _lengths(offsets: Points, weights: Array) -> Values:
    """The length of each offset, discounted in the direction that its match does not fix."""
    firmest = np.linalg.eigvalsh(weights)[:, 1]
    return np.sqrt(np.einsum("ni,nij,nj->n", offsets, weights, offsets) / firmest)


def _folds(places: Points) -> Values:
    """Blocks dealt out by knight's moves, so that a block's neighbours are all in other folds."""
    column, row = ((places - places.min(0)) // (np.ptp(places, axis=0).max() / CELLS + 1)).astype(int).T
    return (column + 2 * row) % FOLDS


def _perspective_terms(places: Points) -> tuple[Array, Array]:
    """(N, 2, 8): how a small change in each element of a homography moves each place.

    The homography acts on coordinates of about unit size, to which the second result takes pixels.
    """
    middle, radius = places.mean(0), places.std(0).max() + 1
    x, y = ((places - middle) / radius).T
    one, nil = np.ones_like(x), np.zeros_like(x)
    terms = [[x, y, one, nil, nil, nil, -x * x, -x * y], [nil, nil, nil, x, y, one, -x * y, -y * y]]
    to_unit = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, radius]]) / radius
    return radius * np.transpose(terms, (2, 0, 1)), to_unit


def bend_terms(places: Points, size: Size) -> tuple[Array, Array, tuple[int, int], float]:
    """How each coefficient moves each place, (N, 2, K); the (K, K) penalty; the grid's shape and spacing."""
    spacing = max(size) / CELLS
    columns, rows = (int(np.ceil(side / spacing)) + 3 for side in size)
    across, down = spline_weights(places[:, 0], spacing, columns), spline_weights(places[:, 1], spacing, rows)
    shares = (down[:, :, None] * across[:, None]).reshape(len(places), -1)

    def differences(down: int, across: int) -> Array:
        steps = np.kron(np.diff(np.eye(rows), down, axis=0), np.diff(np.eye(columns), across, axis=0))
        return steps.T @ steps

    # A thin plate's bending energy, and a slight pull that lets the bend die away far from any match.
    roughness = differences(2, 0) + 2 * differences(1, 1) + differences(0, 2) + 0.003 * differences(0, 0)
    return np.kron(shares[:, None], np.eye(2)), np.kron(roughness, np.eye(2)), (rows, columns), spacing


def as_bend(coefficients: Values, shape: tuple[int, int]) -> tuple[tuple[tuple[float, float], ...], ...]:
    """As an Alignment records it, to a thousandth of a pixel."""
    return tuple(tuple(map(tuple, row)) for row in coefficients.round(3).reshape(*shape, 2).tolist())


def _solve(
    terms: Array, offsets: Points, weights: Array, penalty: Array, folds: Values
) -> tuple[Values, Points]:
    """Penalised weighted least squares: the coefficients, and each offset less its fold's prediction."""
    weighted, count = weights @ terms, terms.shape[2]
    normals, targets = [], []
    for fold in range(FOLDS):
        rows = weighted[folds == fold].reshape(-1, count).T
        normals.append(rows @ terms[folds == fold].reshape(-1, count))
        targets.append(rows @ offsets[folds == fold].ravel())
    normal, target, left = sum(normals) + penalty, sum(targets), offsets.copy()
    for fold in range(FOLDS):
        without = np.linalg.solve(normal - normals[fold], target - targets[fold])
        left[folds == fold] -= terms[folds == fold] @ without
    return np.linalg.solve(normal, target), left

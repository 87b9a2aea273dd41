"""Berger and Veenman's (2009) feature space, and the SVM's line through it (their sections 2.2-2.4)."""

import warnings
from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.methods.samples import Samples, draw

DRAWN = 200  # samples a class, as in the paper
CANDIDATES, BANDS = 10_000, 10
PENALTY = 0.1  # the SVM's C; under a harder margin a few stray pixels swing the line
ALIKE = (
    "The desired and undesired masks cover colours too alike to separate; paint each ink where it "
    "stands alone."
)


@dataclass(frozen=True)
class Boundary:
    """All in radians. Pairs hold the desired ink first."""

    centre: float  # x is unwrapped to within pi of this
    desired: Array  # (up to 200, 2) features
    undesired: Array
    normal: Array  # unit vector towards the desired side
    crossing: Array  # where the line between the means meets the SVM's line
    margin: float
    means: Array  # (2, 2)
    points: Array  # (2, 2): the parameters of the deconvolution


def angles(offsets: Array, centre: float = 0.0) -> Array:
    """Equation 3, for colours less the paper's. Its rho is the full length, so y spans pi/4 to 3 pi/4."""
    x = np.arctan2(offsets[:, 1], offsets[:, 0])
    y = np.pi / 2 - np.arctan2(offsets[:, 2], np.linalg.norm(offsets, axis=1))
    return np.column_stack([(x - centre + np.pi) % (2 * np.pi) + centre - np.pi, y])


def direction(point: Array) -> Array:
    """The unit colour vector with these features: the inverse of equation 3 as printed."""
    x, y = point
    blue = np.tan(np.pi / 2 - np.clip(y, np.pi / 4, 3 * np.pi / 4))
    flat = np.sqrt(max(1 - blue**2, 0))
    return np.array([flat * np.cos(x), flat * np.sin(x), blue])


def _centre(*clusters: Array) -> float:
    """The x midway between the clusters, so that the wrap at pi either side splits neither."""
    headings = [np.exp(1j * np.angle((c[:, 0] + 1j * c[:, 1]).sum())) for c in clusters]
    return float(np.angle(sum(headings)))


def _representatives(features: Array) -> Array:
    """A repeatable draw with the cluster's own spread: evenly through y in each of ten equal bands of x."""
    bands = np.array_split(features[np.argsort(features[:, 0], kind="stable")], BANDS)
    return np.vstack([draw(band[np.argsort(band[:, 1], kind="stable")], DRAWN // BANDS) for band in bands])


def _svm_line(desired: Array, undesired: Array) -> tuple[Array, float]:
    """Weights w and offset b, with w . feature + b = +1 and -1 on the margins."""
    if tuple(desired.mean(0)) > tuple(undesired.mean(0)):
        # The solver stops near its optimum; one fixed order makes swapped masks give the very same line.
        weights, offset = _svm_line(undesired, desired)
        return -weights, -offset
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    points = np.vstack([desired, undesired])
    middle, scale = points.mean(0), np.sqrt(points.var(0).mean())  # one factor keeps right angles
    svm = SVC(kernel="linear", C=PENALTY, max_iter=100_000)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svm.fit((points - middle) / scale, np.arange(len(points)) < len(desired))
    weights = svm.coef_[0] / scale
    return weights, float(svm.intercept_[0] - weights @ middle)


def fit_boundary(samples: Samples) -> Boundary:
    offsets = [draw(ink, CANDIDATES) - samples.paper for ink in (samples.desired, samples.undesired)]
    centre = _centre(*offsets)
    desired, undesired = (_representatives(angles(ink, centre)) for ink in offsets)
    means = np.array([desired.mean(0), undesired.mean(0)])
    if np.linalg.norm(means[0] - means[1]) < 1e-3:
        raise Refusal(ALIKE)
    weights, offset = _svm_line(desired, undesired)
    sides = means @ weights + offset
    if sides[0] - sides[1] < 1e-3:
        raise Refusal(ALIKE)
    length = np.linalg.norm(weights)
    crossing = (means[1] * sides[0] - means[0] * sides[1]) / (sides[0] - sides[1])
    step = weights / length * np.abs(sides).mean() / length
    points = np.array([crossing + step, crossing - step])
    return Boundary(centre, desired, undesired, weights / length, crossing, float(1 / length), means, points)

"""Kernel ridge regression, tuned by leave-one-out.

After Rasmussen and Williams, "Gaussian Processes for Machine Learning" (2006): the Matern kernel (chapter 4),
leave-one-out in closed form (chapter 5) and Nystrom's approximation (chapter 8).
"""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Colours

_MOST_CENTRES = 320  # every patch of an IT8 (288) is one; a larger chart is approximated
_RIDGES = np.logspace(-5, 2, 15)  # from passing through every patch to almost no correction
_NEGLIGIBLE = 1e-9  # a smaller eigenvalue is rounding error, as from repeated patches
_DECIMALS = 7  # of the weights, which keeps a profile's file small
_BATCH = 256  # points at a time, which keeps the work in the processor's cache


@dataclass(frozen=True, eq=False)
class KernelSum:
    """A weighted sum of Matern (5/2) kernels, which fades to nothing far from its centres."""

    centres: Colours
    weights: Array  # (centres, outputs)
    reach: float  # the kernel's length scale, in the units of the centres

    def __post_init__(self) -> None:
        if self.weights.ndim != 2 or self.centres.shape != (min(len(self.weights), _MOST_CENTRES), 3):
            raise ValueError("the kernels have the wrong size")

    def __call__(self, points: Colours) -> Array:
        """(N, outputs)."""
        centres, weights = self.centres.astype(points.dtype), self.weights.astype(points.dtype)
        parts = np.array_split(points, len(points) // _BATCH + 1)
        return np.vstack([_matern(part, centres, self.reach) @ weights for part in parts])


def _matern(points: Colours, centres: Colours, reach: float) -> Array:
    """(points, centres): (1 + d + d^2 / 3) exp(-d), where d is the distance times sqrt(5) / reach."""
    squares = (points**2).sum(1)[:, None] + (centres**2).sum(1) - 2 * points @ centres.T
    squares = np.maximum(squares, 0) * (5 / reach**2)
    distance = np.sqrt(squares)
    return (1 + distance + squares / 3) * np.exp(-distance)


def _choose_centres(points: Colours) -> Colours:
    """All the points or, if they are too many, each time the one furthest from those chosen."""
    if len(points) <= _MOST_CENTRES:
        return points
    chosen, nearest = [0], np.full(len(points), np.inf)
    while len(chosen) < _MOST_CENTRES:
        nearest = np.minimum(nearest, ((points - points[chosen[-1]]) ** 2).sum(1))
        chosen.append(int(nearest.argmax()))
    return points[chosen]


def _decompose(points: Colours, centres: Colours, reach: float) -> tuple[Array, Array, Array]:
    """The points' kernel matrix as eigenvalues and vectors, and each vector as weights of the centres."""
    eigenvalues, vectors = np.linalg.eigh(_matern(centres, centres, reach))
    eigenvalues, vectors = eigenvalues[eigenvalues > _NEGLIGIBLE], vectors[:, eigenvalues > _NEGLIGIBLE]
    if len(centres) == len(points):
        return eigenvalues, vectors, vectors
    whiten = vectors / np.sqrt(eigenvalues)
    features = _matern(points, centres, reach) @ whiten  # Nystrom: the matrix is features @ features.T
    eigenvalues, turn = np.linalg.eigh(features.T @ features)
    return eigenvalues, features @ turn / np.sqrt(eigenvalues), whiten @ turn * np.sqrt(eigenvalues)


def left_out_errors(values: Array, basis: Array, kept: Array) -> Array:
    """By how much each row of `values` (N, outputs) is missed by a fit to the other rows, without refitting.

    The fit keeps the share `kept` (K,) of each orthonormal column of `basis` (N, K). A row's error is then
    its residual over 1 minus its leverage (Allen's PRESS, 1974).
    """
    residuals = values - basis @ (kept[:, None] * (basis.T @ values))
    return residuals / (1 - basis**2 @ kept)[:, None]


def fit_kernels(points: Colours, values: Array, reaches: tuple[float, ...]) -> KernelSum:
    """The sum that best predicts each of `values` (N, outputs) from the rest, over `reaches` and ridges."""
    centres = _choose_centres(points)
    best, least = KernelSum(centres[:1], np.zeros((1, values.shape[1])), 1.0), np.inf
    for reach in reaches:
        eigenvalues, basis, to_weights = _decompose(points, centres, reach)
        for ridge in _RIDGES:
            missed = left_out_errors(values, basis, eigenvalues / (eigenvalues + ridge))
            error = np.linalg.norm(missed, axis=1).mean()
            if error < least:
                weights = to_weights @ (basis.T @ values / (eigenvalues + ridge)[:, None])
                best, least = KernelSum(centres, weights.round(_DECIMALS), float(reach)), error
    return best

"""Kernel ridge regression, tuned by leave-one-out, and the table that makes it quick to apply."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array

_MOST_CENTRES = 320
_RIDGES = np.logspace(-5, 2, 15)


@dataclass(frozen=True, eq=False)
class Kernels:
    """A sum of Matern (5/2) bumps, which fades to nothing far from its centres."""

    centres: Array  # (M, 3)
    weights: Array  # (M, outputs)
    reach: float

    def __call__(self, points: Array) -> Array:
        centres, weights = self.centres.astype(points.dtype), self.weights.astype(points.dtype)
        parts = np.array_split(points, len(points) // 256 + 1)
        return np.vstack([_bumps(part, centres, self.reach) @ weights for part in parts])


def _bumps(points: Array, centres: Array, reach: float) -> Array:
    squares = (points**2).sum(1)[:, None] + (centres**2).sum(1) - 2 * points @ centres.T
    squares = np.maximum(squares, 0) * (5 / reach**2)
    distance = np.sqrt(squares)
    return (1 + distance + squares / 3) * np.exp(-distance)


def _spread_out(points: Array) -> Array:
    if len(points) <= _MOST_CENTRES:
        return points
    chosen, nearest = [0], np.full(len(points), np.inf)
    while len(chosen) < _MOST_CENTRES:
        nearest = np.minimum(nearest, ((points - points[chosen[-1]]) ** 2).sum(1))
        chosen.append(int(nearest.argmax()))
    return points[chosen]


def fit_kernels(points: Array, values: Array, reaches: tuple[float, ...]) -> Kernels:
    centres = _spread_out(points)
    best, least = Kernels(centres[:1], np.zeros((1, values.shape[1])), 1.0), np.inf
    for reach in reaches:
        strengths, modes = np.linalg.eigh(_bumps(centres, centres, reach))
        strengths, modes = strengths[strengths > 1e-9], modes[:, strengths > 1e-9]
        basis, to_weights = modes, modes
        if len(centres) < len(points):  # Nystrom's approximation
            whiten = modes / np.sqrt(strengths)
            features = _bumps(points, centres, reach) @ whiten
            strengths, turn = np.linalg.eigh(features.T @ features)
            basis, to_weights = features @ turn / np.sqrt(strengths), whiten @ turn * np.sqrt(strengths)
        projected, squared = basis.T @ values, basis**2
        for ridge in _RIDGES:
            kept = strengths / (strengths + ridge)
            missed = (values - basis @ (kept[:, None] * projected)) / (1 - squared @ kept)[:, None]
            error = np.linalg.norm(missed, axis=1).mean()
            if error < least:
                weights = to_weights @ (projected / (strengths + ridge)[:, None])
                best, least = Kernels(centres, weights.round(7), float(reach)), error
    return best

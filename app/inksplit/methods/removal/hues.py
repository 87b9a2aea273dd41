"""Find the two main inks among unlabelled ink pixels.

A pixel's depth is the length of its density against the paper, and its hue is the direction. One ink's hue
drifts slowly with depth, so an ink is a curve. Where two inks overlap, the hue lies between their curves.
"""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array
from inksplit.methods.samples import draw

WIDTH = 0.035  # radians: how far one ink's hue usually strays
DISTINCT = 0.07  # radians: a second ink lies at least this far from the first
STIFFNESS = 0.02  # keeps a curve from bending over to another ink
RAREST = 0.004  # the least share of the ink that a second ink can have


@dataclass(frozen=True)
class Curve:
    terms: Array  # (3, 3): the hue as a quadratic in depth
    depths: tuple[float, float]  # beyond these the hue is held

    def offsets(self, hue: Array, depth: Array) -> Array:
        return hue - _powers(np.clip(depth, *self.depths)) @ self.terms

    def distance(self, hue: Array, depth: Array) -> Array:
        return np.linalg.norm(self.offsets(hue, depth), axis=1)


def _powers(depth: Array) -> Array:
    return np.column_stack([np.ones_like(depth), depth, depth**2 / 2])


def _near(points: Array, centres: Array, width: float) -> Array:
    """(centres, points) Gaussian weights."""
    squares = (centres**2).sum(1)[:, None] - 2 * centres @ points.T + (points**2).sum(1)
    return np.exp(-0.5 * np.minimum(squares / width**2, 60))


def _follow(hue: Array, depth: Array, weight: Array, near: Array) -> Curve:
    """Grow a curve from the pixels weighted by `near`, along the ridge that they lie on."""
    powers = _powers(depth)
    for _ in range(12):
        share = weight * near / (weight @ near)
        normal = powers.T @ (powers * share[:, None]) + np.diag([0, STIFFNESS, STIFFNESS])
        reached = depth[near >= 0.3 * near.max()]
        curve = Curve(np.linalg.solve(normal, (powers.T * share) @ hue), (reached.min(), reached.max()))
        near = np.exp(-0.5 * np.minimum(curve.distance(hue, depth) / WIDTH, 9) ** 2)
    return curve


def _furthest(offsets: Array, weight: Array, allowed: Array) -> Array | None:
    """Weights around a cluster that is large and far out. Distance counts most: mixtures are nearer."""
    if allowed.sum() < max(12, RAREST * len(offsets)):
        return None
    centres = draw(offsets[allowed], 300)
    reach = np.linalg.norm(centres, axis=1)
    near = _near(offsets[allowed], centres, WIDTH)
    mass = near @ weight[allowed] / weight.sum()
    best = np.argmax(np.where(mass > RAREST / 4, mass * reach**3, 0))
    return _near(offsets, centres[[best]], WIDTH)[0] * allowed if mass[best] > RAREST / 4 else None


def main_inks(hue: Array, depth: Array, noise: float) -> list[Curve]:
    """One curve or two. `noise` is the paper's scatter of colour, in units of depth."""
    weight = np.minimum(depth, 1) / (1 + (noise / depth / WIDTH) ** 2)
    near = _near(hue, draw(hue, 300), WIDTH)
    first = _follow(hue, depth, weight, near[np.argmax(near @ weight)])

    offsets = first.offsets(hue, depth)
    apart = np.linalg.norm(offsets, axis=1) > np.hypot(DISTINCT, 3 * noise / depth)
    seed = _furthest(offsets, weight, apart)
    if seed is None:
        return [first]
    second = _follow(hue, depth, weight * apart, seed)

    # The commonest hue may itself be the overlap: look beyond it, away from the second ink.
    away = -(seed @ offsets)
    beyond = offsets @ away > 0.8 * np.linalg.norm(offsets, axis=1) * np.linalg.norm(away)
    seed = _furthest(second.offsets(hue, depth), weight, beyond | ~apart)
    if seed is not None and seed @ apart > 0.5 * seed.sum():
        first = _follow(hue, depth, weight * apart, seed)
    return [first, second]

"""How well each of many points in three coordinates matches each of many clouds."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Values

FREEDOM = 13  # of Student's t, whose power of -8 then needs only squaring
PART = 256  # points at a time, so that their table of clouds stays in the processor's cache


def terms(points: Array) -> Array:
    """The ten terms of a quadratic in three coordinates."""
    x = points.astype(np.float32)
    return np.column_stack([x * x, x * x[:, [1, 2, 0]], x, np.ones(len(x), np.float32)])


def _eighth_reciprocal(values: Array) -> Array:
    """In place."""
    np.clip(values, 1, 2000, out=values)  # denormal numbers are slow
    np.reciprocal(values, out=values)
    for _ in range(3):
        np.square(values, out=values)
    return values


@dataclass(frozen=True, eq=False)
class Bells:
    """At a Mahalanobis distance D from its centre, a cloud's density is height (1 + D^2 / 13)^-8."""

    weights: Array  # (10, clouds): `terms` times these give 1 + D^2 / 13
    heights: Values

    @staticmethod
    def of(centres: Array, scatter: Array) -> "Bells":
        cofactors = np.cross(scatter[:, [1, 2, 0]], scatter[:, [2, 0, 1]])
        determinants = (cofactors[:, 0] * scatter[:, 0]).sum(1)
        inverse = cofactors / (FREEDOM * determinants)[:, None, None]
        pull = np.einsum("nij,nj->ni", inverse, centres)
        squares, products = inverse[:, [0, 1, 2], [0, 1, 2]], inverse[:, [0, 1, 2], [1, 2, 0]]
        weights = np.column_stack([squares, 2 * products, -2 * pull, 1 + (pull * centres).sum(1)])
        return Bells(np.ascontiguousarray(weights.T, np.float32), determinants**-0.5)

    def only(self, chosen: Values) -> "Bells":
        return Bells(np.ascontiguousarray(self.weights[:, chosen]), self.heights[chosen])

    def likeness(self, rows: Array) -> Array:
        """(points, clouds) densities, without the heights. `rows` are the points' `terms`."""
        return _eighth_reciprocal(rows @ self.weights)

    def sums(self, points: Array, values: Array) -> tuple[Array, Values]:
        """Of the clouds' (clouds, k) `values`, weighted by their densities; and D to the nearest cloud."""
        rows, table = terms(points), (values * self.heights[:, None]).astype(np.float32).T
        sums, least = np.empty((len(table), len(rows)), np.float32), np.empty(len(rows), np.float32)
        for start in range(0, len(rows), PART):
            part = slice(start, start + PART)
            quadratics = self.weights.T @ rows[part].T
            least[part] = quadratics.min(0)
            sums[:, part] = table @ _eighth_reciprocal(quadratics)
        return sums.T, np.sqrt(FREEDOM * np.maximum(least - 1, 0))

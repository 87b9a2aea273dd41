"""Colour deconvolution along two straight ink vectors: the `svm` and `density` methods."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Refusal
from inksplit.methods.removal.features import ALIKE, Boundary, direction, fit_boundary
from inksplit.methods.samples import Samples, density, from_density

CLOSEST = np.sin(np.radians(0.25))  # nearer vectors magnify a file's rounding more than 200 times


@dataclass(frozen=True)
class Deconvolution:
    """colour = paper + d desired + u undesired + n normal (Berger and Veenman, equation 1)."""

    in_density: bool
    paper: Array
    desired: Array  # each ink's vector is as long as its average painted stroke
    undesired: Array
    boundary: Boundary | None = None

    def _values(self, rgb: Array) -> Array:
        return density(rgb) if self.in_density else rgb

    @property
    def normal(self) -> Array:
        """At right angles to both inks, and of their mean length."""
        normal = np.cross(self.undesired, self.desired)
        return normal * np.linalg.norm([self.desired, self.undesired], axis=1).mean() / np.linalg.norm(normal)

    @property
    def weights(self) -> Array:
        """The rows whose dot products with a colour, less the paper's, are d, u and n."""
        return np.linalg.inv([self.desired, self.undesired, self.normal]).T

    def _part(self, values: Array, index: int) -> Array:
        weights = self.weights[index]
        return values @ weights.astype(values.dtype) - float(self.paper @ weights)

    def remove(self, rgb: Array) -> Array:
        values = self._values(rgb)
        rest = values - np.outer(self._part(values, 1), self.undesired.astype(values.dtype))
        return from_density(rest) if self.in_density else rest

    def amount(self, rgb: Array) -> Array:
        return self._part(self._values(rgb), 0)

    def residual(self, rgb: Array) -> Array:
        return self._part(self._values(rgb), 2)


def _require_apart(desired: Array, undesired: Array) -> None:
    area = np.linalg.norm(np.cross(desired, undesired))
    if area <= CLOSEST * np.linalg.norm(desired) * np.linalg.norm(undesired):
        raise Refusal(ALIKE)


def fit_svm(samples: Samples) -> Deconvolution:
    """Berger and Veenman (2009): the vectors are the two parameter points beside the SVM's line."""
    boundary = fit_boundary(samples)
    desired, undesired = (
        direction(point) * np.linalg.norm(ink - samples.paper, axis=1).mean()
        for point, ink in zip(boundary.points, (samples.desired, samples.undesired))
    )
    _require_apart(desired, undesired)
    return Deconvolution(False, samples.paper, desired, undesired, boundary)


def fit_density(samples: Samples) -> Deconvolution:
    """Ruifrok and Johnston (2001), measured from the paper's colour instead of from white."""
    paper, desired, undesired = (
        density(colours).mean(0, dtype=np.float64)
        for colours in (samples.background, samples.desired, samples.undesired)
    )
    _require_apart(desired - paper, undesired - paper)
    return Deconvolution(True, paper, desired - paper, undesired - paper)

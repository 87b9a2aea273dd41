"""Reflectance estimated from CIELAB, by what the chart's own colourants do."""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array
from inksplit.calibration.kernel import Kernels, fit_kernels
from inksplit.colour.cielab import lab_to_xyz


@dataclass(frozen=True, eq=False)
class Spectra:
    rows: Array  # (3, 61): from the square roots of XYZ to those of reflectance
    kernels: Kernels  # the remainder, over CIELAB / 100
    weights: Array  # (61, 3): D50 times the observer
    ceiling: float  # above 1 only where the chart fluoresces

    def __call__(self, lab: Array) -> Array:
        roots = np.sqrt(_xyz(lab)) @ self.rows + self.kernels(lab / 100)
        return np.minimum(bend(np.maximum(roots, 0.01) ** 2, lab, self.weights), self.ceiling)


def bend(spectra: Array, lab: Array, weights: Array) -> Array:
    """Change each curve smoothly, in proportion to its height, until it has the colour `lab`."""
    products = (weights[:, :, None] * weights[:, None]).reshape(-1, 9)
    for _ in range(2):
        missing = (_xyz(lab) - spectra @ weights)[..., None]
        change = np.linalg.solve((spectra @ products).reshape(-1, 3, 3), missing)[..., 0]
        spectra = spectra * np.clip(1 + change @ weights.T, 0.3, 3)
    return spectra


def _xyz(lab: Array) -> Array:
    return np.maximum(lab_to_xyz(lab), 1e-5)


def fit_spectra(lab: Array, spectra: Array, weights: Array) -> Spectra:
    roots, targets = np.sqrt(_xyz(lab)), np.sqrt(np.maximum(spectra, 0))
    rows = np.linalg.lstsq(roots, targets)[0]
    kernels = fit_kernels(lab / 100, targets - roots @ rows, (0.5, 1, 2))
    return Spectra(rows, kernels, weights, max(1.0, float(spectra.max())))


def rmse(spectra: Array, others: Array) -> Array:
    """The root mean square difference of each pair of spectra: equation 6 of Jetsu et al."""
    return np.sqrt(np.mean((spectra - others) ** 2, axis=-1))

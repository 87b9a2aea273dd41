"""Reflectance estimated from CIELAB, by what the chart's own colourants do.

Spectra are (N, 61), on 0-1 at WAVELENGTHS. They are fitted as square roots, so no estimate is negative.
"""

from dataclasses import dataclass

import numpy as np

from inksplit.basics import Array, Colours, Values
from inksplit.calibration.kernel import KernelSum, fit_kernels
from inksplit.colour.cielab import lab_to_xyz

# Our own, chosen on the devices in docs/validation.md.
_REACHES = (0.5, 1, 2)  # of the kernels, in hundreds of CIELAB units
_LEAST_ROOT = 0.01  # keeps a curve above zero, where `match_colour` could not scale it
_LEAST_XYZ = 1e-5  # likewise for a colour
_PASSES = 2  # of `match_colour`: the second makes up for what the first had to limit
_LEAST_GAIN, _MOST_GAIN = 0.3, 3  # at one wavelength in one pass


@dataclass(frozen=True, eq=False)
class SpectrumEstimator:
    rows: Array  # (3, 61): from the square roots of XYZ to those of reflectance
    kernels: KernelSum  # the remainder, over CIELAB / 100
    weights: Array  # (61, 3): D50 times the observer
    ceiling: float  # above 1 only where the chart fluoresces

    def __call__(self, lab: Colours) -> Array:
        """A spectrum for each CIELAB (D50) colour."""
        roots = np.sqrt(_xyz(lab)) @ self.rows + self.kernels(lab / 100)
        return np.minimum(match_colour(np.maximum(roots, _LEAST_ROOT) ** 2, lab, self.weights), self.ceiling)


def match_colour(spectra: Array, lab: Colours, weights: Array) -> Array:
    """Each spectrum changed smoothly, in proportion to its height, until it has the colour `lab`.

    It is multiplied by 1 + `weights` @ c, where the three numbers c make up its missing X, Y and Z.
    """
    products = (weights[:, :, None] * weights[:, None]).reshape(-1, 9)
    for _ in range(_PASSES):
        missing = (_xyz(lab) - spectra @ weights)[..., None]
        change = np.linalg.solve((spectra @ products).reshape(-1, 3, 3), missing)[..., 0]
        spectra = spectra * np.clip(1 + change @ weights.T, _LEAST_GAIN, _MOST_GAIN)
    return spectra


def _xyz(lab: Colours) -> Colours:
    return np.maximum(lab_to_xyz(lab), _LEAST_XYZ)


def fit_spectra(lab: Colours, spectra: Array, weights: Array) -> SpectrumEstimator:
    """From a chart's CIELAB and spectra: least squares, then kernel ridge regression on what is left."""
    roots, targets = np.sqrt(_xyz(lab)), np.sqrt(np.maximum(spectra, 0))
    rows = np.linalg.lstsq(roots, targets)[0]
    kernels = fit_kernels(lab / 100, targets - roots @ rows, _REACHES)
    return SpectrumEstimator(rows, kernels, weights, max(1.0, float(spectra.max())))


def rmse(spectra: Array, others: Array) -> Values:
    """The root mean square difference of each pair of spectra: equation 6 of Jetsu et al."""
    return np.sqrt(np.mean((spectra - others) ** 2, axis=-1))

"""CIELAB (D50, 2 degrees) to and from RGB spaces, and from reflectance spectra.

Colours lie along the last axis. RGB is encoded, 0 for black and 1 for white, and is never clipped.
"""

import numpy as np

from inksplit.basics import Array, Matrix, Vector
from inksplit.colour.adaptation import D50, D65, to_relative_d50
from inksplit.colour.cielab import lab_to_xyz, xyz_to_lab
from inksplit.colour.precision import times
from inksplit.colour.srgb import from_light, to_light

WAVELENGTHS = np.arange(400, 701, 5)  # nm, as in Jetsu et al.

# Chromaticities x, y of red, green and blue.
SRGB_PRIMARIES = (0.64, 0.33, 0.3, 0.6, 0.15, 0.06)  # IEC 61966-2-1
ROMM_PRIMARIES = (0.7347, 0.2653, 0.1596, 0.8404, 0.0366, 0.0001)  # ISO 22028-2


def primaries_to_xyz(primaries: tuple[float, ...], white: Vector) -> Matrix:
    """The XYZ of full red, green and blue, as columns, scaled so that together they make `white`."""
    columns = np.array([(x, y, 1 - x - y) for x, y in np.reshape(primaries, (3, 2))]).T
    columns *= np.linalg.solve(columns, white)
    return columns


# From rows of linear RGB to X/Xn, Y/Yn and Z/Zn under D50.
SRGB_TO_XYZ = primaries_to_xyz(SRGB_PRIMARIES, D65).T @ to_relative_d50(D65)
_WIDE_TO_XYZ = primaries_to_xyz(ROMM_PRIMARIES, D50).T @ to_relative_d50(D50)


def srgb_to_lab(rgb: Array) -> Array:
    """CIELAB of sRGB, adapted from its D65 white by Bradford's method."""
    return xyz_to_lab(times(to_light(rgb), SRGB_TO_XYZ))


def lab_to_srgb(lab: Array) -> Array:
    """The inverse of `srgb_to_lab`."""
    return from_light(times(lab_to_xyz(lab), np.linalg.inv(SRGB_TO_XYZ)))


def lab_to_wide(lab: Array) -> Array:
    """CIELAB in the working space after calibration: ROMM's primaries and D50, with sRGB's tone curve."""
    return from_light(times(lab_to_xyz(lab), np.linalg.inv(_WIDE_TO_XYZ)))


def wide_to_srgb(rgb: Array) -> Array:
    """sRGB from the working space of `lab_to_wide`."""
    return from_light(times(to_light(rgb), _WIDE_TO_XYZ @ np.linalg.inv(SRGB_TO_XYZ)))


def spectra_to_lab(spectra: Array, weights: Array) -> Array:
    """CIELAB of reflectances on 0-1 at WAVELENGTHS, by summation (CIE 15).

    `weights` (61, 3) is an illuminant times the observer, with each column summing to 1.
    """
    return xyz_to_lab(spectra @ weights)

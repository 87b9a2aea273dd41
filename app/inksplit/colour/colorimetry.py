"""CIELAB (D50, 2 degrees), reflectance spectra and the RGB spaces used after calibration.

Colours lie along the last axis, and float32 stays float32. XYZ is relative: the white is (1, 1, 1).
"""

import numpy as np

from inksplit.basics import Array

WAVELENGTHS = np.arange(400, 701, 5)
D50 = np.array([0.9642, 1.0, 0.8249])  # as the ICC states it
D65 = np.array([0.3127, 0.329, 0.3583]) / 0.329

_KNEE = 6 / 29
_ROOTS_TO_LAB = np.array([[0, 500, 0], [116, -500, 200], [0, 0, -200.0]])
_BRADFORD = np.array([[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]])


def _to_d50(white: Array) -> Array:
    """Bradford's adaptation, from rows of XYZ under `white` to relative XYZ under D50."""
    gains = (_BRADFORD @ D50) / (_BRADFORD @ white)
    return np.linalg.solve(_BRADFORD, gains[:, None] * _BRADFORD).T / D50


def _to_xyz(primaries: list[tuple[float, float]], white: Array) -> Array:
    """The matrix from rows of linear RGB to relative XYZ."""
    columns = np.array([(x, y, 1 - x - y) for x, y in primaries]).T
    columns *= np.linalg.solve(columns, white)
    return columns.T @ _to_d50(white)


SRGB_TO_XYZ = _to_xyz([(0.64, 0.33), (0.3, 0.6), (0.15, 0.06)], D65)
_WIDE_TO_XYZ = _to_xyz([(0.7347, 0.2653), (0.1596, 0.8404), (0.0366, 0.0001)], D50)


def floats(values: Array) -> Array:
    values = np.asarray(values)
    return values if values.dtype == np.float32 else values.astype(np.float64, copy=False)


def _through(values: Array, matrix: Array) -> Array:
    return values @ matrix.astype(values.dtype)


def xyz_to_lab(xyz: Array) -> Array:
    xyz = floats(xyz)
    roots = np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + 4 / 29)
    lab = _through(roots, _ROOTS_TO_LAB)
    lab[..., 0] -= 16
    return lab


def lab_to_xyz(lab: Array) -> Array:
    roots = _through(floats(lab), np.linalg.inv(_ROOTS_TO_LAB)) + 4 / 29
    return np.where(roots > _KNEE, roots * roots * roots, 3 * _KNEE**2 * (roots - 4 / 29))


def adapted_lab(xyz: Array, white: Array) -> Array:
    """D50 CIELAB of colours whose relative XYZ was stated under another white."""
    return xyz_to_lab((xyz * white) @ _to_d50(white))


def spectra_to_lab(spectra: Array, weights: Array) -> Array:
    """`weights` (61, 3) is an illuminant times the observer, each column summing to 1."""
    return xyz_to_lab(spectra @ weights)


def delta_e(lab: Array, other: Array) -> Array:
    """CIE 1976 colour difference: equation 5 of Jetsu et al."""
    return np.linalg.norm(lab - other, axis=-1)


def rmse(spectra: Array, others: Array) -> Array:
    """Equation 6 of Jetsu et al."""
    return np.sqrt(np.mean((spectra - others) ** 2, axis=-1))


def _ease(excess: Array, room: float) -> Array:
    """What to take from a positive excess so that it approaches `room` and never merges two values."""
    excess = np.maximum(excess, 0)
    return excess * excess / (excess + room)


def tame(lab: Array) -> Array:
    """Compress colours that no surface has: L* stays within -5 to 125, and chroma under 200."""
    eased = np.empty_like(lab)
    lightness, a, b = lab[..., 0], lab[..., 1], lab[..., 2]
    chroma = np.maximum(np.sqrt(a * a + b * b), 1)
    kept = 1 - _ease(chroma - 140, 60) / chroma
    eased[..., 0] = lightness - _ease(lightness - 102, 23) + _ease(-lightness, 5)
    eased[..., 1], eased[..., 2] = a * kept, b * kept
    return eased


def _decode(rgb: Array) -> Array:
    """The sRGB tone curve, mirrored for negative values and continued above 1."""
    rgb = floats(rgb)
    size = np.abs(rgb)
    return np.where(size > 0.04045, np.copysign(((size + 0.055) / 1.055) ** 2.4, rgb), rgb / 12.92)


def _encode(linear: Array) -> Array:
    size = np.abs(linear)
    curved = np.copysign(1.055 * size ** (1 / 2.4) - 0.055, linear)
    return np.where(size > 0.04045 / 12.92, curved, linear * 12.92)


def lab_to_wide(lab: Array) -> Array:
    """The working space after calibration: ROMM primaries, D50, the sRGB tone curve, unclipped."""
    return _encode(_through(lab_to_xyz(lab), np.linalg.inv(_WIDE_TO_XYZ)))


def wide_to_srgb(rgb: Array) -> Array:
    """Encoded sRGB, unclipped."""
    return _encode(_through(_decode(rgb), _WIDE_TO_XYZ @ np.linalg.inv(SRGB_TO_XYZ)))


def srgb_to_lab(rgb: Array) -> Array:
    return xyz_to_lab(_through(_decode(rgb), SRGB_TO_XYZ))


def lab_to_srgb(lab: Array) -> Array:
    """Encoded sRGB, unclipped."""
    return _encode(_through(lab_to_xyz(lab), np.linalg.inv(SRGB_TO_XYZ)))

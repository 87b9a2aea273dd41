"""CIE 1976 L*a*b* (CIE 15). Colours lie along the last axis, and float32 stays float32.

XYZ is relative throughout: X/Xn, Y/Yn and Z/Zn, so that the white is (1, 1, 1).
"""

import numpy as np

from inksplit.basics import Array
from inksplit.colour.precision import floats, times

# The CIE's f(t) is a cube root above _KNEE cubed, and below it the tangent that meets t = 0 at _BLACK.
_KNEE, _BLACK = 6 / 29, 4 / 29
# L* = 116 f(Y) - 16, a* = 500 (f(X) - f(Y)), b* = 200 (f(Y) - f(Z))
_ROOTS_TO_LAB = np.array([[0, 500, 0], [116, -500, 200], [0, 0, -200.0]])

# Our own limits, set just beyond what paper with brighteners and the strongest inks reach.
LIGHTEST, MOST_CHROMA = 102, 140
# How far beyond black, LIGHTEST and MOST_CHROMA a compressed colour can lie.
ROOM_BELOW, ROOM_ABOVE, ROOM_FOR_CHROMA = 5, 23, 60


def xyz_to_lab(xyz: Array) -> Array:
    """L* (0 for black, 100 for the white), a* and b*, from relative XYZ."""
    xyz = floats(xyz)
    roots = np.where(xyz > _KNEE**3, np.cbrt(xyz), xyz / (3 * _KNEE**2) + _BLACK)
    lab = times(roots, _ROOTS_TO_LAB)
    lab[..., 0] -= 16
    return lab


def lab_to_xyz(lab: Array) -> Array:
    """The inverse of `xyz_to_lab`."""
    roots = times(floats(lab), np.linalg.inv(_ROOTS_TO_LAB)) + _BLACK
    return np.where(roots > _KNEE, roots * roots * roots, 3 * _KNEE**2 * (roots - _BLACK))


def delta_e(lab: Array, other: Array) -> Array:
    """The CIE 1976 colour difference, which is the distance in CIELAB: equation 5 of Jetsu et al."""
    return np.linalg.norm(lab - other, axis=-1)


def compress_impossible(lab: Array) -> Array:
    """CIELAB with the colours that no surface has drawn in smoothly, and every other colour as it was.

    Unlike clipping, this keeps different colours different, and keeps their hue.
    """
    compressed = np.empty_like(lab)
    lightness, a, b = lab[..., 0], lab[..., 1], lab[..., 2]
    chroma = np.maximum(np.sqrt(a * a + b * b), 1)  # never divide by a grey's 0
    kept = 1 - _surplus(chroma - MOST_CHROMA, ROOM_FOR_CHROMA) / chroma
    compressed[..., 0] = (
        lightness - _surplus(lightness - LIGHTEST, ROOM_ABOVE) + _surplus(-lightness, ROOM_BELOW)
    )
    compressed[..., 1], compressed[..., 2] = a * kept, b * kept
    return compressed


def _surplus(excess: Array, room: float) -> Array:
    """What to take from a positive excess e to leave e room / (e + room), which rises towards `room`."""
    excess = np.maximum(excess, 0)
    return excess * excess / (excess + room)

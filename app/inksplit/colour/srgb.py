"""The sRGB tone curve (IEC 61966-2-1), for any number of bands. Nothing is clipped; float32 stays float32."""

import numpy as np

from inksplit.basics import Array
from inksplit.colour.precision import floats

# The standard's constants: a straight line up to KNEE, and an offset power above it.
GAMMA, OFFSET, SLOPE, KNEE = 2.4, 0.055, 12.92, 0.04045


def to_light(encoded: Array) -> Array:
    """Values proportional to light, from a file's values; both are 0 for black and 1 for white.

    The standard stops at 0 and 1. The curve is continued above 1 and mirrored below 0, so that a colour
    outside the gamut survives a round trip.
    """
    encoded = floats(encoded)
    size = np.abs(encoded)
    curved = np.copysign(((size + OFFSET) / (1 + OFFSET)) ** GAMMA, encoded)
    return np.where(size > KNEE, curved, encoded / SLOPE)


def from_light(light: Array) -> Array:
    """The inverse of `to_light`."""
    size = np.abs(light)
    curved = np.copysign((1 + OFFSET) * size ** (1 / GAMMA) - OFFSET, light)
    return np.where(size > KNEE / SLOPE, curved, light * SLOPE)
